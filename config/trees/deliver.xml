<!-- Carries out each order that comes on the topic "orders", such as {"from": "shelf", "to": "bench"}. The key
     "places" gives each name its pose. It docks whenever the battery is under 20% or silent, and then goes on. -->
<root BTCPP_format="4" main_tree_to_execute="Deliver">
  <BehaviorTree ID="Deliver">
    <Sequence _stopOnCancel="true">
      <Script code="order := ''; handling := false"/>
      <!-- An earlier run may have ended on the dock. Before the first docking the key does not exist. -->
      <SkipUnlessUpdated entry="{on_dock}">
        <Sequence name="StartOnDock" _skipIf="!on_dock">
          <Fallback>
            <IsBatteryAbove min="0.2" level="{battery}"/>
            <WaitForCharge min="0.9" level="{battery}"/>
          </Fallback>
          <LeaveDock _onSuccess="on_dock := false"/>
        </Sequence>
      </SkipUnlessUpdated>
      <ReactiveSequence>
        <!-- From an arrival until the gripper is done the robot stays, so only a drive is ever interrupted. -->
        <Fallback name="KeepCharged" _skipIf="handling">
          <IsBatteryAbove min="0.2" level="{battery}"/>
          <Sequence name="Recharge">
            <ReportProgress name="Charging" order="{order}" status="charging"/>
            <Retry num_attempts="3" delay_msec="2000" backoff="2">
              <GoToDock _onSuccess="on_dock := true"/>
            </Retry>
            <WaitForCharge min="0.9" level="{battery}"/>
            <LeaveDock _onSuccess="on_dock := false"/>
          </Sequence>
        </Fallback>
        <KeepRunningUntilFailure>
          <!-- It keeps its place when it is halted. Each step names in "next" the one that is to follow. -->
          <SequenceWithMemory name="Order" _onSuccess="order := ''">
            <NextOrder order="{order}"/>

            <Fallback name="Accept">
              <Sequence>
                <SetBlackboard name="FindPickup" value="{places[order.from]}" output_key="pickup"/>
                <SetBlackboard name="FindDropoff" value="{places[order.to]}" output_key="dropoff"/>
                <ReportProgress name="Accepted" order="{order}" status="accepted" _post="next := 'fetch'"/>
              </Sequence>
              <ReportProgress name="Rejected" order="{order}" status="rejected" _post="next := 'none'"/>
            </Fallback>

            <IfThenElse name="Fetch" _skipIf="next != 'fetch'" _post="handling := false">
              <SubTree ID="Drive" name="ToPickup" place="{pickup}" _onSuccess="handling := true"/>
              <Sequence>
                <SetGripper name="Grip" closed="true"/>
                <ReportProgress name="Carrying" order="{order}" status="carrying" _post="next := 'hand_over'"/>
              </Sequence>
              <ReportProgress name="Failed" order="{order}" status="failed"/>
            </IfThenElse>

            <IfThenElse name="HandOver" _skipIf="next != 'hand_over'" _post="handling := false">
              <Sequence>
                <SubTree ID="Drive" name="ToDropoff" place="{dropoff}" _onSuccess="handling := true"/>
                <ReportProgress name="Waiting" order="{order}" status="waiting"/>
                <AwaitConfirmation timeout="60"/>
              </Sequence>
              <Sequence>
                <SetGripper name="Release" closed="false"/>
                <ReportProgress name="Delivered" order="{order}" status="delivered"/>
              </Sequence>
              <ReportProgress name="Returning" order="{order}" status="returning" _post="next := 'return'"/>
            </IfThenElse>

            <Sequence name="Return" _skipIf="next != 'return'" _post="handling := false">
              <SubTree ID="Drive" name="BackToPickup" place="{pickup}" _onSuccess="handling := true"/>
              <SetGripper name="PutBack" closed="false"/>
              <ReportProgress name="Returned" order="{order}" status="returned"/>
            </Sequence>
          </SequenceWithMemory>
        </KeepRunningUntilFailure>
      </ReactiveSequence>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Drive">
    <Retry num_attempts="4" delay_msec="2000" backoff="2">
      <NavigateDetour goal="{place}"/>
    </Retry>
  </BehaviorTree>
</root>
