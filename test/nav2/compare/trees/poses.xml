<!-- Drives the first half of a path, then a path that is joined from two plans. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence>
      <TransformAvailable name="has_tf" parent="map" child="base_link"/>
      <Inverter><TransformAvailable name="has_moon" parent="map" child="moon"/></Inverter>
      <Inverter><GoalReached name="is_there_at_first" goal="{goal}"/></Inverter>
      <ComputePathToPose name="plan" goal="{goal}" path="{path}"/>
      <TruncatePathLocal name="cut" input_path="{path}" output_path="{half}" distance_forward="0.6"/>
      <GetPoseFromPath name="last_pose" path="{half}" index="-1" pose="{halfway}"/>
      <Inverter><GetPoseFromPath name="past_the_end" path="{half}" index="5000" pose="{unused}"/></Inverter>
      <FollowPath name="follow_half" path="{half}"/>
      <GetCurrentPose name="locate" current_pose="{here}"/>
      <ArePosesNear name="is_halfway" ref_pose="{here}" target_pose="{halfway}" tolerance="0.3"/>
      <Inverter><ArePosesNear name="is_near_goal" ref_pose="{here}" target_pose="{goal}" tolerance="0.4"/></Inverter>
      <ComputePathToPose name="plan_first" goal="{halfway}" path="{first}"/>
      <ComputePathToPose name="plan_second" start="{halfway}" goal="{goal}" path="{second}"/>
      <ConcatenatePaths name="join" input_path1="{first}" input_path2="{second}" output_path="{path}"/>
      <FollowPath name="follow" path="{path}"/>
      <GoalReached name="is_there" goal="{goal}"/>
      <!-- Nav2 does not log the last tick. -->
      <Wait wait_duration="0.2"/>
    </Sequence>
  </BehaviorTree>
</root>
