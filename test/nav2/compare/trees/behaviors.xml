<!-- Clears parts of a costmap, and cuts each behavior short. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence>
      <ClearCostmapAroundRobot name="clear_around" service_name="local_costmap/clear_around_local_costmap"/>
      <ClearCostmapExceptRegion name="clear_except" service_name="local_costmap/clear_except_local_costmap"/>
      <ClearCostmapAroundPose name="clear_at_goal" service_name="global_costmap/clear_around_pose_global_costmap"
                              pose="{goal}"/>
      <Inverter><IsStuck name="is_stuck"/></Inverter>
      <Inverter><InitialPoseReceived name="has_initial_pose" initial_pose_received="false"/></Inverter>
      <ForceSuccess>
        <Repeat num_cycles="2">
          <SingleTrigger name="once"><Wait wait_duration="0.2"/></SingleTrigger>
        </Repeat>
      </ForceSuccess>
      <Parallel>
        <Spin name="spin" spin_dist="6"/>
        <Delay delay_msec="700"><CancelSpin name="cancel_spin"/></Delay>
      </Parallel>
      <Parallel>
        <Wait name="wait" wait_duration="30"/>
        <Delay delay_msec="700"><CancelWait name="cancel_wait"/></Delay>
      </Parallel>
      <Parallel>
        <BackUp name="back_up" backup_dist="0.3"/>
        <Delay delay_msec="700"><CancelBackUp name="cancel_back_up"/></Delay>
      </Parallel>
      <Parallel>
        <DriveOnHeading name="drive" dist_to_travel="0.3"/>
        <Delay delay_msec="700"><CancelDriveOnHeading name="cancel_drive"/></Delay>
      </Parallel>
      <Parallel>
        <AssistedTeleop name="teleop"/>
        <Delay delay_msec="700"><CancelAssistedTeleop name="cancel_teleop"/></Delay>
      </Parallel>
      <!-- Nav2 does not log the last tick. -->
      <Wait wait_duration="0.2"/>
    </Sequence>
  </BehaviorTree>
</root>
