controller_server:
  ros__parameters:
    # Pure pursuit needs far less processor time than MPPI. The speed is a TurtleBot 4's.
    FollowPath:
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      desired_linear_vel: 0.3
    # On a busy machine the loopback simulator loses time, and the robot would seem stuck after the stock 10 s.
    progress_checker:
      movement_time_allowance: 60.0
bt_navigator:
  ros__parameters:
    # With the stock 20 ms, a busy machine makes bt_navigator give up on its own servers.
    default_server_timeout: 1000
