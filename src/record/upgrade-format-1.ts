import { FailureCauses, UNEXPLAINED, unexplainedFailure } from "../engine/failure-cause.js";
import type { HistoryEvent } from "../history/history-event.js";
import type { Snapshot } from "../history/snapshot.js";
import { descendants } from "../render/drawn-node.js";
import type { Failure, Moment, NodeOutline, StatusChange } from "../runtime/events.js";

type Recap = HistoryEvent & Moment;

/**
 * Gives the events of a format 1 recording as the node would tell them today. That format has no event for a request or
 * a refusal, blames the last node to fail, and repeats single events after a gap in place of a snapshot.
 */
export function upgradeFormat1(): (event: HistoryEvent) => HistoryEvent[] {
  const causes = new RecordedCauses();
  const recaps: Recap[] = [];
  let afterGap = { stamp: 0 };
  let runUnderWay: Moment["run"] = null;

  function upgrade(event: HistoryEvent): HistoryEvent[] {
    if (event.kind === "gap") afterGap = event.until;
    const cause = causes.observe(event);
    if (!("tick" in event)) return [event];
    const { run, tick, stamp, wallMs } = event;
    const at = { run, tick, stamp, ...(wallMs !== undefined && { wallMs }) };
    const isRequest = event.kind === "status" && event.status.state === "waiting" && run !== runUnderWay;
    if (isRequest || event.kind === "runStarted" || event.kind === "runRequested") runUnderWay = run;
    if (event.kind === "runEnded") runUnderWay = null;
    if (event.recap) {
      recaps.push(event);
      return [];
    }
    if (isRequest) return [{ kind: "runRequested", ...at }, event];
    if (event.kind === "runEnded" && cause) return [{ ...event, reason: cause }];
    const message = event.kind === "log" ? /^Refused a goal on \S+ (.*)$/s.exec(event.message)?.[1] : undefined;
    if (message === undefined) return [event];
    return [{ kind: "runRefused", id: "unknown", reason: { node: "", code: "REFUSED", message }, ...at }];
  }

  return (event) => {
    const before = event.recap || recaps.length === 0 ? [] : summariseRecaps(recaps.splice(0), afterGap);
    return [...before, ...upgrade(event)];
  };
}

/** Works out a failed run's cause from its changes. A failure's event comes before the batch that holds it, if at all. */
class RecordedCauses {
  #nodes: NodeOutline[] = [];
  #causes = new FailureCauses<NodeOutline>();
  readonly #reasons = new Map<number, Failure>();
  readonly #fresh = new Set<number>();

  /** Gives the cause for the end of a run that failed. */
  observe(event: HistoryEvent): Failure | undefined {
    if (event.kind === "tree") this.#nodes = descendants(event.root);
    if (event.kind === "runStarted" || event.kind === "gap") {
      this.#causes = new FailureCauses();
      this.#reasons.clear();
    }
    if (event.kind === "failure" && (event.code !== UNEXPLAINED || !event.isCondition)) {
      this.#reasons.set(event.uid, { node: event.node, code: event.code, message: event.message });
      this.#fresh.add(event.uid);
    }
    if (event.kind === "changes") {
      for (const change of event.changes) this.#observeChange(change);
      this.#fresh.clear();
    }
    const origin = event.kind === "runEnded" && this.#nodes[0] && this.#causes.originOf(this.#nodes[0]);
    if (!origin || event.outcome !== "failed") return undefined;
    // The recorded reason has the latest words of a node that went on failing with one code.
    if (event.reason?.node === origin.path) return event.reason;
    return this.#reasons.get(origin.uid) ?? { node: origin.path, ...unexplainedFailure(origin) };
  }

  #observeChange({ uid, previous, status }: StatusChange): void {
    const node = this.#nodes[uid - 1];
    if (node === undefined) return;
    const isOwn = this.#fresh.has(uid) || !this.#causes.hasFailedChild(node);
    this.#causes.observe(node, previous, status, isOwn ? this.#reasons.get(uid)?.code : undefined);
  }
}

/** Format 1 says which nodes were running, but not since when, nor how the others had fared. */
function summariseRecaps(recaps: readonly Recap[], now: { readonly stamp: number }): HistoryEvent[] {
  const find = <Kind extends Recap["kind"]>(kind: Kind): Extract<Recap, { kind: Kind }> | undefined =>
    recaps.find((event): event is Extract<Recap, { kind: Kind }> => event.kind === kind);
  const [tree, ended, status] = [find("tree"), find("runEnded"), find("status")];
  const waiting = status?.status.state === "waiting" && status.stamp >= (ended?.stamp ?? 0) ? status : undefined;
  const latest = find("runStarted") ?? waiting ?? ended;
  const since = { startS: now.stamp, endS: now.stamp };
  const snapshot: Snapshot = {
    ...{ kind: "snapshot", run: latest?.run ?? null, tick: recaps.at(-1)?.tick ?? 0, ...now, hasEveryNode: false },
    latestRun: latest && {
      ...{ id: String(latest.run), tree: tree?.treeId ?? "", treeFile: tree?.file ?? "", startS: latest.stamp },
      ...{ waitingFor: [...(waiting?.status.waiting_for ?? [])], isRestored: false },
      ...(latest.kind === "runEnded"
        ? { state: latest.outcome, endS: latest.stamp, cause: latest.reason ?? undefined }
        : { state: latest === waiting ? "waiting" : "running" }),
    },
    nodes: (find("changes")?.changes ?? []).map(({ uid, previous }) => ({
      ...{ uid, state: "RUNNING", previous, standing: "running", isFaded: false, isCause: false, tries: 1, endedAt: 0 },
      ...since,
      attempt: recaps.flatMap((event) =>
        event.kind === "attempt" && event.uid === uid ? { attempt: event.attempt, of: event.of } : [],
      )[0],
    })),
    goals: (find("goals")?.goals ?? []).map(({ outcome, ...goal }) => ({
      ...{ ...goal, outcome: outcome ?? undefined, startS: now.stamp, atS: now.stamp, isReplaced: false },
      run: goal.node && outcome === null && latest ? String(latest.run) : undefined,
    })),
  };
  return [tree, snapshot, find("blackboard")].flatMap((event) => (event ? { ...event, ...now, recap: true } : []));
}
