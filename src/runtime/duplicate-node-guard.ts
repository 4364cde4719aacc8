import { z } from "zod";
import { GRACE_MS } from "../goals/server-presence.js";
import { RecentMap } from "../ros/recent-map.js";
import { parseJsonObject, STRING } from "./json-topic.js";
import { unwatched } from "./lazy-fields.js";
import type { RosLink } from "./ros-link.js";

/** A live node repeats its status every second. */
const SILENCE_MS = 2500;
const STILL_PUBLISHING_S = 0.5;
/** A status whose stamp is further than this from our time comes from a bag, or from a machine with a wrong clock. */
const CURRENT_S = 10;
const PROCESSES_REMEMBERED = 16;

const signature = z.object({
  process: z.string(),
  uptime: z.number(),
  exiting: z.boolean().optional(),
  stamp: z.number().optional(),
  /** The other processes that it has heard under this name. The first release did not say. */
  heard: z.array(z.string()).optional(),
});
type Signature = z.infer<typeof signature>;

/**
 * Two live nodes with one name would take each other's goals for leftovers, and cancel them. Each signs its status
 * and listens to that topic, and the younger gives way. A bag can play old statuses, but only a live node can name ours.
 */
export class DuplicateNodeGuard {
  /** Set once a rival has been heard twice, so it is alive and is staying. */
  mustYield = false;
  /** When discovery has had its time, on the steady clock. */
  readonly settledMs: number;
  readonly #link: RosLink;
  readonly #processId: string;
  /** When each other process was first heard. */
  readonly #others = new RecentMap<string, { readonly process: string; readonly sinceMs: number }>(
    PROCESSES_REMEMBERED,
  );
  #duplicate: Signature | undefined;
  #heardMs = -Infinity;

  constructor(link: RosLink, processId: string, settleMs: number) {
    this.#link = link;
    this.#processId = processId;
    this.settledMs = link.startMs + settleMs;
    const topic = link.open({
      kind: "subscription",
      type: STRING,
      name: "~/status",
      qos: "latched",
      delivery: "every",
    });
    link.listen(topic, (message) => {
      // Only our own status is watched, and that one is ignored, so a recording can do without it.
      const other = signature.safeParse(parseJsonObject(unwatched(message))).data;
      if (other && other.process !== processId) this.#hear(other);
    });
    link.checkpoint(
      "duplicates",
      () => ({ others: [...this.#others.values()], duplicate: this.#duplicate, heardMs: this.#heardMs }),
      ({ others, duplicate, heardMs }) => {
        for (const other of others) this.#others.set(other.process, other);
        this.#duplicate = duplicate;
        this.#heardMs = heardMs;
      },
    );
  }

  get signature(): Signature {
    const heard = Array.from(this.#others.values(), ({ process }) => process);
    return { process: this.#processId, uptime: Math.round(this.#link.steadyMs - this.#link.startMs) / 1000, heard };
  }

  /** Whether there has been time to discover a twin, and any goal that an earlier process left running. */
  get hasSettled(): boolean {
    return this.#link.steadyMs >= this.settledMs;
  }

  get seesDuplicate(): boolean {
    return this.mustYield || this.#link.steadyMs - this.#heardMs < SILENCE_MS;
  }

  /** The margins overlap so that two nodes started together may both give way, but never both stay. */
  #outranks(other: Signature): boolean {
    const leadS = this.signature.uptime - other.uptime;
    return leadS > 1 || (leadS > -0.5 && this.#processId < other.process);
  }

  #hear(other: Signature): void {
    const { steadyMs, nowS } = this.#link;
    const { process, stamp = 0, heard } = other;
    const sinceMs = this.#others.get(process)?.sinceMs ?? steadyMs;
    this.#others.set(process, { process, sinceMs });
    const isCurrent = stamp === 0 || nowS === 0 || Math.abs(nowS - stamp) <= CURRENT_S;
    const isLive = heard ? heard.includes(this.#processId) : isCurrent;
    // It may be live, and not have discovered us yet.
    const mayBeLive = isCurrent && steadyMs - sinceMs < GRACE_MS;
    if (this.#outranks(other) || !(isLive || mayBeLive)) return;
    this.#heardMs = steadyMs;
    if (this.#duplicate?.process !== process) this.#duplicate = other;
    else if (isLive && !other.exiting && other.uptime - this.#duplicate.uptime >= STILL_PUBLISHING_S)
      this.mustYield = true;
  }
}
