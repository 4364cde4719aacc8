import { eventQueues, type SavedQueue } from "../../nodes/event-queues.js";
import type { Message } from "../../ros/message.js";
import { isTerminal } from "../../ros/status-digest.js";
import type { Command, TerminalStatus } from "../../ros/transport.js";
import type { Input, RuntimeEvent } from "../../runtime/events.js";
import type { Runtime } from "../../runtime/runtime.js";
import type { Change, TimedChange } from "../scenario/read-scenarios.js";
import { Witness } from "../scenario/witness.js";

const POSE_PERIOD_S = 0.25;

/** Times are ROS seconds. */
export interface RecordedGoal {
  readonly server: string;
  readonly sentS: number;
  reply?: { readonly atS: number; readonly accepted: boolean };
  readonly feedbacks: Message[];
  cancelS?: number;
  isRefused?: boolean;
  end?: { readonly atS: number; readonly status: TerminalStatus };
  result?: Message;
}

export interface RecordedCall {
  readonly server: string;
  readonly sentS: number;
  answer?: { readonly atS: number; readonly response: Message };
}

export interface Heard {
  readonly atS: number;
  readonly message: Message;
}

/** Gives where the robot is, or null if TF does not say. */
export type PoseReader = (runtime: Runtime) => Change["robot"];

/** Watches a replay, and keeps what the world did during one of its runs. */
export class RecordedRun {
  readonly goals = new Map<string, RecordedGoal>();
  readonly calls = new Map<number, RecordedCall>();
  /** From the last message before the run on. */
  readonly topics = new Map<string, Heard[]>();
  /** Poses, outside writes, pauses and lost servers, each `at` its ROS time. */
  readonly changes: TimedChange[] = [];
  /** The servers that were on the graph. */
  readonly servers = new Set<string>();
  readonly witness = new Witness({ nowMs: 0 });
  /** What the keys that the tree reads held at the start. */
  blackboard: Record<string, unknown> = {};
  /** The events that waited at the start. */
  queues: readonly SavedQueue[] = [];
  robot: Change["robot"];
  startS: number | undefined;
  lastS = 0;
  ending: (RuntimeEvent & { kind: "runEnded" }) | undefined;
  /** Set once the run and its goals have ended. */
  isOver = false;
  tree: Pick<Runtime["runs"]["tree"], "file" | "treeId" | "needs" | "source"> | undefined;
  readonly #run: { readonly id: string; readonly startStamp: number };
  readonly #readPose: PoseReader;
  #values: Record<string, unknown> = {};
  #isPaused = false;
  #poseS = -Infinity;

  constructor(run: { readonly id: string; readonly startStamp: number }, readPose: PoseReader) {
    this.#run = run;
    this.#readPose = readPose;
  }

  /** Takes what a new runtime knows already, which is something only if it starts from a checkpoint. */
  begin(runtime: Runtime): void {
    const { discovery, heard } = runtime.link;
    for (const [server, { up }] of discovery.save()) if (up) this.servers.add(server);
    for (const [topic, { message, receivedS }] of heard) this.#onInput({ kind: "message", topic, message }, receivedS);
    this.afterStep(runtime, false);
  }

  /** `runtime` is undefined while it is being made. */
  observe(event: RuntimeEvent, runtime: Runtime | undefined): void {
    if (this.isOver) return;
    const isOurs = String(event.run) === this.#run.id && event.stamp >= this.#run.startStamp && !this.ending;
    if (isOurs || event.kind === "tree") this.witness.observe(event);
    if (isOurs && event.kind === "runStarted") this.startS = event.stamp;
    if (isOurs && event.kind === "runEnded") this.ending = event;
    if (event.kind === "command" && this.startS !== undefined) this.#onCommand(event.command, event.stamp);
    if (event.kind !== "input") return;
    this.#onInput(event.input, event.stamp);
    if (runtime) this.afterStep(runtime, event.input.kind === "tick");
  }

