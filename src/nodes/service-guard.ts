import type { TickWatcher } from "../engine/node-setup.js";
import type { Slot } from "../engine/slot.js";
import type { BoundContext } from "./bound-context.js";
import { guardedWork, isUnderReactiveNode } from "./guarded-work.js";
import type { Ending, Shape, Steps } from "./leaf.js";
import { type ServiceClient, serviceClient } from "./service-client.js";

const PERIOD_S = 0.1;

interface Question {
  readonly server: string;
  ask(client: ServiceClient): Steps;
}

/**
 * A service leaf is RUNNING until it has its answer. Under a reactive node that would halt the branch which it guards,
 * on every call. There it repeats its last answer while it asks again.
 */
export class ServiceGuard implements TickWatcher {
  readonly #leaf: BoundContext<Shape, Shape, { $hasAnswer?: boolean }>;
  readonly #slot: Slot;
  /** Gives an ending where no call is needed. */
  readonly #prepare: () => Ending | Question;
  #answer: Ending | undefined;
  /** The call that goes on between the leaf's ticks. */
  #asking: Steps | undefined;
  #askedS = -Infinity;
  #wasTicked = false;
  #work: Slot | undefined;

  constructor(leaf: BoundContext, prepare: () => Ending | Question) {
    this.#leaf = leaf;
    this.#slot = leaf.treeNode.slot;
    this.#prepare = prepare;
    leaf.onResume(() => this.#dropOldAnswer());
  }

  start(): Ending | Steps {
    const repeats = this.#answer && this.#leaf.guardsRunningWork && !this.#slot.context.isCleaningUp;
    this.#wasTicked = true;
    const question = this.#prepare();
    if (repeats) return this.#askAgain(question) as Ending;
    this.#forget();
    return isQuestion(question) ? this.#await(question) : this.#keep(question);
  }

  beforeTick(): boolean {
    const work = guardedWork(this.#slot);
    // After a pause the tree waits for the guard, whose RUNNING would cost the branch its place.
    if (this.#answer === undefined && work !== undefined && this.#awaitFreshAnswer()) return false;
    // A branch that passed this leaf by has no recent answer from it.
    if (!this.#wasTicked && work !== undefined && work === this.#work) this.#forget();
    this.#work = work;
    this.#wasTicked = false;
    return true;
  }

  onTreeEnd(): void {
    this.#forget();
  }

  *#await({ server, ask }: Question): Steps {
    this.#askedS = this.#leaf.elapsedS;
    const ending = yield* ask(serviceClient(this.#leaf, server));
    this.#wasTicked = true;
    return this.#keep(ending);
  }

  #askAgain(question: Ending | Question): Ending | undefined {
    if (!isQuestion(question)) return this.#keep(question);
    if (this.#asking === undefined && this.#leaf.isDue(this.#askedS + PERIOD_S)) {
      this.#askedS = this.#leaf.elapsedS;
      // Not among the leaf's own calls, which are dropped each time that it answers.
      this.#asking = question.ask(serviceClient(this.#leaf, question.server, new Set()));
    }
    try {
      const step = this.#asking?.next();
      return step?.done ? this.#keep(step.value) : this.#answer;
    } catch (error) {
      this.#forget();
      throw error;
    }
  }

  /** True for as long as none has come. */
  #awaitFreshAnswer(): boolean {
    try {
      this.#wasTicked = true;
      this.#leaf.wakeAt(this.#leaf.elapsedS);
      return this.#askAgain(this.#prepare()) === undefined;
    } catch {
      // The leaf's own tick meets the same error, and reports it.
      this.#forget();
      return false;
    }
  }

  #keep(ending: Ending): Ending {
    this.#stopAsking();
    if (!isUnderReactiveNode(this.#slot)) return ending;
    this.#answer = ending;
    this.#leaf.memory.$hasAnswer = true;
    this.#leaf.wakeAt(Math.max(this.#askedS, this.#leaf.elapsedS - PERIOD_S) + PERIOD_S);
    this.#slot.context.watchers.add(this);
    return ending;
  }

  #dropOldAnswer(): void {
    const isGuard = this.#leaf.memory.$hasAnswer && this.#leaf.guardsRunningWork;
    this.#forget();
    if (!isGuard) return;
    this.#askedS = -Infinity;
    this.#leaf.memory.$hasAnswer = true;
    this.#slot.context.watchers.add(this);
  }

  #stopAsking(): void {
    this.#asking?.return("SUCCESS");
    this.#asking = undefined;
  }

  #forget(): void {
    this.#stopAsking();
    this.#answer = undefined;
    this.#work = undefined;
    if (this.#leaf.memory.$hasAnswer) this.#leaf.memory.$hasAnswer = false;
    this.#slot.context.watchers.delete(this);
  }
}

function isQuestion(prepared: Ending | Question): prepared is Question {
  return typeof prepared === "object" && "ask" in prepared;
}
