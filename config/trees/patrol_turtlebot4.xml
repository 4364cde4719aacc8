<!-- patrol.xml for a TurtleBot 4. The key dock_approach is a pose from which the robot sees its dock. -->
<root BTCPP_format="4" main_tree_to_execute="Patrol">
  <BehaviorTree ID="Patrol">
    <Sequence _stopOnCancel="true">
      <!-- The battery can take 10 s to report, and until then it would count as empty. -->
      <WaitForCharge name="FirstReading" min="0" max_age="30" timeout="30" level="{battery}"/>
      <GetCreate3DockStatus is_docked="{on_dock}"/>
      <Sequence name="StartOnDock" _skipIf="!on_dock">
        <WaitForCharge min="0.9" max_age="30" level="{battery}" _skipIf="battery >= 0.2"/>
        <UndockCreate3/>
      </Sequence>
      <ReactiveSequence>
        <Fallback name="KeepCharged">
          <IsBatteryAbove min="0.2" max_age="30" level="{battery}"/>
          <Sequence name="Recharge">
            <NavigateDetour name="ApproachDock" goal="{dock_approach}"/>
            <DockCreate3/>
            <WaitForCharge min="0.9" max_age="30" level="{battery}"/>
            <UndockCreate3/>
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
