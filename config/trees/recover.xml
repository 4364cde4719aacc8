<!-- Tries to recover alone, then asks an operator, and then stops the base. Safe mode fails the run. -->
<root BTCPP_format="4" main_tree_to_execute="Recover">
  <BehaviorTree ID="Recover">
    <Fallback _stopOnCancel="true">
      <AutoRecover error="{recovery_error}"/>
      <RequestRemoteAssistance reply="{operator_reply}" error="{assistance_error}"/>
      <EnterSafeMode/>
    </Fallback>
  </BehaviorTree>
</root>
