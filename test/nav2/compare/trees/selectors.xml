<!-- The topic first names a goal checker that does not exist, and then one that does. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence>
      <ComputePathToPose name="plan" goal="{goal}" path="{path}"/>
      <Spin name="let_topics_connect" spin_dist="0.3" is_recovery="false"/>
      <ProgressCheckerSelector name="progress" selected_progress_checker="{progress}"
                               default_progress_checker="progress_checker"/>
      <RecoveryNode number_of_retries="1">
        <Sequence>
          <GoalCheckerSelector name="checker" selected_goal_checker="{checker}" default_goal_checker="general_goal_checker"/>
          <FollowPath name="follow" path="{path}" goal_checker_id="{checker}" progress_checker_id="{progress}"
                      error_code_id="{follow_path_error_code}"/>
        </Sequence>
        <Wait name="pause" wait_duration="2"/>
      </RecoveryNode>
      <!-- Nav2 does not log the last tick. -->
      <Wait wait_duration="0.2"/>
    </Sequence>
  </BehaviorTree>
</root>
