# The leaves of trees/choose_sensor.xml.
UseHighPrecisionLiDAR:
  description: Succeeds while the high-precision LiDAR gives fresh scans.
  kind: topic
  type: sensor_msgs/msg/LaserScan
  name: lidar_high/scan
  max_age: 0.5
  outputs: { scan: . }

UseLowPrecisionLiDAR:
  description: Succeeds while the low-precision LiDAR gives fresh scans.
  kind: topic
  type: sensor_msgs/msg/LaserScan
  name: lidar_low/scan
  max_age: 0.5
  outputs: { scan: . }

UseUltrasonicSensor:
  description: Succeeds while the ultrasonic sensor gives fresh, valid ranges.
  kind: topic
  type: sensor_msgs/msg/Range
  name: ultrasonic/range
  max_age: 0.5
  outputs: { range: range }
  succeed_if: range >= 0 || range < 0 # False only for NaN. The infinities mean "too near" and "nothing in range".

UseDeadReckoning:
  description: Succeeds while wheel odometry is fresh.
  kind: topic
  type: nav_msgs/msg/Odometry
  name: odom
  max_age: 0.5
  outputs: { x: pose.pose.position.x, y: pose.pose.position.y }
