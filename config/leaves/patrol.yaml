# The leaves of trees/patrol.xml. Both battery leaves state the good case, so that silence and NaN fail them.
# A level over 2 is in percent, as a TurtleBot 3 gives it. So is a min over 1.
IsBatteryAbove:
  description: Succeeds while the battery is known to hold at least the fraction min of its charge.
  kind: topic
  type: sensor_msgs/msg/BatteryState
  name: battery_state
  max_age: 5
  outputs: { level: percentage }
  ports: { min: 0.2 }
  succeed_if: level >= min && (level <= 2 || min > 1 || level >= min * 100)

WaitForCharge:
  description: Runs until the battery is known to hold at least the fraction min of its charge.
  kind: topic
  type: sensor_msgs/msg/BatteryState
  name: battery_state
  max_age: 5
  wait: true
  timeout: 14400
  outputs: { level: percentage }
  ports: { min: 0.9 }
  succeed_if: level >= min && (level <= 2 || min > 1 || level >= min * 100)

GoToDock:
  description: Has Nav2's docking server drive to a dock of its database, and dock there.
  kind: action
  type: nav2_msgs/action/DockRobot
  name: dock_robot
  resource: base
  inputs: { dock_id: dock_id }
  ports: { dock_id: home_dock }
  constants: { use_dock_id: true, navigate_to_staging_pose: true }

LeaveDock:
  description: Has Nav2's docking server back the robot off its dock.
  kind: action
  type: nav2_msgs/action/UndockRobot
  name: undock_robot
  resource: base
