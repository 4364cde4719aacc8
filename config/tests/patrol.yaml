tree: ../trees/patrol.xml
blackboard:
  { waypoint_1: "1;0", waypoint_2: "2;0", waypoint_3: "3;0", waypoint_4: "4;0", waypoint_5: "5;0", waypoint_6: "6;0" }
topics:
  battery_state: { rate: 1, message: { percentage: 0.8 } }
actions:
  navigate_to_pose: { duration: 10, cancel_after: 0.3 }
  dock_robot: { duration: 5 }
  undock_robot: { duration: 2 }

tests:
  - name: a charged robot visits six waypoints and never docks
    expect:
      state: succeeded
      goals: { navigate_to_pose: 6, dock_robot: 0 }

  - name: under 20% it docks, charges to 90%, and resumes at the waypoint that it had not reached
    timeline:
      - { at: 25, topics: { battery_state: { message: { percentage: 0.19 } } } }
      - { at: 35, topics: { battery_state: { message: { percentage: 0.5 } } } }
      - { at: 60, topics: { battery_state: { message: { percentage: 0.9 } } } }
    expect:
      state: succeeded
      seconds: { min: 102, max: 103 }
      outcomes:
        navigate_to_pose: [succeeded, succeeded, canceled, succeeded, succeeded, succeeded, succeeded]
        dock_robot: [succeeded]
        undock_robot: [succeeded]
      goals:
        navigate_to_pose:
          - pose: { pose: { position: { x: 1 } } }
          - pose: { pose: { position: { x: 2 } } }
          - pose: { pose: { position: { x: 3 } } }
          - pose: { pose: { position: { x: 3 } } }
          - pose: { pose: { position: { x: 4 } } }
          - pose: { pose: { position: { x: 5 } } }
          - pose: { pose: { position: { x: 6 } } }

  - name: a battery that falls silent sends the robot to the dock, where it stays
    timeline: [{ at: 2, topics: { battery_state: off } }]
    run_for: 60
    expect:
      state: running
      failures: [IsBatteryAbove STALE]
      outcomes: { navigate_to_pose: [canceled], dock_robot: [succeeded], undock_robot: [] }

  - name: a battery that cannot measure its charge is not a full one
    topics:
      battery_state: { message: { percentage: .nan } }
    run_for: 20
    expect:
      goals: { navigate_to_pose: 0, dock_robot: 1, undock_robot: 0 }

  - name: a robot that cannot dock does not patrol on
    timeline: [{ at: 5, topics: { battery_state: { message: { percentage: 0.1 } } } }]
    actions:
      dock_robot: { outcome: aborted }
    expect:
      state: failed
      outcomes: { navigate_to_pose: [canceled] }
