import { isTerminal, type StatusList } from "../../ros/status-digest.js";
import { GOAL_ID_BYTES, STATUSES } from "./action-wire.js";
import { aligned, CDR_HEADER_BYTES } from "./cdr-numbers.js";

const STAMP_BYTES = 8;

/**
 * As `createStatusDigest`, for encoded `action_msgs/GoalStatusArray` messages. A server can repeat thousands of ended
 * goals many times a second, so a goal is decoded only if it is live or has just ended.
 */
export function createStatusReader(): (cdr: Buffer) => StatusList {
  /** The last list, and where its ended goals' ids are in it, by their hash. */
  let last = { cdr: Buffer.alloc(0) as Buffer, ended: new Map<number, number>(), live: [] as StatusList };
  return (cdr) => {
    if (cdr.equals(last.cdr)) return last.live;
    const view = new DataView(cdr.buffer, cdr.byteOffset, cdr.length);
    const before = new DataView(last.cdr.buffer, last.cdr.byteOffset, last.cdr.length);
    const goals: StatusList[number][] = [];
    const ended = new Map<number, number>();
    let idAt = CDR_HEADER_BYTES + 4;
    for (let left = cdr.length < idAt ? 0 : view.getUint32(CDR_HEADER_BYTES, true); left > 0; left--) {
      const statusAt = aligned(idAt + GOAL_ID_BYTES, 4) + STAMP_BYTES;
      if (statusAt >= cdr.length) break;
      const status = STATUSES[view.getInt8(statusAt)] ?? "unknown";
      let isNews = true;
      if (isTerminal(status)) {
        const hash = hashOfId(view, idAt);
        const wasAt = last.ended.get(hash);
        ended.set(hash, idAt);
        isNews = wasAt === undefined || !isSameId(view, idAt, before, wasAt);
      }
      if (isNews) goals.push({ goalId: cdr.toString("hex", idAt, idAt + GOAL_ID_BYTES), status });
      idAt = statusAt + 1;
    }
    last = { cdr, ended, live: goals.filter(({ status }) => !isTerminal(status)) };
    return goals;
  };
}

/** Small enough to need no allocation. Two ids with one hash cost only a repeat of one of them. */
function hashOfId(view: DataView, at: number): number {
  let hash = 0;
  for (let word = 0; word < GOAL_ID_BYTES; word += 4)
    hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at + word), 0x9e3779b1);
  return hash >> 1;
}

function isSameId(a: DataView, atA: number, b: DataView, atB: number): boolean {
  for (let word = 0; word < GOAL_ID_BYTES; word += 4)
    if (a.getInt32(atA + word) !== b.getInt32(atB + word)) return false;
  return true;
}
