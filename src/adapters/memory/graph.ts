import type { MessageSchema } from "../../ros/message.js";
import { Network } from "./network.js";
import { type Medium, MemoryNode } from "./node.js";
import type { PacketRoute } from "./packet.js";
import { RosClock } from "./ros-clock.js";
import { type Cancel, Scheduler } from "./scheduler.js";

export interface GraphOptions {
  readonly link?: PacketRoute;
  /** ROS time at the start: 1,000 s unless given. With null there is no clock until `clock.jumpTo`. */
  readonly rosStartSec?: number | null;
  /** With these, unknown types are refused and messages are checked and filled in. Without, all pass as they are. */
  readonly schemas?: readonly MessageSchema[];
  /** How long a server holds an ended goal: rcl's 10 s unless given. */
  readonly resultTimeoutMs?: number;
}

/** A ROS graph inside one process, on virtual time. Nothing happens until `advance`, and then always the same. */
export class MemoryGraph {
  readonly clock: RosClock;
  readonly #scheduler = new Scheduler();
  readonly #medium: Medium;
  #nodes: MemoryNode[] = [];
  #nodeCount = 0;

  constructor({ link, rosStartSec = 1000, schemas, resultTimeoutMs = 10_000 }: GraphOptions = {}) {
    const scheduler = this.#scheduler;
    const byName = schemas && new Map(schemas.map((schema) => [schema.name, schema]));
    this.clock = new RosClock(scheduler);
    if (rosStartSec !== null) this.clock.jumpTo(rosStartSec);
    this.#medium = {
      scheduler,
      clock: this.clock,
      network: new Network(scheduler, link),
      describe: byName && ((type) => byName.get(type)),
      resultTimeoutMs,
    };
  }

  /** Steady time, which starts at 0. */
  get nowMs(): number {
    return this.#scheduler.nowMs;
  }

  /** Nothing happens before this. */
  get nextDueMs(): number {
    return this.#scheduler.nextDueMs;
  }

  /** Joins a new node, such as `/robot1/bt_bridge`. To restart one, kill it and ask for its name again. */
  node(fullName: string): MemoryNode {
    const node = new MemoryNode(fullName, `instance-${++this.#nodeCount}`, this.#medium);
    this.#nodes = [...this.#nodes.filter(({ alive }) => alive), node];
    return node;
  }

  /** Moves steady time on, and runs everything that falls due. */
  advance(ms: number): void {
    this.#scheduler.advance(ms);
  }

  after(ms: number, callback: () => void): Cancel {
    return this.#scheduler.after(ms, callback);
  }

  /** The node stops at once, and stays in everyone's discovery for 20 s. */
  kill(fullName: string): void {
    this.#find(fullName).kill();
  }

  /** The node stays visible, and does nothing until `thaw`. Its queues keep the last ten messages each. */
  freeze(fullName: string): void {
    this.#find(fullName).setFrozen(true);
  }

  thaw(fullName: string): void {
    this.#find(fullName).setFrozen(false);
  }

  #find(fullName: string): MemoryNode {
    const node = this.#nodes.findLast(({ nodeName, alive }) => alive && nodeName === fullName);
    if (!node) throw new Error(`no live node is named ${fullName}`);
    return node;
  }
}
