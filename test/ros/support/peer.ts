import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { Child } from "./child.js";
import { until } from "./until.js";

const MAIN = fileURLToPath(new URL("../doubles/main.py", import.meta.url));

// biome-ignore lint/suspicious/noExplicitAny: tests reach into messages of any type, and their assertions check them
export type Json = Record<string, any>;
type Qos = "reliable" | "latched" | "best_effort";

/** Times are wall seconds. A change also applies to the goals that are running. */
export interface ActionScript {
  accept_after?: number;
  reject?: boolean;
  /** From the accept to `outcome`. With none, a goal runs until it is cancelled or, on Nav2's actions, reached. */
  duration?: number | null;
  outcome?: "succeeded" | "aborted";
  result?: Json;
  /** Sent 20 times a second. */
  feedback?: Json;
  /** `refuse` says no. `ignore` says yes, and runs on. */
  cancel?: "accept" | "refuse" | "ignore";
  cancel_after?: number;
  /** As Nav2: a new goal aborts the one that runs, and one that arrives while it stops is aborted with it. */
  single_goal?: boolean;
}

export interface ServiceScript {
  response?: Json;
  delay?: number;
}

export interface Nav2Settings {
  /** False holds back the servers, or TF, until a later call says true. TF can also be stopped again. */
  servers?: boolean;
  tf?: boolean;
  /** Metres a second, 2 at first. At 0 a goal runs until it is cancelled. */
  speed?: number;
  /** What `is_path_valid` says of every path. */
  blocked?: boolean;
  /** While it is false `bt_navigator/get_state` says so, and every goal is rejected. */
  active?: boolean;
}

export interface ActionEvent {
  name: string;
  /** `cancel` is a cancel request for a live goal. `requested` has no `goalId`, as rclpy does not tell it yet. */
  what: "requested" | "accepted" | "cancel" | "succeeded" | "aborted" | "canceled";
  goalId: string | null;
  /** With `accepted`. */
  goal?: Json;
  /** As `Date.now()`. */
  atMs: number;
}

/** An rclpy process that plays doubles and probes. Names are relative to its namespace. */
export class Peer extends Child {
  /** What its action servers have seen and done, in order. */
  readonly actionEvents: ActionEvent[] = [];
  readonly #requests: { name: string; request: Json }[] = [];
  readonly #listeners = new Map<number, (line: Json) => void>();
  #keyCount = 0;

  constructor(namespace: string, env: NodeJS.ProcessEnv) {
    super("python3", ["-B", MAIN, "--ros-args", "-r", `__ns:=${namespace}`], env);
    createInterface({ input: this.process.stdout }).on("line", (text) => {
      // The middleware prints its own warnings here too.
      if (!text.startsWith("{")) return;
      const line = JSON.parse(text);
      if (line.event === "action") this.actionEvents.push(line);
      else if (line.event === "request") this.#requests.push(line);
      else this.#listeners.get(line.id ?? line.key)?.(line);
    });
  }

  /** Starts or changes the double of Nav2: TF, `is_path_valid`, `bt_navigator/get_state` and the three drives. */
  nav2(settings: Nav2Settings = {}) {
    return this.#ask("nav2", settings);
  }

  /** Starts or changes `/clock`, and gives its time. It starts at 1,000 s, best-effort. A rate of 0 is a pause. */
  clock(settings: { reliable?: boolean; rate?: number; jump_to?: number } = {}) {
    return this.#ask<number>("clock", settings);
  }

  serveAction(name: string, type: string, script: ActionScript = {}) {
    return this.#ask("serve_action", { name, type, script });
  }

  /** Changes the given entries of a script, also on one of Nav2's actions. */
  scriptAction(name: string, script: ActionScript) {
    return this.#ask("script_action", { name, script });
  }

  serveService(name: string, type: string, script: ServiceScript = {}) {
    return this.#ask("serve_service", { name, type, script });
  }

  scriptService(name: string, script: ServiceScript) {
    return this.#ask("script_service", { name, script });
  }

  /** One action's story so far, such as `["requested", "accepted", "cancel", "canceled"]`. */
  story(name: string) {
    return this.actionEvents.filter((event) => event.name === name).map(({ what }) => what);
  }

  /** Waits for the `count`th such event. */
  sees(name: string, what: ActionEvent["what"], count = 1) {
    return until(() => this.actionEvents.filter((event) => event.name === name && event.what === what)[count - 1]);
  }

  requests(name: string) {
    return this.#requests.filter((call) => call.name === name).map(({ request }) => request);
  }

  /** Subscribes. The array that it gives grows as messages arrive. */
  async echo(name: string, type: string, qos: Qos = "reliable", read = (message: Json): Json => message) {
    const messages: Json[] = [];
    await this.#ask("echo", { key: this.#listen(({ message }) => messages.push(read(message))), name, type, qos });
    return messages;
  }

  /** Publishes once, as soon as there is a subscriber. A latched message goes at once. */
  publish(name: string, type: string, message: Json, qos: Qos = "reliable") {
    return this.#ask("publish", { name, type, message, qos });
  }

  /** Publishes 20 times a second, with a fresh stamp, until it is called with another message or with null. */
  stream(name: string, type: string, message: Json | null, qos: Qos = "best_effort") {
    return this.#ask("stream", { name, type, message, qos });
  }

  /** Waits for the service, and then for its answer. */
  call(name: string, type: string, request: Json = {}) {
    return this.#ask<Json>("call", { name, type, request });
  }

  /** Waits for the server, and then for its answer. `goalId` is null if the goal was rejected. */
  async sendGoal(name: string, type: string, goal: Json) {
    const feedback: Json[] = [];
    const key = this.#listen(({ message }) => feedback.push(message));
    const goalId = await this.#ask<string | null>("send_goal", { key, name, type, goal });
    return {
      goalId,
      feedback,
      result: () => this.#ask<{ status: string; result: Json }>("goal_result", { goal_id: goalId }),
      cancel: () => this.#ask<boolean>("cancel_goal", { goal_id: goalId }),
    };
  }

  #listen(listener: (line: Json) => void) {
    this.#listeners.set(++this.#keyCount, listener);
    return this.#keyCount;
  }

  #ask<Value = void>(op: string, args: object) {
    return new Promise<Value>((resolve, reject) => {
      const id = this.#listen(({ value, error }) => (error ? reject(new Error(error)) : resolve(value)));
      this.exited.then(() => reject(new Error(`the peer exited during ${op}:\n${this.stderr}`)), reject);
      this.process.stdin.write(`${JSON.stringify({ id, op, ...args })}\n`);
    });
  }
}
