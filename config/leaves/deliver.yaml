# The leaves of trees/deliver.xml. Those for the battery and the dock are in patrol.yaml.
NextOrder:
  description: Takes the oldest order that has not been taken, or waits for one.
  kind: event
  type: std_msgs/msg/String
  name: orders
  qos: { reliability: reliable }
  queue: 100
  outputs: { order: data }

AwaitConfirmation:
  description: Waits for a person to confirm. A confirmation from before it started does not count.
  kind: event
  type: std_msgs/msg/Empty
  name: confirmation
  timeout: 60

SetGripper:
  description: Closes or opens the gripper, and succeeds once its service answers that it has.
  kind: service
  type: std_srvs/srv/SetBool
  name: gripper
  timeout: 10
  inputs: { closed: data }

ReportProgress:
  description: Publishes how an order stands.
  kind: publish
  type: diagnostic_msgs/msg/KeyValue
  name: order_progress
  inputs: { order: key, status: value }
