# Rules for bt-bridge verify. The tree ends in its first tick, so the timeline asks it again.
tree: ../trees/choose_sensor.xml
topics:
  lidar_high/scan: { rate: 5 }
  lidar_low/scan: { rate: 5 }
  ultrasonic/range: { rate: 5, message: { range: 1.2 } }
  odom: { rate: 5 }
timeline: [{ at: 1, run: {} }]
never:
  - { name: two silent sensors leave only odometry, when: "sensor == 'dead_reckoning' || sensor == 'none'" }
