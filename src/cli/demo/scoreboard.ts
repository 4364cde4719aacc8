import { descendants } from "../../render/drawn-node.js";
import { type Standing, standingAfter } from "../../render/standing.js";
import type { NodeOutline, RuntimeEvent } from "../../runtime/events.js";

export interface Score {
  readonly standing: Standing;
  /** ROS seconds spent running, over all its tries. */
  readonly seconds: number;
  /** The code of its failure, while it stands as failed. */
  readonly code: string | undefined;
}

interface Tally {
  standing: Standing;
  seconds: number;
  sinceSec: number;
  code: string | undefined;
}

/** How each node has fared. Unlike the tree, it remembers a result after the node is reset. */
export class Scoreboard {
  root: NodeOutline | undefined;
  readonly #tallies = new Map<number, Tally>();
  #nowSec = 0;

  get leaves(): NodeOutline[] {
    return this.root ? descendants(this.root).filter(({ children }) => children.length === 0) : [];
  }

  score(uid: number): Score {
    const { standing, seconds, sinceSec, code } = this.#tally(uid);
    return {
      standing,
      seconds: seconds + (standing === "running" ? this.#nowSec - sinceSec : 0),
      code: standing === "failed" ? code : undefined,
    };
  }

  /** Gives the nodes whose standing this event has changed, in order. */
  observe(event: RuntimeEvent): { readonly uid: number; readonly standing: Standing }[] {
    this.#nowSec = event.stamp;
    if (event.kind === "tree") this.root = event.root;
    if (event.kind === "failure") this.#tally(event.uid).code = event.code;
    if (event.kind !== "changes") return [];
    return event.changes.flatMap((change) => {
      const tally = this.#tally(change.uid);
      const standing = standingAfter(change);
      if (standing === undefined || standing === tally.standing) return [];
      Object.assign(tally, { seconds: this.score(change.uid).seconds, sinceSec: event.stamp, standing });
      return [{ uid: change.uid, standing }];
    });
  }

  #tally(uid: number): Tally {
    const tally = this.#tallies.get(uid) ?? { standing: "never tried", seconds: 0, sinceSec: 0, code: undefined };
    this.#tallies.set(uid, tally);
    return tally;
  }
}
