import type { TickWatcher } from "../engine/node-setup.js";
import type { Slot } from "../engine/slot.js";
import { isSameData } from "../engine/values.js";
import type { BoundContext } from "./bound-context.js";
import { guardBranches, guardedWork, holdWork, isActing, isUnticked } from "./guarded-work.js";
import type { Ending, Shape, Steps, Values } from "./leaf.js";
import { type ServiceClient, serviceClient } from "./service-client.js";

const PERIOD_S = 0.1;
/** How long work that moves the robot may go unticked, and so its own guards unasked, before it is halted. */
const MAX_HOLD_S = 0.25;
const MAX_ANSWERS = 100;

interface Question {
  readonly server: string;
  /** With `isRepeat`, the work goes on by the last answer until this one comes. */
  ask(client: ServiceClient, isRepeat: boolean): Steps;
}

/** The last answer to one set of inputs. In a loop, a leaf has one for each round. */
interface Answer<Inputs> {
  inputs: Inputs | undefined;
  ending: Ending;
  askedS: number;
  /** The reactive nodes for whose work it is out of date, because their guard branch has acted since it was given. */
  readonly outdatedFor: Set<Slot | undefined>;
  /** The call that goes on between the leaf's ticks. */
  asking?: Steps | undefined;
  /** In the pass under way, or else in the last. */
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
  #branches: readonly Slot[] | undefined;
  #answers: Answer<Values<Inputs>>[] = [];
  #work: Slot | undefined;
  /** Set in the pass that brings an answer for which the leaf was RUNNING. A loop then goes on from its middle. */
  #hasJustWaited = false;

  constructor(leaf: BoundContext<Inputs>, prepare: (inputs: Values<Inputs>) => Ending | Question) {
    this.#leaf = leaf;
    this.#slot = leaf.treeNode.slot;
    this.#prepare = prepare;
    leaf.onResume(() => this.#expectToGuard());
  }

  start(): Ending | Steps {
    const inputs = this.#leaf.read();
    const question = this.#prepare(inputs);
    const isSame = (answer: Answer<unknown>): boolean => isSameData(answer.inputs, inputs);
    // New inputs take the place of old ones, as a new path does, but not of a loop's earlier rounds.
    const isReplaced = (answer: Answer<unknown>): boolean => !answer.isUsed && !this.#hasJustWaited;
    const isGuard = this.#answers.length > 0 && !this.#slot.context.isCleaningUp;
    const work = isGuard ? guardedWork(this.#slot) : undefined;
    const current = work ? this.#answers.filter(({ outdatedFor }) => !outdatedFor.has(work.parent)) : [];
    const last = current.find(isSame) ?? current.find(isReplaced);
    if (last) return this.#askAgain(Object.assign(last, { inputs, isUsed: true }), question);
    this.#forget((answer) => isSame(answer) || isReplaced(answer));
    if (!isQuestion(question)) return this.#keep(inputs, question, this.#leaf.elapsedS);
    // A leaf with no answer at all may be the start of a recovery, which must halt the work at once.
    return this.#await(inputs, question, holdWork(this.#slot, work ? "any" : "dormant"));
  }

  beforePass(): void {
    const work = guardedWork(this.#slot);
    if (work && isUnticked(work)) this.#work = undefined;
    // A branch that passed this leaf by has no recent answer from it.
    else if (work !== undefined && work === this.#work) this.#forget(({ isUsed }) => !isUsed);
    else this.#work = work;
    this.#hasJustWaited = false;
    const acting = this.#guardBranches.filter(isActing);
    for (const answer of this.#answers) {
      for (const { parent } of acting) answer.outdatedFor.add(parent);
      answer.isUsed = false;
    }
  }

  onTicksEnd(): void {
    this.#forget();
  }

  get #guardBranches(): readonly Slot[] {
    this.#branches ??= guardBranches(this.#slot);
    return this.#branches;
  }

  /** A branch that a pause cut off starts its work by answers from before, which are gone. They count as out of date. */
  #expectToGuard(): void {
    if (!this.#guardBranches.some(({ state }) => state === "RUNNING")) return;
    const outdatedFor = new Set(this.#guardBranches.map(({ parent }) => parent));
    this.#answers = [{ inputs: undefined, ending: "SUCCESS", askedS: -Infinity, outdatedFor, isUsed: false }];
    this.#slot.context.watchers.add(this);
  }

  *#await(inputs: Values<Inputs>, { server, ask }: Question, held: readonly Slot[]): Steps {
    const askedS = this.#leaf.elapsedS;
    const live = held.filter(({ isDormant }) => !isDormant);
    const asking = ask(serviceClient(this.#leaf, server), false);
    try {
      for (; ; yield) {
        const step = asking.next();
        this.#hasJustWaited = step.done === true;
        if (step.done) return this.#keep(inputs, step.value, askedS);
        if (live.length > 0 && this.#leaf.isDue(askedS + MAX_HOLD_S))
          for (const work of live.splice(0)) work.endHoldFor(this.#slot);
      }
    } finally {
      asking.return("SUCCESS");
    }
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
    if (this.#guardBranches.length === 0) return ending;
    const answer = { inputs, ending, askedS, outdatedFor: new Set<Slot | undefined>(), isUsed: true };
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
