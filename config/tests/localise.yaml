tree: ../trees/localise.xml
actions:
  visual_odometry: { duration: .inf }

tests:
  - name: with a fix, visual odometry is never started
    topics:
      gps/fix: &fix { message: { status: { status: 0 }, latitude: 48.1, longitude: 11.6 } }
    expect:
      state: succeeded
      goals: { visual_odometry: 0 }
      blackboard: { latitude: 48.1, longitude: 11.6 }

  - name: visual odometry is cancelled in the tick that the fix returns
    topics:
      gps/fix: { message: { status: { status: -1 } } }
    timeline: [{ at: 4, topics: { gps/fix: *fix } }]
    expect:
      state: succeeded
      seconds: { min: 4, max: 4.04 }
      failures: [UseGPS CONDITION_FALSE]
      outcomes: { visual_odometry: [canceled] }

  - name: an old fix is no fix
    topics:
      gps/fix: { <<: *fix, age: 3 }
    run_for: 5
    expect:
      state: running
      failures: [UseGPS STALE]
      outcomes: { visual_odometry: [executing] }

  - name: with neither, the run fails
    actions:
      visual_odometry: { outcome: aborted }
    expect:
      state: failed
      failures: [UseGPS NO_MESSAGE, UseVisualOdom ABORTED]
