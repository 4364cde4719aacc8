import { EndpointError } from "../../ros/transport.js";
import { POLICIES } from "./qos.js";
import type { Qos } from "./rclnodejs.js";

const PREFIX = "qos_overrides.";
const NAME = /^qos_overrides\.(\/[\w/]+)\.(publisher|subscription)\.(\w+)$/;
const SUPPORTED = [...Object.keys(POLICIES), "depth"];
const MAX_DEPTH = 2 ** 31 - 1;

/** ROS's `qos_overrides.TOPIC.publisher.POLICY` and `qos_overrides.TOPIC.subscription.POLICY` parameters. */
export class QosOverrides {
  /** One for each parameter that has no effect. */
  readonly warnings: string[] = [];
  readonly #overrides = new Map<string, Partial<Qos>>();

  /** Throws an `EndpointError` on a value that its policy cannot have. */
  constructor(parameters: ReadonlyMap<string, unknown> = new Map()) {
    for (const [name, value] of parameters) {
      if (!name.startsWith(PREFIX)) continue;
      const [, topic, kind, policy = ""] = NAME.exec(name) ?? [];
      if (SUPPORTED.includes(policy)) {
        const key = `${kind} ${topic}`;
        this.#overrides.set(key, { ...this.#overrides.get(key), [policy]: policyValue(name, policy, value) });
      } else {
        const fix = topic
          ? `the policies that can be set are ${SUPPORTED.join(", ")}`
          : `write the topic's full name, as in ${PREFIX}/scan.subscription.reliability`;
        this.warnings.push(`The parameter "${name}" has no effect: ${fix}`);
      }
    }
  }

  apply(kind: "publisher" | "subscription", topic: string, qos: Qos): Qos {
    return { ...qos, ...this.#overrides.get(`${kind} ${topic}`) };
  }
}

function policyValue(name: string, policy: string, value: unknown): number {
  const refuse = (fix: string): never => {
    throw new EndpointError(`the parameter "${name}" cannot be ${JSON.stringify(value)}. Write ${fix}.`);
  };
  if (policy === "depth") {
    const isDepth = typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= MAX_DEPTH;
    return isDepth ? value : refuse("a whole number of messages");
  }
  const codes = new Map<unknown, number>(Object.entries(POLICIES[policy as keyof typeof POLICIES]));
  return codes.get(value) ?? refuse(`one of ${[...codes.keys()].join(", ")}`);
}
