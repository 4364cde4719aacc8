# Rules for bt-bridge verify. No two faults may break one.
tree: ../trees/deliver.xml
blackboard: { places: { shelf: "1;0", bench: "2;0" } }
topics: { battery_state: { rate: 1, message: { percentage: 0.8 } } }
actions:
  navigate_to_pose: { duration: 10, cancel_after: 0.3 }
  dock_robot: { duration: 5 }
  undock_robot: { duration: 2 }
services: { gripper: { delay: 1, response: { success: true } } }
timeline:
  - { at: 1, topics: { orders: { rate: 0, message: { data: '{"from": "shelf", "to": "bench"}' } } } }
  - { at: 25, topics: { confirmation: { rate: 0 } } }
run_for: 60
anytime:
  - { topics: { battery_state: { rate: 1, message: { percentage: 0.1 } } } }
  - { topics: { battery_state: { rate: 1, message: { percentage: 0.95 } } } }
never:
  - { name: two goals drive the base, when: "live('navigate_to_pose') + live('dock_robot') + live('undock_robot') > 1" }
  - name: the gripper works while the robot drives
    when: running('SetGripper') && (live('navigate_to_pose') || live('dock_robot') || live('undock_robot'))
  - name: it grips anywhere but at the pickup
    when: running('Grip') && last('navigate_to_pose').pose.pose.position.x != 1
  - name: it lets go anywhere but at the drop-off
    when: running('Release') && last('navigate_to_pose').pose.pose.position.x != 2
  - { name: it lets go with nobody's confirmation, when: "running('Release') && count('confirmation') == 0" }
  - name: it drives off its dock without undocking
    when: live('navigate_to_pose') && count('undock_robot') == 0 && count('dock_robot') > 0
  - name: it carries on with a low battery
    when: live('navigate_to_pose') && last('battery_state').percentage < 0.2
    for: 0.5
