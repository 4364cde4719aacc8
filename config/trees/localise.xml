<!-- Runs visual odometry while there is no fresh GPS fix. When the fix returns, its goal is cancelled in that tick. -->
<root BTCPP_format="4" main_tree_to_execute="Localise">
  <BehaviorTree ID="Localise">
    <ReactiveFallback>
      <UseGPS latitude="{latitude}" longitude="{longitude}" error="{gps_error}"/>
      <UseVisualOdom error="{visual_odom_error}"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
