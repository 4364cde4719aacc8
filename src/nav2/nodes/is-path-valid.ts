import { z } from "zod";
import { input } from "../../engine/ports.js";
import type { TickResult } from "../../engine/status.js";
import { ConditionNode, type NodeSetup } from "../../engine/tree-node.js";
import { type Path, pathPort } from "../../geometry/path.js";
import type { Call } from "../../goals/service-calls.js";
import type { LeafDefinition } from "../../nodes/define-leaf.js";
import type { LeafHost } from "../../nodes/host.js";
import type { Ending } from "../../nodes/leaf.js";
import { timedOut } from "../../nodes/ros-leaf.js";
import { IS_PATH_VALID } from "../interfaces.js";
import { answerLimitMs, givenFields, serverTimeoutPort } from "./common-ports.js";
import { guardsRunningWork } from "./guards-running-work.js";

const GUARD_PERIOD_MS = 100;

/** A `SharedState`. A guard's question can outlive its run, so the next one from that place in the tree clears it away. */
function questionsByNode(): Map<string, Call> {
  return new Map();
}

/**
 * Nav2's node blocks the tree until it has its answer. This one is RUNNING meanwhile, except where RUNNING would halt
 * the branch that it guards: there it repeats its last answer while it asks again.
 */
class IsPathValidNode extends ConditionNode {
  readonly #path = this.slot.setup.input<Path | undefined>("path");
  readonly #timeout = this.slot.setup.input<number | undefined>("server_timeout");
  readonly #maxCost = this.slot.setup.input("max_cost");
  readonly #unknownBlocks = this.slot.setup.input("consider_unknown_as_obstacle");
  readonly #host: LeafHost;
  readonly #server: string;
  #question: Call | undefined;
  #askedMs = -Infinity;
  #answer: Ending | undefined;

  constructor(setup: NodeSetup, host: LeafHost) {
    super(setup);
    this.#host = host;
    this.#server = host.open({ kind: "serviceClient", type: IS_PATH_VALID, name: "is_path_valid" });
  }

  protected override onTick(): TickResult {
    const path = this.#path.tryRead();
    if (!path?.poses.length) {
      this.#forget();
      this.#answer = { code: "CONDITION_FALSE", message: "There is no path." };
    } else if (this.state !== "RUNNING" && !(this.#answer && guardsRunningWork(this))) {
      this.#answer = undefined;
      this.#ask(path);
    } else if (this.#question) {
      this.#listen(this.#question);
    } else if (this.#host.steadyMs - this.#askedMs >= GUARD_PERIOD_MS) {
      this.#ask(path);
    }
    const answer = this.#answer;
    if (answer === undefined) return "RUNNING";
    return answer === "SUCCESS" ? answer : this.fail(answer.code, answer.message);
  }

  protected override onHalt(): void {
    this.#forget();
    this.#answer = undefined;
  }

  #ask(path: Path): void {
    const request = {
      path,
      max_cost: this.#maxCost.read(),
      consider_unknown_as_obstacle: this.#unknownBlocks.read(),
    };
    this.#forget();
    this.#question = this.#host.call(this.#server, givenFields(request));
    this.#askedMs = this.#host.steadyMs;
    this.#host.shared(questionsByNode).set(this.path, this.#question);
  }

  #listen({ response, trouble, sentMs = Infinity }: Call): void {
    const limitMs = answerLimitMs(this.#timeout.tryRead());
    if (response?.is_valid === true) this.#answer = "SUCCESS";
    else if (response)
      this.#answer = { code: "PATH_BLOCKED", message: `${this.#server} says that the path is blocked.` };
    else if (trouble) this.#answer = trouble;
    else if (this.#host.steadyMs - sentMs < limitMs) return;
    else this.#answer = timedOut(`${this.#server} did not answer`, limitMs / 1000);
    this.#forget();
  }

  #forget(): void {
    const questions = this.#host.shared(questionsByNode);
    const question = questions.get(this.path);
    if (question) this.#host.dropCall(question);
    questions.delete(this.path);
    this.#question = undefined;
  }
}

export const IsPathValid: LeafDefinition = {
  id: "IsPathValid",
  kind: "condition",
  description: "Asks Nav2's planner whether a path is still free. An empty path is not.",
  ports: {
    path: input(pathPort.optional().describe("The path to test")),
    server_timeout: input(serverTimeoutPort),
    max_cost: input(z.int().optional().describe("The cost from which a cell blocks (from Kilted on)")),
    consider_unknown_as_obstacle: input(z.boolean().optional().describe("Unknown cells block (from Kilted on)")),
  },
  create: (setup, host) => new IsPathValidNode(setup, host),
};
