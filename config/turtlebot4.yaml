# For the patrol on a TurtleBot 4. Copy it, and put in poses of your own map.
/**:
  ros__parameters:
    tree: patrol_turtlebot4.xml
    # The poses below are only examples, so nothing moves before ~/start.
    autostart: false
    wait_for_active: [bt_navigator]
    record: ros_log
    blackboard:
      # About a metre in front of the dock, and facing it.
      dock_approach: "-1;0;0"
      waypoint_1: "-2;0"
      waypoint_2: "-3;0"
      waypoint_3: "-4;0"
      waypoint_4: "-4;1"
      waypoint_5: "-3;1"
      waypoint_6: "-2;1"
