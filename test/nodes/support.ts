import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { parseDefinition } from "../../src/adapters/rcl/definition.js";
import { posePort } from "../../src/geometry/pose-port.js";
import { declareLeaves } from "../../src/nodes/declared/declare-leaves.js";
import { YamlFile } from "../../src/nodes/declared/yaml-file.js";
import { conform } from "../../src/ros/conform.js";
import { startNode } from "../runtime/harness.js";

/** A double of an installation's types, in the syntax of .msg files. */
const TYPES = {
  "builtin_interfaces/msg/Time": "int32 sec\nuint32 nanosec",
  "builtin_interfaces/msg/Duration": "int32 sec\nuint32 nanosec",
  "std_msgs/msg/Header": "builtin_interfaces/Time stamp\nstring frame_id",
  "geometry_msgs/msg/Point": "float64 x\nfloat64 y\nfloat64 z",
  "geometry_msgs/msg/Quaternion": "float64 x\nfloat64 y\nfloat64 z\nfloat64 w",
  "geometry_msgs/msg/Pose": "Point position\nQuaternion orientation",
  "geometry_msgs/msg/PoseStamped": "std_msgs/Header header\nPose pose",
  "lab/msg/All": `std_msgs/Header header\nbool flag\nuint8 small\nint64 big\nfloat32 level\nstring text
    float64[] values\nint32[3] three\nstring[] words\ngeometry_msgs/Point point\nbuiltin_interfaces/Duration time
    geometry_msgs/PoseStamped pose\ngeometry_msgs/PoseStamped[] poses`,
  "lab/msg/Mode": "uint8 PARKED=1\nuint8 DRIVING = 2\nuint8 mode\nuint8[] modes\nstring label",
  "lab/srv/Add_Request": "int64 a\nint64 b",
  "lab/srv/Add_Response": "int64 sum\nbool success",
  "lab/action/Count_Goal": "int32 order",
  "lab/action/Count_Result": "int32[] sequence\nuint16 error_code",
  "lab/action/Count_Feedback": "int32 reached",
};

export const describeType = (type) =>
  Object.hasOwn(TYPES, type) ? parseDefinition(type, TYPES[type], describeType) : undefined;

export function declare(text, describe = describeType) {
  const file = new YamlFile({ file: "leaves.yaml", text });
  return { leaves: declareLeaves(file, { describe, poses: posePort }), diagnostics: file.diagnostics };
}

/** Starts a node whose tree may use the leaves that the YAML declares, which must have no error. */
export function startDeclared(yaml, xml, { describe = describeType, blackboard = {}, graph = new MemoryGraph() } = {}) {
  const { leaves, diagnostics } = declare(yaml, describe);
  const error = diagnostics.find(({ severity }) => severity === "error");
  if (error) throw new Error(error.message);
  return startNode(xml, { graph, leaves, parameters: { blackboard: Object.entries(blackboard) } });
}

/** Runs to the end, and gives the outcome or the code of the failure. */
export function ending(node) {
  node.until(() => !["waiting", "running", "stopping"].includes(node.runtime.status.state));
  return node.runtime.status.reason?.code ?? node.runtime.status.state;
}

/** A latched publisher. With the name of one of the types above, its messages are filled in as ROS would. */
export function publisher(graph, topic, type = "any") {
  const node = graph.node(`${topic}_publisher`);
  node.open([{ kind: "publisher", name: topic, type, latched: true }]);
  const schema = describeType(type);
  return (message) => node.send({ kind: "publish", topic, message: schema ? conform(schema, message) : message });
}
