# Two leaves of trees/recover.xml. The third, EnterSafeMode, publishes on two topics and so is written in code.
AutoRecover:
  description: Backs away from whatever has stopped the robot, with Nav2's behavior server.
  kind: action
  type: nav2_msgs/action/BackUp
  name: backup
  resource: base
  timeout: 20
  repeatable: false
  inputs: { distance: target.x, speed: speed, time_allowance: time_allowance }
  ports: { distance: 0.3, speed: 0.1, time_allowance: 10 }

RequestRemoteAssistance:
  description: Asks an operator for help, and succeeds if one answers in time that the robot may go on.
  kind: service
  type: std_srvs/srv/Trigger
  name: request_assistance
  timeout: 60
  outputs: { reply: message }
