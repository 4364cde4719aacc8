tree: ../trees/choose_sensor.xml
topics:
  lidar_high/scan: {}
  lidar_low/scan: {}
  ultrasonic/range: { message: { range: 1.2 } }
  odom: {}

tests:
  - name: the best sensor wins when all are fresh
    expect:
      failures: []
      blackboard: { sensor: high_precision_lidar }

  - name: stale scans lose, however often they come
    topics:
      lidar_high/scan: { age: 2 }
    expect:
      failures: [UseHighPrecisionLiDAR STALE]
      blackboard: { sensor: low_precision_lidar }

  - name: with both LiDARs silent, the ultrasonic sensor wins
    topics: { lidar_high/scan: off, lidar_low/scan: off }
    expect:
      blackboard: { sensor: ultrasonic }

  - name: a range that is not a number loses
    topics: { lidar_high/scan: off, lidar_low/scan: off, ultrasonic/range: { message: { range: .nan } } }
    expect:
      state: succeeded
      blackboard: { sensor: dead_reckoning }

  - name: with no sensor, the last choice does not stand
    blackboard: { sensor: ultrasonic }
    topics: { lidar_high/scan: off, lidar_low/scan: off, ultrasonic/range: off, odom: off }
    expect:
      state: failed
      blackboard: { sensor: none }
