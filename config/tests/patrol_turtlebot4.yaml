# As in iRobot's create3_sim 3.0.3: the battery reports every 10 s, and dock and undock reject a goal that cannot work.
tree: ../trees/patrol_turtlebot4.xml
blackboard:
  {
    waypoint_1: "1;0",
    waypoint_2: "2;0",
    waypoint_3: "3;0",
    waypoint_4: "4;0",
    waypoint_5: "5;0",
    waypoint_6: "6;0",
    dock_approach: "-1;0;0",
  }
topics:
  battery_state: { rate: 0.1, message: { percentage: 1 } }
  dock_status: { rate: 1, message: { is_docked: false } }
actions:
  navigate_to_pose: { duration: 20, cancel_after: 0.3 }
  dock: { duration: 5, result: { is_docked: true } }
  undock: { duration: 2, result: { is_docked: false } }

tests:
  - name: a full battery that reports every 10 s never sends the robot to its dock
    expect:
      state: succeeded
      failures: []
      goals: { navigate_to_pose: 6, dock: 0, undock: 0 }

  - name: nor does one whose first report is late
    topics: { battery_state: off }
    timeline: [{ at: 14, topics: { battery_state: { rate: 0.1, message: { percentage: 1 } } } }]
    expect:
      state: succeeded
      goals: { navigate_to_pose: 6, dock: 0 }

  - name: a robot that starts on its dock undocks before it drives
    topics:
      dock_status: { message: { is_docked: true } }
    expect:
      state: succeeded
      seconds: { min: 122, max: 123 }
      goals: { navigate_to_pose: 6, dock: 0, undock: 1 }

  - name: with a low battery it stays there to charge
    topics:
      battery_state: { rate: 0.1, message: { percentage: 0.1 } }
      dock_status: { message: { is_docked: true } }
    run_for: 40
    expect:
      state: running
      goals: { navigate_to_pose: 0, dock: 0, undock: 0 }

  - name: under 20% it drives to where it sees the dock, docks, charges, and goes on
    timeline:
      - { at: 5, topics: { battery_state: { rate: 0.1, message: { percentage: 0.19 } } } }
      - { at: 50, topics: { battery_state: { rate: 0.1, message: { percentage: 0.9 } } } }
    run_for: 55
    expect:
      outcomes: { navigate_to_pose: [canceled, succeeded, executing], dock: [succeeded], undock: [succeeded] }
      goals:
        navigate_to_pose:
          - pose: { pose: { position: { x: 1 } } }
          - pose: { pose: { position: { x: -1 } } }
          - pose: { pose: { position: { x: 1 } } }

  - name: a robot that cannot see its dock does not patrol on
    topics:
      battery_state: { rate: 0.1, message: { percentage: 0.1 } }
    actions:
      dock: { reject: true }
    expect: { state: failed, reason: REJECTED }

  - name: a base that does not say whether it is docked is not driven
    topics: { dock_status: off }
    expect:
      state: failed
      goals: { navigate_to_pose: 0 }
