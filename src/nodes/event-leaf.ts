import type { Message } from "../ros/message.js";
import { EndpointError } from "../ros/transport.js";
import { checkSpec } from "./check-spec.js";
import { type LeafDefinition, leafDefinition } from "./define-leaf.js";
import { BURST, type EventQueue, eventQueues } from "./event-queues.js";
import type { SubscriptionOptions } from "./host.js";
import type { Ending, None, Shape, Steps, Values } from "./leaf.js";
import { namePort } from "./name-port.js";
import { parseMessage, secondsFor, timedOut } from "./ros-leaf.js";
import { LISTENING_RULES, type ListeningSpec } from "./topic-leaf.js";

export interface EventLeafSpec<Inputs extends Shape, Outputs extends Shape, Data, Memory extends object = None>
  extends ListeningSpec<Inputs, Outputs, Data, Memory> {
  /** How many messages are kept while the leaf is not running. With none, only a new message counts. */
  readonly queue?: number;
}

/** A burst waits in the middleware until it is read, and that would drop what a long queue has room for. */
function deepEnough(qos: SubscriptionOptions["qos"], queue: number): SubscriptionOptions["qos"] {
  if (queue <= BURST || qos === "latched") return qos;
  return { depth: queue, ...(qos === "reliable" ? { reliability: qos } : qos === "match" ? {} : qos) };
}

/**
 * Defines a leaf that is RUNNING until a message comes, and uses each message once. It passes over one for which
 * `succeedIf` gives false or a text, and fails on one for which that gives a reason.
 */
export function defineEventLeaf<
  Inputs extends Shape = None,
  Outputs extends Shape = None,
  Data = Message,
  Memory extends object = None,
>(spec: EventLeafSpec<Inputs, Outputs, Data, Memory>): LeafDefinition {
  checkSpec(spec, { ...LISTENING_RULES, queue: "count?" });
  const { type, schema } = spec.message;
  const name = namePort(spec, "topic", spec.topic);
  return leafDefinition({
    ...spec,
    ...name.ports,
    isEvent: true,
    create(leaf) {
      const { host } = leaf;

      function open(topic: string): EventQueue {
        const reader = host.subscribe(type, topic, { qos: deepEnough(spec.qos, spec.queue ?? 0), delivery: "every" });
        return Object.assign(host.shared(eventQueues).of(spec.id, reader.name), { limit: spec.queue ?? 0 });
      }

      /** Undefined for a message that is not for this leaf. */
      function judge(message: Message, inputs: Values<Inputs>): Ending | undefined {
        const data = parseMessage(schema, message, "message");
        const met = spec.succeedIf ? spec.succeedIf(data, inputs) : true;
        if (met !== true && typeof met !== "object") return undefined;
        if (spec.onMessage) leaf.write(spec.onMessage(data, leaf));
        return met === true ? "SUCCESS" : met;
      }

      /** A queue fills before the leaf's first tick too, if a key names its topic by then. */
      function openNamedByKey(): void {
        const topic = name.current(leaf);
        try {
          if (topic !== undefined) open(topic);
        } catch (error) {
          // The key may change yet. If not, the leaf fails when it is ticked.
          if (!(error instanceof EndpointError)) throw error;
        }
      }

      const fixedName = name.fixed(leaf) ?? spec.topic;
      if (fixedName !== undefined) open(fixedName);
      openNamedByKey();
      leaf.onRestore = openNamedByKey;
      return function* (): Steps {
        const atStart = leaf.read();
        const timeoutS = secondsFor(spec.timeoutS ?? Infinity, atStart);
        const queue = open(name.of(atStart));
        const passed = queue.join();
        try {
          for (; ; yield) {
            queue.dropUnwanted();
            for (const message of queue.messages) {
              if (passed.has(message)) continue;
              if (queue.awaitsSave(message, host.unsavedFromMs)) {
                leaf.wakeAt(leaf.elapsedS);
                break;
              }
              const inputs = leaf.read();
              // Marked first, so that a message which makes the leaf throw does not do so in every later run.
              passed.add(message);
              const ending = judge(message, inputs);
              if (ending === undefined) continue;
              queue.remove(message);
              return ending;
            }
            if (leaf.isDue(leaf.startedS + timeoutS)) return timedOut(`No message came on ${queue.topic}`, timeoutS);
          }
        } finally {
          queue.leave(passed);
        }
      };
    },
  });
}
