<!-- Writes the name of the best sensor with fresh data to the key "sensor", or "none" if all four are silent. -->
<root BTCPP_format="4" main_tree_to_execute="ChooseSensor">
  <BehaviorTree ID="ChooseSensor">
    <Fallback _onFailure="sensor := 'none'">
      <UseHighPrecisionLiDAR _onSuccess="sensor := 'high_precision_lidar'"/>
      <UseLowPrecisionLiDAR _onSuccess="sensor := 'low_precision_lidar'"/>
      <UseUltrasonicSensor _onSuccess="sensor := 'ultrasonic'"/>
      <UseDeadReckoning _onSuccess="sensor := 'dead_reckoning'"/>
    </Fallback>
  </BehaviorTree>
</root>
