import { STOP_ON_CANCEL } from "../../engine/hooks.js";
import { flagFromText } from "../../engine/values.js";
import type { GoalId, RosEvent } from "../../ros/transport.js";
import { describeGoal, type GoalSummary, type NodeOutline } from "../events.js";
import type { Core, Part } from "../part.js";

/** An aborted goal's result can overtake the status that shows who replaced it. */
const STATUS_WAIT_MS = 200;
/** A server such as Nav2's navigator sends goals of its own, and news of the last can trail its result. */
const INNER_GOALS_MS = 500;

interface WatchedGoal {
  readonly sentMs: number;
  goal: GoalSummary;
  abort?: { readonly result: RosEvent; readonly dueMs: number };
}

/** Ends the run when someone else cancels a goal under `_stopOnCancel`, or takes its server with a goal of their own. */
export function stopOnCancel({ link, runs }: Core): Part {
  const { ledger } = link;
  /** The marked goals that their leaves still want. */
  const watched = new Map<GoalId, WatchedGoal>();
  /** Our goals that hold a resource, each with the time until which it may be the sender of other goals. */
  const senders = new Map<GoalId, { readonly server: string; untilMs: number }>();
  /** By server, other clients' live goals and when each appeared. Minus infinity for one that may be an inner goal. */
  const strangers = new Map<string, ReadonlyMap<GoalId, number>>();

  link.checkpoint(
    "stop on cancel",
    () => ({
      watched: [...watched],
      senders: [...senders],
      strangers: Array.from(strangers, ([server, goals]) => [server, [...goals]] as const),
    }),
    (saved) => {
      for (const [goalId, entry] of saved.watched) watched.set(goalId, entry);
      for (const [goalId, sender] of saved.senders) senders.set(goalId, sender);
      for (const [server, goals] of saved.strangers) strangers.set(server, new Map(goals));
    },
  );

  function stop(what: string): void {
    if (!runs.isUnderWay || runs.isPaused) return;
    runs.stop("CANCELED", `Someone else ${what}.`);
    runs.isHeld = true;
  }

  function onStatuses({ server, goals }: RosEvent & { kind: "goalStatuses" }): void {
    const before = strangers.get(server);
    const mayBeInner = [...senders.values()].some(
      (sender) => sender.server !== server && link.steadyMs < sender.untilMs,
    );
    const live = new Map<GoalId, number>();
    for (const { goalId, status } of goals) {
      const ours = watched.get(goalId);
      if (ours && status === "canceling") stop(`cancelled ${describeGoal(ours.goal)}`);
      if ((status !== "accepted" && status !== "executing") || !ledger.isForeign(goalId)) continue;
      live.set(goalId, before?.get(goalId) ?? (mayBeInner ? -Infinity : link.steadyMs));
    }
    strangers.set(server, live);
    // Between two goals, as in a wait before a retry, our next one would replace theirs.
    if (
      runs.drivenServers.has(server) &&
      isTakenSince(server, link.steadyMs) &&
      watched.size + ledger.openGoals.length === 0
    ) {
      stop(`sent a goal to ${server}`);
    }
  }

  function isTakenSince(server: string, sinceMs: number): boolean {
    return [...(strangers.get(server)?.values() ?? [])].some((appearedMs) => appearedMs >= sinceMs);
  }

  function judge(entry: WatchedGoal): void {
    const { abort } = entry;
    if (abort && (entry.goal.state !== "active" || link.steadyMs >= abort.dueMs)) link.receive(abort.result);
    const { goal, sentMs } = entry;
    if (goal.state === "sent" || goal.state === "active") return;
    watched.delete(goal.id);
    if (goal.outcome === "canceled") stop(`cancelled ${describeGoal(goal)}`);
    if (goal.outcome === "aborted" && isTakenSince(goal.server, sentMs)) {
      stop(`replaced ${describeGoal(goal)} with a goal of their own`);
    }
  }

  function onGoal(goal: GoalSummary): void {
    const { id, node, server, state } = goal;
    if (state === "sent") {
      const hasResource = ledger.resourceOf(id) !== undefined;
      const marked = isMarked(runs.tree.root, node);
      for (const [other, { untilMs }] of senders) if (untilMs <= link.steadyMs) senders.delete(other);
      if (hasResource) senders.set(id, { server, untilMs: Infinity });
      if (hasResource && marked) runs.drivenServers.add(server);
      if (marked) watched.set(id, { sentMs: link.steadyMs, goal });
    }
    const [sender, entry] = [senders.get(id), watched.get(id)];
    if (sender && state === "closed") sender.untilMs = link.steadyMs + INNER_GOALS_MS;
    if (entry) entry.goal = goal;
  }

  return {
    holdsBack(event) {
      const entry = event.kind === "result" && event.status === "aborted" ? watched.get(event.goalId) : undefined;
      if (entry?.goal.state !== "active") return false;
      entry.abort ??= { result: event, dueMs: link.steadyMs + STATUS_WAIT_MS };
      return true;
    },
    handle(event) {
      if (event.kind === "goalStatuses" && link.actionClients.has(event.server)) onStatuses(event);
      for (const entry of watched.values()) judge(entry);
    },
    observe(event) {
      if (event.kind === "goal") onGoal(event.goal);
    },
  };
}

/** The nearest node above the leaf that has the attribute decides. */
function isMarked(node: NodeOutline, leafPath: string, inherited = false): boolean {
  const text = node.ports[STOP_ON_CANCEL];
  const marked = text === undefined ? inherited : flagFromText(text) === true;
  const child = node.children.find(({ path }) => `${leafPath}/`.startsWith(`${path}/`));
  return child ? isMarked(child, leafPath, marked) : marked;
}
