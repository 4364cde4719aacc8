import type { RuntimeEvent } from "../runtime/events.js";
import type { Snapshot } from "./snapshot.js";

/** Nothing is known from `stamp` to `until`. */
interface Gap {
  readonly kind: "gap";
  readonly why: string;
  readonly stamp: number;
  readonly until: { readonly stamp: number };
}

/** The last step of a recording. `isCutOff` means that the process did not exit there. */
interface End {
  readonly kind: "end";
  readonly stamp: number;
  readonly isCutOff: boolean;
  readonly why?: string;
}

/**
 * What the model is built from. `wallMs` is the date on the node's computer, as `Date.now()`. `recap` marks an event
 * that is repeated for a reader who has missed what came before.
 */
export type HistoryEvent = (RuntimeEvent | Snapshot | Gap | End) & {
  readonly wallMs?: number;
  readonly recap?: boolean | undefined;
};
