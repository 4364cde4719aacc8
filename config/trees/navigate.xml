<!-- Drives to the pose in the key "goal". The first alternative that arrives wins, and the rest are never tried. -->
<root BTCPP_format="4" main_tree_to_execute="Navigate">
  <BehaviorTree ID="Navigate">
    <Fallback _stopOnCancel="true">
      <NavigateDirect goal="{goal}" distance_remaining="{distance_remaining}" error="{direct_error}"/>
      <NavigateDetour goal="{goal}" distance_remaining="{distance_remaining}" error="{detour_error}"/>
      <WaitAndRetry goal="{goal}" wait_duration="5" distance_remaining="{distance_remaining}" error="{retry_error}"/>
    </Fallback>
  </BehaviorTree>
</root>
