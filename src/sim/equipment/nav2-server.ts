import type { MemoryGraph } from "../../adapters/memory/graph.js";
import { ScriptedServer } from "../../adapters/memory/scripted-server.js";
import { type Pose2D, type PoseMessage, toPose2D } from "../../geometry/pose.js";
import type { Message } from "../../ros/message.js";
import type { GoalId } from "../../ros/transport.js";

/** About how long Nav2 takes to bring a robot to rest. */
const STOPPING_MS = 200;

/** One step of work on a goal. It ends the goal by giving an error code, where 0 is success unless it `aborts`. */
export type Task = () => { readonly feedback: Message } | { readonly errorCode: number; readonly aborts?: true };

/** An action server that takes, preempts and cancels goals as Nav2's do, and works on one at a time. */
export class Nav2Server {
  readonly #server: ScriptedServer;
  readonly #begin: (goal: Message) => Task;
  #current: { readonly goalId: GoalId; readonly task: Task } | undefined;

  constructor(graph: MemoryGraph, name: string, type: string, begin: (goal: Message) => Task) {
    this.#server = new ScriptedServer(graph, { name, type, singleGoal: true, script: { cancelAfterMs: STOPPING_MS } });
    this.#begin = begin;
  }

  /** Whether it has begun work on a goal that has not ended. */
  get isWorking(): boolean {
    return this.#server.live.some(({ goalId }) => goalId === this.#current?.goalId);
  }

  step(): void {
    const [live] = this.#server.live;
    if (live?.status !== "executing") return;
    const { goalId } = live;
    if (this.#current?.goalId !== goalId) this.#current = { goalId, task: this.#begin(live.goal) };
    const progress = this.#current.task();
    if ("feedback" in progress) this.#server.sendFeedback(goalId, progress.feedback);
    else {
      // Jazzy's servers leave the text empty.
      const result = { error_code: progress.errorCode, error_msg: "" };
      this.#server.finish(goalId, progress.errorCode === 0 && !progress.aborts ? "succeeded" : "aborted", result);
    }
  }
}

/** Reads a list of `PoseStamped`. Every frame is taken as `map`. */
export function readPoses(stampedPoses: unknown): Pose2D[] {
  return ((stampedPoses ?? []) as readonly { pose: PoseMessage }[]).map(({ pose }) => toPose2D(pose));
}