  /** Events are heard once their step is over, so `runtime` is as that step left it. */
  afterStep(runtime: Runtime, wasTick: boolean): void {
    const { runs, link } = runtime;
    if (this.ending) {
      this.isOver =
        [...this.goals.values()].every(({ end, reply }) => end || reply?.accepted === false) || runs.isUnderWay;
      return;
    }
    this.lastS = link.nowS;
    const values = Object.fromEntries(
      [...runs.blackboard.entries()].flatMap(([key, { value }]) => (runs.tree.reads.has(key) ? [[key, value]] : [])),
    );
    const usesTf = runs.tree.needs.endpoints.some(({ name }) => name.endsWith("/tf")) || this.topics.has("/tf");
    if (this.startS === undefined) {
      if (runs.state === "waiting") {
        this.blackboard = values;
        this.tree = runs.tree;
        this.queues = link.shared(eventQueues).saved;
      }
      if (usesTf) this.robot = this.#readPose(runtime);
    } else if (String(runs.id) === this.#run.id) {
      const at = link.nowS;
      const written = Object.keys({ ...this.#values, ...values }).filter((key) => values[key] !== this.#values[key]);
      if (!wasTick && written.length > 0)
        this.changes.push({ at, blackboard: Object.fromEntries(written.map((key) => [key, values[key] ?? null])) });
      if (runs.isPaused !== this.#isPaused && runs.isUnderWay)
        this.changes.push(runs.isPaused ? { at, pause: true } : { at, resume: true });
      this.#isPaused = runs.isPaused;
      if (usesTf && at - this.#poseS >= POSE_PERIOD_S) {
        this.#poseS = at;
        this.changes.push({ at, robot: this.#readPose(runtime) });
      }
    }
    this.#values = values;
  }

  #onCommand(command: Command, atS: number): void {
    if (command.kind === "sendGoal" && !this.#isAfterEnd(atS))
      this.goals.set(command.goalId, { server: command.server, sentS: atS, feedbacks: [] });
    if (command.kind === "callService" && !this.#isAfterEnd(atS))
      this.calls.set(command.requestId, { server: command.server, sentS: atS });
    const goal = command.kind === "cancelGoal" ? this.goals.get(command.goalId) : undefined;
    if (goal && !goal.end) goal.cancelS ??= atS;
  }

  #isAfterEnd(atS: number): boolean {
    return atS > (this.ending?.stamp ?? Infinity);
  }

  #onInput(input: Input, atS: number): void {
    const goal = "goalId" in input ? this.goals.get(input.goalId) : undefined;
    if (input.kind === "goalReply" && goal) goal.reply ??= { atS, accepted: input.accepted };
    if (input.kind === "feedback" && goal) goal.feedbacks.push(input.feedback);
    if (input.kind === "cancelReply" && goal && input.answer === "rejected") goal.isRefused = true;
    if (input.kind === "result" && goal && input.status !== "unknown") {
      // A leaf goes on when the result comes, though the status may have said it earlier.
      if (goal.result === undefined) goal.end = { atS, status: input.status };
      goal.result ??= input.result;
    }
    for (const { goalId, status } of input.kind === "goalStatuses" ? input.goals : []) {
      const listed = this.goals.get(goalId);
      if (listed && isTerminal(status)) listed.end ??= { atS, status };
    }
    const call = input.kind === "response" ? this.calls.get(input.requestId) : undefined;
    if (input.kind === "response" && call) call.answer = { atS, response: input.response };
    if (this.ending) return;
    if (input.kind === "message") {
      const heard = this.startS === undefined ? [] : (this.topics.get(input.topic) ?? []);
      if (!input.topic.endsWith("/tf")) heard.push({ atS, message: input.message });
      this.topics.set(input.topic, heard);
    }
    if (input.kind === "server" && input.up) this.servers.add(input.server);
    else if (input.kind === "server" && this.startS === undefined) this.servers.delete(input.server);
    else if (input.kind === "server") this.changes.push({ at: atS, actions: { [input.server]: null } });
  }
}
