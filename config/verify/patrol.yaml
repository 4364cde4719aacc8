# Rules for bt-bridge verify. No two faults may break one.
tree: ../trees/patrol.xml
blackboard:
  { waypoint_1: "1;0", waypoint_2: "2;0", waypoint_3: "3;0", waypoint_4: "4;0", waypoint_5: "5;0", waypoint_6: "6;0" }
topics: { battery_state: { rate: 1, message: { percentage: 0.8 } } }
actions:
  navigate_to_pose: { duration: 3, cancel_after: 0.2 }
  dock_robot: { duration: 2 }
  undock_robot: { duration: 1 }
run_for: 30
anytime:
  - { topics: { battery_state: { rate: 1, message: { percentage: 0.1 } } } }
  - { topics: { battery_state: { rate: 1, message: { percentage: 0.95 } } } }
never:
  - { name: two goals drive the base, when: "live('navigate_to_pose') + live('dock_robot') + live('undock_robot') > 1" }
  - name: it drives off its dock without undocking
    when: live('navigate_to_pose') && count('dock_robot') > count('undock_robot')
  - name: it patrols on a low battery
    when: live('navigate_to_pose') && last('battery_state').percentage < 0.2
    for: 0.5
