# Rules for bt-bridge verify. No two faults may break one.
tree: ../trees/recover.xml
actions: { backup: { duration: 3, cancel_after: 0.2 } }
services: { request_assistance: { delay: 2, response: { success: true } } }
run_for: 100
anytime:
  - { services: { request_assistance: { response: { success: false } } } }
never:
  - {
      name: an operator is called to a robot that still backs up,
      when: "live('backup') && count('request_assistance') > 0",
    }
  - { name: safe mode comes before the operator, when: "running('EnterSafeMode') && count('request_assistance') == 0" }
  - { name: safe mode sends no stop, when: "running('EnterSafeMode') && count('cmd_vel') == 0", for: 0.1 }
