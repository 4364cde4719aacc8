import { toStamp } from "../../ros/time.js";
import type { Core, Part } from "../../runtime/part.js";

const TIMEOUT_S = 4;

/** The heartbeat by which Nav2's lifecycle manager knows that an active node lives. It follows the steady clock. */
export function bond(core: Core, periodS: number, isBonded: () => boolean): Part {
  if (periodS <= 0) return {};
  const { link, duplicates } = core;
  const topic = link.open({ kind: "publisher", type: "bond/msg/Status", name: "bond", latched: false });
  let bonds = 0;
  let dueMs: number | undefined;

  function beat(active: boolean): void {
    const message = {
      header: { stamp: toStamp(link.steadyMs / 1000) },
      id: link.nodeName.split("/").at(-1),
      instance_id: `${duplicates.signature.process}-${bonds}`,
      active,
      heartbeat_timeout: TIMEOUT_S,
      heartbeat_period: periodS,
    };
    link.send({ kind: "publish", topic, message });
  }

  return {
    flush(isLast) {
      if (isBonded() && !isLast) {
        if (dueMs === undefined || link.steadyMs >= dueMs) {
          beat(true);
          dueMs = Math.max((dueMs ?? link.steadyMs) + periodS * 1000, link.steadyMs);
        }
        // Late, so that a beat mostly leaves with a step that was coming anyway.
        core.pacer.wakeAt(dueMs + (periodS * 1000) / 2);
      } else if (dueMs !== undefined) {
        beat(false);
        dueMs = undefined;
        bonds += 1;
      }
    },
  };
}
