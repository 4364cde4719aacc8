import type { Goal } from "../goals/goal.js";
import type { GoalId } from "../ros/transport.js";
import type { DuplicateNodeGuard } from "./duplicate-node-guard.js";
import { describeGoal } from "./events.js";
import type { RosLink } from "./ros-link.js";

/** How long a stop, a reload or an exit waits for goals to end. `ros2 launch` escalates after 5 s. */
const DRAIN_MS = 3000;
/** Time to cancel a leftover, for a drain that begins before discovery has settled. */
const LEFTOVER_CANCEL_MS = 700;

/**
 * - `reported`: until each goal has ended or is `unconfirmed`. For the result of a run.
 * - `ended`: until each has ended, and so has any leftover that is found meanwhile, for at most 3 s.
 * - `searched`: the same, once the search for leftovers has had its time. For telling an operator that all is still.
 */
export type DrainUntil = "reported" | "ended" | "searched";

/** What was seen, and what could not be. */
export interface DrainResult {
  /** The goals that may still be running. */
  readonly open: readonly Goal[];
  /** Set if a goal of another process with this name is known and not cancelled, or there was no time to look. */
  readonly mayHaveLeftovers: boolean;
  /** The trees' action servers that this process has never seen, and so could not search for leftovers. */
  readonly unseenServers: readonly string[];
}

export interface DrainWorld {
  readonly link: RosLink;
  readonly duplicates: DuplicateNodeGuard;
}

interface SavedDrain {
  readonly until: DrainUntil;
  readonly goals: readonly GoalId[];
  readonly deadlineMs: number;
}

/** The one answer to "have the goals ended?". Make it once they are released: later runs' goals are not its affair. */
export class Drain {
  readonly #world: DrainWorld;
  readonly #until: DrainUntil;
  #goals: ReadonlySet<GoalId>;
  #deadlineMs: number;

  constructor(world: DrainWorld, until: DrainUntil) {
    const { link, duplicates } = world;
    this.#world = world;
    this.#until = until;
    this.#goals = new Set(link.ledger.openGoals.map(({ id }) => id));
    this.#deadlineMs = Math.max(link.steadyMs + DRAIN_MS, duplicates.settledMs + LEFTOVER_CANCEL_MS);
  }

  static restore(world: DrainWorld, { until, goals, deadlineMs }: SavedDrain): Drain {
    const drain = new Drain(world, until);
    drain.#goals = new Set(goals);
    drain.#deadlineMs = deadlineMs;
    return drain;
  }

  save(): SavedDrain {
    return { until: this.#until, goals: [...this.#goals], deadlineMs: this.#deadlineMs };
  }

  /** Call it at every step. Undefined while there is reason to wait, unless this step `isLast`. */
  poll(isLast = false, hasOwnReason = false): DrainResult | undefined {
    const { link, duplicates } = this.#world;
    const open = link.ledger.openGoals.filter(({ id, node }) => this.#goals.has(id) || node === "");
    if (this.#until === "searched" && !duplicates.hasSettled) this.#deadlineMs = link.steadyMs + DRAIN_MS;
    const mayHaveLeftovers = !duplicates.hasSettled || link.ledger.hasSuspects;
    if (!isLast && this.#waits(open, mayHaveLeftovers)) return undefined;
    if (!isLast && hasOwnReason && link.steadyMs < this.#deadlineMs) return undefined;
    const unseenServers = [...link.actionClients].filter((server) => !link.discovery.wasSeen(server));
    return { open, mayHaveLeftovers, unseenServers };
  }

  #waits(open: readonly Goal[], mayHaveLeftovers: boolean): boolean {
    const { link, duplicates } = this.#world;
    if (this.#until === "reported") return open.some(({ state }) => state !== "unconfirmed");
    // A live twin's goals are not ours to cancel.
    const canCancelSuspects = link.ledger.hasSuspects && !duplicates.seesDuplicate;
    const searches = this.#until === "searched" ? mayHaveLeftovers : canCancelSuspects;
    return (open.length > 0 || searches) && link.steadyMs < this.#deadlineMs;
  }
}

function describeUnconfirmed(goal: Goal): string {
  return `The end of ${describeGoal(goal)} is unconfirmed.`;
}

export function describeUnseen(servers: readonly string[]): string {
  return `No server for ${servers.join(", ")} has been seen, so a goal from an earlier process may still be running there. Check the network.`;
}

/** The reply to an operator who has asked for the robot to stop. `done` is the word for it, such as "Stopped". */
export function drainReply(
  { open, mayHaveLeftovers, unseenServers }: DrainResult,
  link: RosLink,
  done: string,
): { success: boolean; message: string } {
  const doubts = [
    ...open.map((goal) => `${describeUnconfirmed(goal)} ${goal.trouble?.message ?? ""}`),
    ...(mayHaveLeftovers ? ["A goal of another process with this node's name may still be running."] : []),
  ];
  if (doubts.length > 0) return { success: false, message: doubts.join(" ").trim() };
  if (unseenServers.length === 0) return { success: true, message: `${done}. Every goal has ended.` };
  // One missing server may simply not be in use. With none in sight, the node is probably cut off from its robot.
  const success = unseenServers.length < link.actionClients.size;
  return { success, message: `${done}. This process has no goal open. ${describeUnseen(unseenServers)}` };
}

/** The status and text of a served goal's result. `canceled` would promise that the robot has stopped. */
export function drainedResult<Status extends string>(
  { open }: DrainResult,
  status: Status,
  message: string,
): { status: Status | "aborted"; message: string } {
  return {
    status: open.length > 0 && status === "canceled" ? "aborted" : status,
    message: [message, ...open.map(describeUnconfirmed)].join(" ").trim(),
  };
}
