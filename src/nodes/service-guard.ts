import type { TickWatcher } from "../engine/node-setup.js";
import type { Slot } from "../engine/slot.js";
import { isSameData } from "../engine/values.js";
import type { BoundContext } from "./bound-context.js";
import { guardedWork, holdWork, isLeftAlone, mayGuard } from "./guarded-work.js";
import type { Ending, Shape, Steps, Values } from "./leaf.js";
import { type ServiceClient, serviceClient } from "./service-client.js";

const PERIOD_S = 0.1;
const MAX_ANSWERS = 100;

interface Question {
  readonly server: string;
  /** With `isWorkRunning`, the guarded work goes on until this answer comes. */
  ask(client: ServiceClient, isWorkRunning: boolean): Steps;
}

/** The last answer to one set of inputs. In a loop, a leaf has one for each round. */
interface Answer<Inputs> {
  inputs: Inputs | undefined;
  ending: Ending;
  askedS: number;
  /** The branch that has run ever since it was given. For any other it is out of date: the tree may have acted on it since. */
  work: Slot | undefined;
  /** The call that goes on between the leaf's ticks. */
  asking?: Steps | undefined;
  /** In the tick under way, or else in the last. */
  isUsed: boolean;
}

/**
 * A service leaf is RUNNING until it has its answer. Under a reactive node that would halt the branch which it guards,
 * on every call. There it repeats its last answer while it asks again. It asks only when the tree ticks it.
 */
export class ServiceGuard<Inputs extends Shape> implements TickWatcher {
  readonly #leaf: BoundContext<Inputs>;
  readonly #slot: Slot;
  /** Gives an ending where no call is needed. */
  readonly #prepare: (inputs: Values<Inputs>) => Ending | Question;
  #answers: Answer<Values<Inputs>>[] = [];
  #work: Slot | undefined;
  /** Set once it has had two sets of inputs in one tick. Until then, new inputs only replace the old, as a new path does. */
  #isInLoop = false;

  constructor(leaf: BoundContext<Inputs>, prepare: (inputs: Values<Inputs>) => Ending | Question) {
    this.#leaf = leaf;
    this.#slot = leaf.treeNode.slot;
    this.#prepare = prepare;
    leaf.onResume(() => this.#expectToGuard());
  }

  start(): Ending | Steps {
    const inputs = this.#leaf.read();
    const question = this.#prepare(inputs);
    this.#isInLoop ||= this.#answers.some((answer) => answer.isUsed && !isSameData(answer.inputs, inputs));
    const isThisQuestion = (answer: Answer<unknown>): boolean => !this.#isInLoop || isSameData(answer.inputs, inputs);
    const isGuard = this.#answers.length > 0 && !this.#slot.context.isCleaningUp;
    const work = isGuard ? guardedWork(this.#slot) : undefined;
    const last = work && this.#answers.find((answer) => answer.work === work && isThisQuestion(answer));
    if (last) return this.#askAgain(Object.assign(last, { inputs, isUsed: true }), question);
    this.#forget(isThisQuestion);
    if (!isQuestion(question)) return this.#keep(inputs, question, this.#leaf.elapsedS);
    // A leaf with no answer at all may be the start of a recovery, which must halt the work at once.
    holdWork(this.#slot, work ? "any" : "dormant");
    return this.#await(inputs, question, work !== undefined);
  }

  beforeTick(): void {
    const work = guardedWork(this.#slot);
    if (work && isLeftAlone(work)) this.#work = undefined;
    // A branch that passed this leaf by has no recent answer from it.
    else if (work !== undefined && work === this.#work) this.#forget(({ isUsed }) => !isUsed);
    else this.#work = work;
    for (const answer of this.#answers) {
      const hasLetItStart = answer.isUsed && answer.work === undefined;
      answer.work = hasLetItStart || answer.work === work ? work : undefined;
      answer.isUsed = false;
    }
  }

  onTicksEnd(): void {
    this.#forget();
  }

  /** Nothing says whether it was a guard before the pause. It counts as one, out of date, until the work passes it by. */
  #expectToGuard(): void {
    if (!mayGuard(this.#slot)) return;
    this.#answers = [{ inputs: undefined, ending: "SUCCESS", askedS: -Infinity, work: undefined, isUsed: false }];
    this.#slot.context.watchers.add(this);
  }

  *#await(inputs: Values<Inputs>, { server, ask }: Question, holdsWork: boolean): Steps {
    const askedS = this.#leaf.elapsedS;
    return this.#keep(inputs, yield* ask(serviceClient(this.#leaf, server), holdsWork), askedS);
  }

  #askAgain(answer: Answer<unknown>, question: Ending | Question): Ending {
    if (!isQuestion(question)) return this.#renew(answer, question);
    if (answer.asking === undefined && this.#leaf.isDue(answer.askedS + PERIOD_S)) {
      answer.askedS = this.#leaf.elapsedS;
      // Not among the leaf's own calls, which are dropped each time that it answers.
      answer.asking = question.ask(serviceClient(this.#leaf, question.server, new Set()), true);
    }
    try {
      const step = answer.asking?.next();
      return step?.done ? this.#renew(answer, step.value) : answer.ending;
    } catch (error) {
      this.#forget();
      throw error;
    }
  }

  #keep(inputs: Values<Inputs>, ending: Ending, askedS: number): Ending {
    if (!mayGuard(this.#slot)) return ending;
    const answer = { inputs, ending, askedS, work: guardedWork(this.#slot), isUsed: true };
    if (this.#answers.push(answer) > MAX_ANSWERS) stopAsking(this.#answers.shift() as Answer<unknown>);
    this.#slot.context.watchers.add(this);
    return this.#renew(answer, ending);
  }

  #renew(answer: Answer<unknown>, ending: Ending): Ending {
    stopAsking(answer);
    answer.ending = ending;
    this.#leaf.wakeAt(Math.max(answer.askedS + PERIOD_S, this.#leaf.elapsedS));
    return ending;
  }

  #forget(isOld: (answer: Answer<unknown>) => boolean = () => true): void {
    const old = this.#answers.filter(isOld);
    for (const answer of old) stopAsking(answer);
    this.#answers = this.#answers.filter((answer) => !old.includes(answer));
    if (this.#answers.length > 0) return;
    this.#work = undefined;
    this.#slot.context.watchers.delete(this);
  }
}

function stopAsking(answer: Answer<unknown>): void {
  answer.asking?.return("SUCCESS");
  answer.asking = undefined;
}

function isQuestion(prepared: Ending | Question): prepared is Question {
  return typeof prepared === "object" && "ask" in prepared;
}
