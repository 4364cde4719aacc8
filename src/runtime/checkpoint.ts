/**
 * A checkpoint is all that a runtime has learnt from its inputs, as plain data, so that a replay can start from there.
 * It is taken only while a run waits for its first tick, when no node has any state of its own.
 */
import type { SavedSource } from "./loaded-trees.js";

export interface Checkpoint {
  /** Of the next input. */
  readonly seq: number;
  readonly trees: readonly SavedSource[];
  readonly states: Readonly<Record<string, unknown>>;
}

interface KeptState {
  save(): unknown;
  restore(saved: unknown): void;
}

/** Whatever remembers something from one run to the next adds it here, through `SharedContext.checkpoint`. */
export class KeptStates {
  readonly #states = new Map<string, KeptState>();
  /** Shared state is made when a node first asks for it, which can be after the restore. */
  #restored: Checkpoint["states"] = {};

  /** A name that is taken gets a mark, since two plugins may choose the same. */
  add(name: string, state: KeptState): void {
    if (this.#states.has(name)) {
      this.add(`${name}+`, state);
      return;
    }
    this.#states.set(name, state);
    if (Object.hasOwn(this.#restored, name)) state.restore(this.#restored[name]);
  }

  save(): Checkpoint["states"] {
    return Object.fromEntries(Array.from(this.#states, ([name, state]) => [name, state.save()]));
  }

  restore(saved: Checkpoint["states"]): void {
    this.#restored = saved;
    for (const [name, state] of [...this.#states]) if (Object.hasOwn(saved, name)) state.restore(saved[name]);
  }
}
