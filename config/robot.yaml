# For any tree on a robot. The recording is what "bt-bridge why" reads after a stop.
/**:
  ros__parameters:
    record: ros_log
