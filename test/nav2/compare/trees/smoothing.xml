<!-- A smoother that does not exist fails, its code is read, and the selected one takes over. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence>
      <SmootherSelector name="select" selected_smoother="{smoother}" default_smoother="simple_smoother"/>
      <ComputePathToPose name="plan" goal="{goal}" path="{path}"/>
      <Fallback>
        <SmoothPath name="unknown_smoother" unsmoothed_path="{path}" smoother_id="none" error_code_id="{code}"/>
        <WouldASmootherRecoveryHelp name="would_help" error_code="{code}"/>
        <Sequence>
          <AreErrorCodesPresent name="is_invalid_smoother" error_code="{code}" error_codes_to_check="501;505"/>
          <SmoothPath name="smooth" unsmoothed_path="{path}" smoothed_path="{path}" smoother_id="{smoother}"
                      max_smoothing_duration="5" was_completed="{completed}"/>
        </Sequence>
      </Fallback>
      <ScriptCondition name="was_completed" code="completed"/>
      <FollowPath name="follow" path="{path}"/>
      <!-- Nav2 does not log the last tick. -->
      <Wait wait_duration="0.2"/>
    </Sequence>
  </BehaviorTree>
</root>
