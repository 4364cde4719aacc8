<!-- The battery runs low on the way. The robot stops, and drives on once it charges. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence>
      <ComputePathToPose name="plan" goal="{goal}" path="{path}"/>
      <ReactiveFallback>
        <IsBatteryLow name="is_low" min_battery="0.2"/>
        <FollowPath name="interrupted" path="{path}"/>
      </ReactiveFallback>
      <ReactiveFallback>
        <IsBatteryCharging name="is_charging"/>
        <Wait name="wait_for_charger" wait_duration="30"/>
      </ReactiveFallback>
      <FollowPath name="follow" path="{path}"/>
      <!-- Nav2 does not log the last tick. -->
      <Wait wait_duration="0.2"/>
    </Sequence>
  </BehaviorTree>
</root>
