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

  - name: a TurtleBot 3, whose percentage runs from 0 to 100, docks under 20 and leaves at 90
    topics:
      battery_state: { rate: 20, message: { percentage: 76.1 } }
    timeline:
      - { at: 5, topics: { battery_state: { message: { percentage: 19.4 } } } }
      - { at: 15, topics: { battery_state: { message: { percentage: 89.4 } } } }
      - { at: 30, topics: { battery_state: { message: { percentage: 90.6 } } } }
    expect:
      state: succeeded
      seconds: { min: 92, max: 93 }
      goals: { navigate_to_pose: 7, dock_robot: 1, undock_robot: 1 }

  - name: a patrol that was stopped on its dock undocks before it drives again
    timeline:
      - { at: 2, topics: { battery_state: { message: { percentage: 0.1 } } } }
      - { at: 10, topics: { battery_state: { message: { percentage: 0.5 } } } }
      - { at: 12, stop: true }
      - { at: 15, run: {} }
    run_for: 16.5
    expect:
      outcomes: { navigate_to_pose: [canceled], dock_robot: [succeeded], undock_robot: [executing] }

  - name: one that starts on its dock with a low battery charges first
    blackboard: { on_dock: true }
    topics:
      battery_state: { message: { percentage: 0.1 } }
    timeline: [{ at: 20, topics: { battery_state: { message: { percentage: 0.9 } } } }]
    expect:
      state: succeeded
      seconds: { min: 82, max: 83 }
      goals: { navigate_to_pose: 6, dock_robot: 0, undock_robot: 1 }

  - name: a person who cancels a drive ends the patrol
    actions:
      navigate_to_pose: { outcome: canceled }
    expect: { state: stopped, reason: CANCELED }
