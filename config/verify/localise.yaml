# Rules for bt-bridge verify. No two faults may break one.
tree: ../trees/localise.xml
topics: { gps/fix: { rate: 1, message: { status: { status: -1 } } } }
actions: { visual_odometry: { duration: .inf, cancel_after: 0.1 } }
run_for: 10
anytime:
  - { topics: { gps/fix: { rate: 1, message: { status: { status: 0 }, latitude: 48.1, longitude: 11.6 } } } }
never:
  - name: visual odometry runs beside a fix
    when: live('visual_odometry') && last('gps/fix').status.status >= 0
    for: 0.2
  - { name: visual odometry is started twice, when: "count('visual_odometry') > 1" }
