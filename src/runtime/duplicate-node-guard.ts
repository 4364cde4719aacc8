import { z } from "zod";
import { parseJsonObject, STRING } from "./json-topic.js";
import type { RosLink } from "./ros-link.js";

/** A live node repeats its status every second. */
const SILENCE_MS = 2500;
const STILL_PUBLISHING_S = 0.5;

const signature = z.object({ process: z.string(), uptime: z.number(), exiting: z.boolean().optional() });
type Signature = z.infer<typeof signature>;

/**
 * Two live nodes with one name would take each other's goals for leftovers, and cancel them. Each signs its status
 * and listens to that topic, and the younger gives way.
 */
export class DuplicateNodeGuard {
  /** Set once a rival has been heard twice, so it is alive and is staying. */
  mustYield = false;
  /** When discovery has had its time, on the steady clock. */
  readonly settledMs: number;
  readonly #link: RosLink;
  readonly #processId: string;
  #duplicate: Signature | undefined;
  #heardMs = -Infinity;

  constructor(link: RosLink, processId: string, settleMs: number) {
    this.#link = link;
    this.#processId = processId;
    this.settledMs = link.startMs + settleMs;
    const topic = link.open({
      kind: "subscription",
      type: STRING,
      name: "~/status",
      qos: "latched",
      delivery: "every",
    });
    link.listen(topic, (message) => {
      const other = signature.safeParse(parseJsonObject(message)).data;
      if (other && other.process !== processId && !this.#outranks(other)) this.#hear(other);
    });
  }

  get signature(): Signature {
    return { process: this.#processId, uptime: Math.round(this.#link.steadyMs - this.#link.startMs) / 1000 };
  }

  /** Whether there has been time to discover a twin, and any goal that an earlier process left running. */
  get hasSettled(): boolean {
    return this.#link.steadyMs >= this.settledMs;
  }

  get seesDuplicate(): boolean {
    return this.mustYield || this.#link.steadyMs - this.#heardMs < SILENCE_MS;
  }

  /** The margins overlap so that two nodes started together may both give way, but never both stay. */
  #outranks(other: Signature): boolean {
    const leadS = this.signature.uptime - other.uptime;
    return leadS > 1 || (leadS > -0.5 && this.#processId < other.process);
  }

  #hear(other: Signature): void {
    this.#heardMs = this.#link.steadyMs;
    if (this.#duplicate?.process !== other.process) this.#duplicate = other;
    else if (!other.exiting && other.uptime - this.#duplicate.uptime >= STILL_PUBLISHING_S) this.mustYield = true;
  }
}
