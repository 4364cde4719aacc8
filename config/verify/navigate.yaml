# Rules for bt-bridge verify. No two faults may break one.
tree: ../trees/navigate.xml
blackboard: { goal: "2;0" }
robot: { x: 0, y: 0 }
services: { is_path_valid: { response: { is_valid: true } } }
actions:
  follow_path: { duration: 1, cancel_after: 0.2 }
  navigate_to_pose: { duration: 1, cancel_after: 0.2 }
run_for: 30
anytime:
  - { services: { is_path_valid: { response: { is_valid: false } } } }
  - { stop: true }
never:
  - { name: two goals drive the base, when: "live('follow_path') && live('navigate_to_pose')" }
  - { name: a halted drive goes on, when: "live('follow_path') && !running('NavigateDirect')", for: 0.5 }
  - { name: a halted detour goes on, when: "live('navigate_to_pose') && !running('Fallback')", for: 0.5 }
  - { name: the line is driven unchecked, when: "count('follow_path') > 0 && count('is_path_valid') == 0" }
  - { name: the detour is tried more than twice, when: "count('navigate_to_pose') > 2" }
