tree: ../trees/recover.xml
actions:
  backup: { outcome: aborted, result: { error_code: 714 } }
services:
  request_assistance: { delay: 20, response: { success: true, message: Moved the pallet } }

tests:
  - name: no request for help leaves when the robot recovers alone
    actions:
      backup: { duration: 3 }
    expect:
      state: succeeded
      calls: { request_assistance: 0 }
      published: { cmd_vel: 0, /diagnostics: 0 }

  - name: an operator is asked once that has failed
    expect:
      state: succeeded
      calls: { request_assistance: 1 }
      published: { cmd_vel: 0 }
      blackboard: { operator_reply: Moved the pallet }

  - name: when nobody answers in time, the base stops and the run fails
    services:
      request_assistance: { delay: .inf }
    expect:
      state: failed
      reason: SAFE_MODE
      seconds: { min: 61, max: 62 }
      published:
        cmd_vel: { min: 10 }
        /diagnostics: [{ status: [{ level: 2 }] }]

  - name: an operator who cannot help is no recovery
    services:
      request_assistance: { response: { success: false } }
    expect:
      failures: [AutoRecover ABORTED, RequestRemoteAssistance CONDITION_FALSE, EnterSafeMode SAFE_MODE]

  - name: a recovery that never ends is cancelled
    actions:
      backup: { duration: .inf }
    expect:
      failures: [AutoRecover TIMEOUT]
      outcomes: { backup: [canceled] }

  - name: a person who cancels the recovery ends the run, and nobody is asked
    actions:
      backup: { outcome: canceled }
    expect:
      state: stopped
      reason: CANCELED
      calls: { request_assistance: 0 }
