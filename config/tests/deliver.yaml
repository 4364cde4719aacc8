tree: ../trees/deliver.xml
blackboard:
  places: { shelf: "1;0", bench: "2;0", door: { x: 3, y: 0 } }
topics:
  battery_state: { rate: 1, message: { percentage: 0.8 } }
actions:
  navigate_to_pose: { duration: 10, cancel_after: 0.3 }
  dock_robot: { duration: 5 }
  undock_robot: { duration: 2 }
services:
  gripper: { delay: 1, response: { success: true } }
run_for: 120

tests:
  - name: an order that comes while the robot is busy waits its turn
    timeline:
      - { at: 1, topics: &order { orders: { rate: 0, message: { data: '{"from": "shelf", "to": "bench"}' } } } }
      - { at: 2, topics: &second { orders: { rate: 0, message: { data: '{"from": "door", "to": "shelf"}' } } } }
      - { at: 25, topics: &confirm { confirmation: { rate: 0 } } }
      - { at: 50, topics: *confirm }
    expect:
      state: running
      goals:
        navigate_to_pose:
          - &shelf { pose: { pose: { position: { x: 1 } } } }
          - &bench { pose: { pose: { position: { x: 2 } } } }
          - &door { pose: { pose: { position: { x: 3 } } } }
          - *shelf
      calls: { gripper: [{ data: true }, { data: false }, { data: true }, { data: false }] }
      published:
        order_progress:
          - &accepted { value: accepted }
          - &carrying { value: carrying }
          - &waiting { value: waiting }
          - &delivered { value: delivered }
          - { key: { from: door, to: shelf }, value: accepted }
          - *carrying
          - *waiting
          - *delivered

  - name: an order that names no known place is rejected before the robot moves, and the next is carried out
    timeline:
      - { at: 1, topics: { orders: { rate: 0, message: { data: '{"from": "shelf", "to": "moon"}' } } } }
      - { at: 2, topics: { orders: { rate: 0, message: { data: shelf to bench } } } }
      - { at: 3, topics: *order }
      - { at: 30, topics: *confirm }
    expect:
      failures: [FindDropoff BAD_INPUT, FindPickup BAD_INPUT]
      goals: { navigate_to_pose: [*shelf, *bench] }
      published:
        { order_progress: [{ value: rejected }, { value: rejected }, *accepted, *carrying, *waiting, *delivered] }

  - name: with no confirmation in a minute the item goes back, and an early one does not count
    timeline: [{ at: 1, topics: *order }, { at: 15, topics: *confirm }]
    expect:
      failures: [AwaitConfirmation TIMEOUT]
      goals: { navigate_to_pose: [*shelf, *bench, *shelf] }
      calls: { gripper: [{ data: true }, { data: false }] }
      published: { order_progress: [*accepted, *carrying, *waiting, { value: returning }, { value: returned }] }

  - name: a drive is tried four times, with waits of 2, 4 and 8 s, before its order fails
    actions:
      navigate_to_pose: { duration: 1, outcome: aborted }
    timeline: [{ at: 1, topics: *order }]
    run_for: 19.5
    expect:
      state: running
      goals: { navigate_to_pose: 4 }
      calls: { gripper: 0 }
      published: { order_progress: [*accepted, { value: failed }] }

  - name: a low battery interrupts a drive, and the order is finished after charging
    timeline:
      - { at: 1, topics: *order }
      - { at: 15, topics: &low { battery_state: { message: { percentage: 0.19 } } } }
      - { at: 25, topics: { battery_state: { message: { percentage: 0.5 } } } }
      - { at: 40, topics: &full { battery_state: { message: { percentage: 0.9 } } } }
      - { at: 60, topics: *confirm }
    expect:
      outcomes:
        { navigate_to_pose: [succeeded, canceled, succeeded], dock_robot: [succeeded], undock_robot: [succeeded] }
      goals: { navigate_to_pose: [*shelf, *bench, *bench] }
      calls: { gripper: 2 }
      published: { order_progress: [*accepted, *carrying, { value: charging }, *waiting, *delivered] }

  - name: a low battery does not take the robot from a hand-over
    timeline: [{ at: 1, topics: *order }, { at: 25, topics: *low }, { at: 40, topics: *confirm }]
    expect:
      outcomes: { navigate_to_pose: [succeeded, succeeded], dock_robot: [succeeded], undock_robot: [] }
      published: { order_progress: [*accepted, *carrying, *waiting, *delivered, { key: "", value: charging }] }

  - name: a gripper that fails ends the run, since the robot may be holding something
    services:
      gripper: { response: { success: false } }
    timeline: [{ at: 1, topics: *order }]
    expect:
      state: failed
      goals: { navigate_to_pose: 1 }

  - name: a drive that someone else cancels is not tried again
    actions:
      navigate_to_pose: { outcome: canceled }
    timeline: [{ at: 1, topics: *order }]
    expect:
      state: stopped
      goals: { navigate_to_pose: 1 }

  - name: a crash loses neither the order under way nor the one that waits, and repeats only the drive that it cut
    timeline:
      - { at: 1, topics: *order }
      - { at: 2, topics: *second }
      - { at: 15, restart: true }
      - { at: 30, resume: true }
      - { at: 45, topics: *confirm }
      - { at: 70, topics: *confirm }
    expect:
      goals: { navigate_to_pose: [*shelf, *bench, *bench, *door, *shelf] }
      calls: { gripper: 4 }
      published: { order_progress: 8 }

  - name: after a crash on the dock it goes on charging, and undocks before it drives
    timeline:
      - { at: 1, topics: *order }
      - { at: 5, topics: *low }
      - { at: 15, topics: { battery_state: { message: { percentage: 0.5 } } } }
      - { at: 20, restart: true }
      - { at: 25, resume: true }
      - { at: 40, topics: *full }
    run_for: 45
    expect:
      outcomes: { navigate_to_pose: [canceled, executing], dock_robot: [succeeded], undock_robot: [succeeded] }

  - name: the minute for a confirmation stands still during a pause
    timeline:
      - { at: 1, topics: *order }
      - { at: 25, pause: true }
      - { at: 100, resume: true }
      - { at: 110, topics: *confirm }
    expect:
      published: { order_progress: [*accepted, *carrying, *waiting, *delivered] }

  - name: a new run that starts on the dock undocks first, and takes the order that had waited
    timeline:
      - { at: 1, topics: *low }
      - { at: 10, stop: true }
      - { at: 11, topics: *order }
      - { at: 12, topics: *full }
      - { at: 15, run: {} }
    run_for: 20
    expect:
      order: [end dock_robot, end undock_robot, goal navigate_to_pose]
