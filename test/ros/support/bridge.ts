import { fileURLToPath } from "node:url";
import { Child } from "./child.js";
import type { Json, Peer } from "./peer.js";
import { until } from "./until.js";

const MAIN = fileURLToPath(new URL("../../../dist/cli/main.js", import.meta.url));

/** The built node, seen from outside through an rclpy peer in its namespace. */
export class Bridge extends Child {
  readonly #peer: Peer;
  readonly #outputs = new Map<string, Promise<Json[]>>();

  constructor(args: readonly string[], env: NodeJS.ProcessEnv, peer: Peer, through: readonly string[] = []) {
    const [command = process.execPath, ...rest] = [...through, process.execPath, MAIN, ...args];
    super(command, rest, env);
    this.#peer = peer;
  }

  /** The parsed messages of one of its JSON topics, from the first call on. The array grows as they arrive. */
  output(topic: "status" | "blackboard" | "goals" | "events") {
    const qos = topic === "events" ? "reliable" : "latched";
    const messages =
      this.#outputs.get(topic) ??
      this.#peer.echo(`bt_bridge/${topic}`, "std_msgs/msg/String", qos, ({ data }) => JSON.parse(data));
    this.#outputs.set(topic, messages);
    return messages;
  }

  /** Waits until the newest message of a topic passes the test, and gives it. */
  async shows(topic: "status" | "blackboard" | "goals", test: (message: Json) => unknown) {
    const messages = await this.output(topic);
    return until(() => messages.slice(-1).find(test));
  }

  /** Waits until `~/status` shows one of these states. */
  reaches(...states: string[]) {
    return this.shows("status", ({ state }) => states.includes(state));
  }

  /** Waits until the run is over, however it ends, so that a wrong ending fails an assertion and not a timeout. */
  finishes() {
    return this.reaches("succeeded", "failed", "stopped", "error");
  }

  logs(text: string | RegExp) {
    return until(() => (typeof text === "string" ? this.stderr.includes(text) : text.test(this.stderr)));
  }

  trigger(service: "start" | "stop" | "pause" | "resume" | "reload") {
    return this.#peer.call(`bt_bridge/${service}`, "std_srvs/srv/Trigger");
  }

  send(topic: "run" | "set_blackboard", json: Json) {
    return this.#peer.publish(`bt_bridge/${topic}`, "std_msgs/msg/String", { data: JSON.stringify(json) });
  }
}
