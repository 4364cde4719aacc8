import { EndpointError, type Transport } from "../../ros/transport.js";
import { askForWholeGraph } from "./discovery-server.js";
import { loadAddon } from "./load.js";
import { parametersFor, withoutParameters } from "./parameters.js";
import { Publisher } from "./publisher.js";
import { qos } from "./qos.js";
import { QosOverrides } from "./qos-overrides.js";
import { rclReason } from "./rcl-reason.js";
import { RclTransport } from "./rcl-transport.js";
import { RosNode } from "./ros-node.js";
import { nsToStamp, RosTime } from "./ros-time.js";
import { serveTypeDescriptions } from "./services.js";

export { installedTypes } from "./installed-types.js";

/** The severities of `rcl_interfaces/Log`. */
const LEVELS = { info: 20, warn: 30, error: 40 } as const;

export interface Connection {
  readonly transport: Transport;
  /** Every value that the command line and its files give this node, by dotted name. Integers are numbers. */
  readonly parameters: ReadonlyMap<string, unknown>;
  /** About settings of ROS that will not work as their user may expect. */
  readonly warnings: readonly string[];
  /** Whether `--log-level` lets a line through. */
  isLogged(level: keyof typeof LEVELS): boolean;
  /** Publishes a line on `/rosout`, and nowhere else. */
  rosout(level: keyof typeof LEVELS, text: string): void;
}

/**
 * Joins the ROS graph as `bt_bridge`, or as `argv`'s `--ros-args` rename it. It installs no signal handler.
 * `onFault` hears of any exception in a callback, `deliver` included; the node runs on until it is closed.
 * With `ignoreParameters` it reads none, so that no broken file can stop it, and serves nothing.
 * `defaults` are parameters by dotted name, over which those of `argv` win.
 * Throws an `EndpointError`, with the fix, if ROS is not usable or refuses the arguments.
 */
export async function connect(
  argv: readonly string[],
  onFault: (error: unknown) => void,
  { ignoreParameters = false, defaults = new Map<string, unknown>() } = {},
): Promise<Connection> {
  const addon = await loadAddon();
  const warnings = askForWholeGraph(process.env);
  const node = new RosNode(addon, {
    name: "bt_bridge",
    argv: ignoreParameters ? withoutParameters(argv) : argv,
    onFault,
  });
  try {
    const given = await parametersFor(node.name, addon.getParameterOverrides(node.context) ?? [], argv);
    const parameters = new Map([...defaults, ...given]);
    const useSimTime = parameters.get("use_sim_time") ?? false;
    if (typeof useSimTime !== "boolean") {
      throw new EndpointError(`use_sim_time is ${JSON.stringify(useSimTime)}. Write true or false, without quotes.`);
    }
    node.qosOverrides = new QosOverrides(parameters);
    if (!ignoreParameters && parameters.get("start_type_description_service") !== false) serveTypeDescriptions(node);

    const transport = new RclTransport(node, new RosTime(node, useSimTime));
    const log = new Publisher(node, node.resolve("/rosout"), "rcl_interfaces/msg/Log", qos("latched"));
    const name = addon.getNodeLoggerName(node.handle);
    const threshold = addon.getLoggerEffectiveLevel(name);
    return {
      transport,
      parameters,
      warnings: [...warnings, ...node.qosOverrides.warnings],
      isLogged: (level) => LEVELS[level] >= threshold,
      rosout(level, text) {
        if (transport.closed) return;
        const stamp = nsToStamp(BigInt(Date.now()) * 1_000_000n);
        log.publish({ stamp, level: LEVELS[level], name, msg: text.replaceAll("\0", "\\0") });
      },
    };
  } catch (error) {
    node.shutDown();
    throw error instanceof EndpointError
      ? error
      : new EndpointError(`ROS 2 cannot start the node: ${rclReason(error)}`);
  }
}
