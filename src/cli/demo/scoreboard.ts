import { applyEvent } from "../../history/apply-event.js";
import { createHistory, type NodeRecord } from "../../history/history.js";
import type { Standing } from "../../render/standing.js";
import type { NodeOutline, RuntimeEvent } from "../../runtime/events.js";

export interface Score {
  readonly standing: Standing;
  /** ROS seconds spent running, over all its tries. */
  readonly seconds: number;
  /** The code of its failure, while it stands as failed. */
  readonly code: string | undefined;
}

/** How each node has fared, with its time added up over its tries. */
export class Scoreboard {
  readonly #history = createHistory();
  readonly #spentS = new Map<number, number>();

  get root(): NodeOutline | undefined {
    return this.#history.tree?.root;
  }

  get leaves(): NodeOutline[] {
    return this.#history.nodes.flatMap(({ outline, children }) => (children.length === 0 ? outline : []));
  }

  score(uid: number): Score {
    const { standing, startS, failure } = this.#history.nodes[uid - 1] as NodeRecord;
    return {
      standing,
      seconds: (this.#spentS.get(uid) ?? 0) + (standing === "running" ? this.#history.timeS - startS : 0),
      code: standing === "failed" ? failure?.code : undefined,
    };
  }

  /** Gives the nodes whose standing this event has changed, in order. */
  observe(event: RuntimeEvent): { readonly uid: number; readonly standing: Standing }[] {
    const changed: { uid: number; standing: Standing }[] = [];
    applyEvent(this.#history, event, {
      onStanding: ({ uid, standing, startS, endS }, before) => {
        if (before === "running") this.#spentS.set(uid, (this.#spentS.get(uid) ?? 0) + endS - startS);
        if (standing !== before) changed.push({ uid, standing });
      },
    });
    return changed;
  }
}
