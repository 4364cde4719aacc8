<!-- Visits the poses in the keys waypoint_1 to waypoint_6, and docks whenever the battery is under 20% or silent. -->
<root BTCPP_format="4" main_tree_to_execute="Patrol">
  <BehaviorTree ID="Patrol">
    <Sequence _stopOnCancel="true">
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
        <!-- A plain Fallback stays with Recharge until it ends, so the robot does not leave the dock at 21%. -->
        <Fallback name="KeepCharged">
          <IsBatteryAbove min="0.2" level="{battery}"/>
          <Sequence name="Recharge">
            <GoToDock _onSuccess="on_dock := true"/>
            <WaitForCharge min="0.9" level="{battery}"/>
            <LeaveDock _onSuccess="on_dock := false"/>
          </Sequence>
        </Fallback>
        <!-- It keeps its place when it is halted, so the round resumes at the waypoint that was not reached. -->
        <SequenceWithMemory name="Round">
          <NavigateDetour name="Waypoint1" goal="{waypoint_1}"/>
          <NavigateDetour name="Waypoint2" goal="{waypoint_2}"/>
          <NavigateDetour name="Waypoint3" goal="{waypoint_3}"/>
          <NavigateDetour name="Waypoint4" goal="{waypoint_4}"/>
          <NavigateDetour name="Waypoint5" goal="{waypoint_5}"/>
          <NavigateDetour name="Waypoint6" goal="{waypoint_6}"/>
        </SequenceWithMemory>
      </ReactiveSequence>
    </Sequence>
  </BehaviorTree>
</root>
