# Run these with: bt-bridge test config/tests/navigate.yaml
tree: ../trees/navigate.xml
blackboard: { goal: "2;0" }
robot: { x: 0, y: 0 }
services:
  is_path_valid: { response: { is_valid: true } }
actions:
  follow_path: { duration: 4 }
  navigate_to_pose: { duration: 6 }

tests:
  - name: an open line is driven directly, and Nav2's navigator hears nothing
    expect:
      state: succeeded
      failures: []
      outcomes: { follow_path: [succeeded], navigate_to_pose: [] }

  - name: a blocked line is never driven
    services:
      is_path_valid: { response: { is_valid: false } }
    expect:
      state: succeeded
      failures: [NavigateDirect PATH_BLOCKED]
      goals:
        follow_path: 0
        navigate_to_pose: [{ pose: { header: { frame_id: map }, pose: { position: { x: 2, y: 0 } } } }]

  - name: a line that is blocked on the way is cancelled for a detour
    timeline:
      - at: 2
        services:
          is_path_valid: { response: { is_valid: false } }
    expect:
      state: succeeded
      outcomes: { follow_path: [canceled], navigate_to_pose: [succeeded] }

  - name: a controller that accepts late and then aborts gets one cancel, and the detour follows
    actions:
      follow_path: { accept_after: 3, duration: 0, outcome: aborted }
    expect:
      state: succeeded
      failures: [NavigateDirect NO_ACCEPT]
      cancels: { follow_path: 1, navigate_to_pose: 0 }
      outcomes: { follow_path: [aborted], navigate_to_pose: [succeeded] }

  - name: with no way round, it waits and tries once more
    services:
      is_path_valid: { response: { is_valid: false } }
    actions:
      navigate_to_pose: [{ outcome: aborted, result: { error_code: 208 } }, { outcome: succeeded }]
    expect:
      state: succeeded
      failures: [NavigateDirect PATH_BLOCKED, NavigateDetour ABORTED]
      seconds: { min: 7, max: 7.5 }

  - name: a stop cancels the drive, and tries nothing else
    timeline: [{ at: 1, stop: true }]
    expect:
      state: stopped
      outcomes: { follow_path: [canceled], navigate_to_pose: [] }
