import { EndpointError, type Transport } from "../../ros/transport.js";
import { loadRclnodejs } from "./load.js";
import { declareReadOnly, extractParameters, initContext, parametersFor } from "./parameters.js";
import { qos } from "./qos.js";
import { rclReason } from "./rcl-reason.js";
import { RclTransport } from "./rcl-transport.js";
import { RosNode } from "./ros-node.js";
import { nsToStamp, RosTime } from "./ros-time.js";
import { createPublisher } from "./topics.js";

export { installedTypes } from "./installed-types.js";

/** The severities of `rcl_interfaces/Log`. */
const LEVELS = { info: 20, warn: 30, error: 40 } as const;

export interface Connection {
  readonly transport: Transport;
  /** Every value that the command line and its files give this node, by dotted name. Integers are numbers. */
  readonly parameters: ReadonlyMap<string, unknown>;
  /** Shows the values in force to `ros2 param`, read-only. */
  declareParameters(values: Record<string, unknown>): void;
  /** Publishes a line on `/rosout`, and nowhere else. */
  rosout(level: keyof typeof LEVELS, text: string): void;
}

/**
 * Joins the ROS graph as `bt_bridge`, or as `argv`'s `--ros-args` rename it. It installs no signal handler.
 * `onFault` hears of any exception in a callback, `deliver` included; the node runs on until it is closed.
 * Throws an `EndpointError`, with the fix, if ROS is not usable or refuses the arguments.
 */
export async function connect(argv: readonly string[], onFault: (error: unknown) => void): Promise<Connection> {
  const rclnodejs = await loadRclnodejs();
  const { sections, otherArguments } = extractParameters(rclnodejs, argv);
  const context = initContext(rclnodejs, otherArguments);
  try {
    const builtIn = new rclnodejs.Node("bt_bridge", "", context, { enableRosout: false });
    const node = new RosNode(rclnodejs.addon, context, builtIn, onFault);
    const parameters = parametersFor(node.name, sections);
    const useSimTime = parameters.get("use_sim_time") ?? false;
    if (typeof useSimTime !== "boolean") {
      throw new EndpointError(`use_sim_time is ${JSON.stringify(useSimTime)}. Write true or false, without quotes.`);
    }
    // RosTime takes the place of rclnodejs's time source, which has declared the parameter as false.
    builtIn._timeSource.detachNode();
    builtIn.undeclareParameter("use_sim_time");
    declareReadOnly(rclnodejs, builtIn, { use_sim_time: useSimTime });

    const transport = new RclTransport(node, new RosTime(node, useSimTime));
    const publishLog = createPublisher(node, "/rosout", "rcl_interfaces/msg/Log", qos("latched"));
    const name = rclnodejs.addon.getNodeLoggerName(node.handle);
    return {
      transport,
      parameters,
      declareParameters(values) {
        if (!transport.closed) declareReadOnly(rclnodejs, builtIn, values);
      },
      rosout(level, text) {
        if (transport.closed) return;
        const stamp = nsToStamp(BigInt(Date.now()) * 1_000_000n);
        publishLog({ stamp, level: LEVELS[level], name, msg: text.replaceAll("\0", "\\0") });
      },
    };
  } catch (error) {
    context.shutdown();
    throw error instanceof EndpointError
      ? error
      : new EndpointError(`ROS 2 cannot start the node: ${rclReason(error)}`);
  }
}
