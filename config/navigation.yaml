# For the navigation tree beside Nav2. A pose on ~/goal_pose starts each run.
/**:
  ros__parameters:
    tree: navigate.xml
    autostart: false
    # Until Nav2 is active its servers reject every goal, and all three alternatives would fail at once.
    wait_for_active: [bt_navigator]
    global_frame: map
    robot_base_frame: base_link
    plot_keys: [distance_remaining]
    record: ros_log
