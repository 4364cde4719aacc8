# The leaves of trees/localise.xml.
UseGPS:
  description: Succeeds while the GPS receiver has a fresh fix.
  kind: topic
  type: sensor_msgs/msg/NavSatFix
  name: gps/fix
  max_age: 1.5 # Many receivers report once a second.
  outputs: { fix: status.status, latitude: latitude, longitude: longitude }
  succeed_if: fix >= 0 # -1 is no fix

# ROS has no action type for visual odometry. Wait fits one: its goal is a time, and it runs until that has passed.
UseVisualOdom:
  description: Has the robot's visual odometry run for a time, or until the leaf is halted.
  kind: action
  type: nav2_msgs/action/Wait
  name: visual_odometry
  inputs: { duration: time }
  ports: { duration: 600 }
