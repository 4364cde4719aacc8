import type { GoalId } from "../ros/transport.js";

const NODE_DIGITS = 8;
const COUNTER_DIGITS = 8;

/**
 * Goal ids say who sent them: a hash of the node's full name, the process's random id and a counter.
 * That is how a restarted node finds its old goals on any server, with no journal.
 */
export class GoalIds {
  /** How many it has given out. */
  count = 0;
  readonly #node: string;
  readonly #prefix: string;

  /** `processId` is 16 hex digits. */
  constructor(nodeName: string, processId: string) {
    this.#node = hex(fnv1a(nodeName), NODE_DIGITS);
    this.#prefix = this.#node + processId;
  }

  next(): GoalId {
    this.count += 1;
    return this.#prefix + hex(this.count, COUNTER_DIGITS);
  }

  /** An id that no goal has. It is not all zeros, which would cancel everybody's goals. */
  get nobody(): GoalId {
    return this.#prefix + hex(0, COUNTER_DIGITS);
  }

  /** `sameName` is another process with this node's name, which is normally its dead predecessor. */
  senderOf(id: GoalId): "us" | "sameName" | "other" {
    if (id.startsWith(this.#prefix)) return "us";
    return id.startsWith(this.#node) ? "sameName" : "other";
  }
}

function hex(value: number, digits: number): string {
  return value.toString(16).padStart(digits, "0");
}

function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}
