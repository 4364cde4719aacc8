# The leaves of trees/patrol_turtlebot4.xml. A TurtleBot 4 stands on an iRobot Create 3, which docks by itself.
GetCreate3DockStatus:
  description: Waits until a Create 3 has said whether it is on its dock.
  kind: topic
  type: irobot_create_msgs/msg/DockStatus
  name: dock_status
  max_age: 5
  wait: true
  timeout: 30
  outputs: { is_docked: is_docked }

DockCreate3:
  description: Has a Create 3 drive onto its dock. It refuses if it cannot see the dock, or is already on it.
  kind: action
  type: irobot_create_msgs/action/Dock
  name: dock
  resource: base

UndockCreate3:
  description: Has a Create 3 back off its dock and turn round. It refuses if it is not on the dock.
  kind: action
  type: irobot_create_msgs/action/Undock
  name: undock
  resource: base
