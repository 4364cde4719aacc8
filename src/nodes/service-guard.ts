import type { TickWatcher } from "../engine/node-setup.js";
import type { Slot } from "../engine/slot.js";
import { isSameData } from "../engine/values.js";
import type { BoundContext } from "./bound-context.js";
import { guardedWork, holdDormantWork, mayGuard } from "./guarded-work.js";
import type { Ending, Shape, Steps, Values } from "./leaf.js";
import { type ServiceClient, serviceClient } from "./service-client.js";

const PERIOD_S = 0.1;
const MAX_ANSWERS = 100;

interface Question {
  readonly server: string;
  /** With `isRepeat`, work goes on by the last answer until this one comes. */
  ask(client: ServiceClient, isRepeat: boolean): Steps;
}

/** The last answer to one set of inputs. In a loop, a leaf has one for each round. */
interface Answer<Inputs> {
  inputs: Inputs;
  ending: Ending;
  askedS: number;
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

  constructor(leaf: BoundContext<Inputs>, prepare: (inputs: Values<Inputs>) => Ending | Question) {
    this.#leaf = leaf;
    this.#slot = leaf.treeNode.slot;
    this.#prepare = prepare;
    leaf.onResume(() => this.#forget());
  }

  start(): Ending | Steps {
    const inputs = this.#leaf.read();
    const question = this.#prepare(inputs);
    const last = this.#answerToRepeat(inputs);
    if (last) return this.#askAgain(Object.assign(last, { inputs, isUsed: true }), question);
    this.#forget((answer) => isSameData(answer.inputs, inputs));
    return isQuestion(question) ? this.#await(inputs, question) : this.#keep(inputs, question, this.#leaf.elapsedS);
  }

  beforeTick(): void {
    const work = guardedWork(this.#slot);
    // A branch that passed this leaf by has no recent answer from it.
    if (work !== undefined && work === this.#work) this.#forget(({ isUsed }) => !isUsed);
    this.#work = work?.isDormant ? undefined : work;
    for (const answer of this.#answers) answer.isUsed = false;
  }

  onTreeEnd(): void {
    this.#forget();
  }

  #answerToRepeat(inputs: Values<Inputs>): Answer<Values<Inputs>> | undefined {
    const answers = this.#answers;
    const work = answers.length > 0 && !this.#slot.context.isCleaningUp ? guardedWork(this.#slot) : undefined;
    if (work === undefined) return undefined;
    const same = answers.find((answer) => isSameData(answer.inputs, inputs));
    if (same || work.isDormant) return same;
    // The inputs have changed, as a path does with each plan. A call that is under way goes on, or none might ever end.
    const { ending } = answers.at(-1) as Answer<unknown>;
    return answers.find(({ isUsed }) => !isUsed) ?? this.#add({ inputs, ending, askedS: -Infinity, isUsed: true });
  }

  *#await(inputs: Values<Inputs>, { server, ask }: Question): Steps {
    const askedS = this.#leaf.elapsedS;
    holdDormantWork(this.#slot);
    return this.#keep(inputs, yield* ask(serviceClient(this.#leaf, server), false), askedS);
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
    return mayGuard(this.#slot) ? this.#renew(this.#add({ inputs, ending, askedS, isUsed: true }), ending) : ending;
  }

  #add(answer: Answer<Values<Inputs>>): Answer<Values<Inputs>> {
    if (this.#answers.push(answer) > MAX_ANSWERS) stopAsking(this.#answers.shift() as Answer<unknown>);
    this.#slot.context.watchers.add(this);
    return answer;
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
