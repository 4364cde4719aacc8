import { asPlainNumber } from "../../engine/values.js";
import { RecentMap } from "../../ros/recent-map.js";
import { type EventPayload, type GoalSummary, type Moment, type Status, summariseGoal } from "../events.js";
import { jsonPublisher } from "../json-topic.js";
import type { Core, Part } from "../part.js";
import { summarise } from "../summarise.js";

const HEARTBEAT_MS = 1000;
const CLOSED_GOALS_SHOWN = 20;
const MAX_BLACKBOARD_CHARACTERS = 256 * 1024;

type Values = Omit<Extract<EventPayload, { kind: "blackboard" }>, "kind">;
type Ending = readonly [Moment, Status];

/** `~/blackboard`, `~/values/KEY`, `~/goals` and `~/status`: latched, sent on change, and limited in rate. */
export function snapshots(core: Core): Part {
  const { link, runs, parameters } = core;
  const periodMs = 1000 / parameters.publish_rate_hz;
  const shownKeys = new Set(parameters.publish_keys);
  const closedGoals = new RecentMap<string, GoalSummary>(CLOSED_GOALS_SHOWN);
  const publish = {
    blackboard: jsonPublisher(link, "~/blackboard", true),
    goals: jsonPublisher(link, "~/goals", true),
    status: jsonPublisher(link, "~/status", true),
  };
  const plots = new Map(
    parameters.plot_keys.map((key) => [
      key,
      link.open({ kind: "publisher", type: "std_msgs/msg/Float64", name: `~/values/${key}`, latched: true }),
    ]),
  );
  const lastSent = new Map<string, string>();
  /** Those that have not been published yet. */
  const endings: Ending[] = [];
  let passMs = -Infinity;
  let statusMs = -Infinity;
  let revision = -1;

  function isNews(topic: string, body: unknown): boolean {
    return isNewText(topic, JSON.stringify([runs.id, body]));
  }

  function isNewText(topic: string, text: string): boolean {
    const changed = lastSent.get(topic) !== text;
    lastSent.set(topic, text);
    return changed;
  }

  function publishPlots(): void {
    for (const [key, { value }] of plots.size > 0 ? runs.entries() : []) {
      const topic = plots.get(key);
      const data = asPlainNumber(value);
      if (topic && typeof data === "number" && isNews(topic, String(data))) {
        link.send({ kind: "publish", topic, message: { data } });
      }
    }
  }

  function sampleValues(): Values {
    const shown: [string, unknown][] = [];
    let room = MAX_BLACKBOARD_CHARACTERS;
    let omitted = 0;
    for (const [key, { value }] of runs.entries()) {
      if (shownKeys.size > 0 && !shownKeys.has(key)) continue;
      const pair: [string, unknown] = [key, summarise(value)];
      const size = JSON.stringify(pair).length;
      if (size > room) {
        omitted += 1;
      } else {
        room -= size;
        shown.push(pair);
      }
    }
    return { values: Object.fromEntries(shown), ...(omitted > 0 && { omittedKeys: omitted }) };
  }

  function publishValues(): void {
    publishPlots();
    const sample = sampleValues();
    const text = JSON.stringify([runs.id, sample]);
    tellValues(sample, text);
    if (!isNewText("blackboard", text)) return;
    const { values, omittedKeys } = sample;
    publish.blackboard(core.moment, { values, ...(omittedKeys && { omitted_keys: omittedKeys }) });
  }

  function tellValues(sample: Values, text = JSON.stringify([runs.id, sample])): void {
    if (isNewText("observers", text)) core.emit({ kind: "blackboard", ...sample });
  }

  function publishGoals(): void {
    const goals = [...closedGoals.values(), ...link.ledger.openGoals.map(summariseGoal)];
    if (!isNews("goals", goals)) return;
    publish.goals(core.moment, { goals });
    core.emit({ kind: "goals", goals });
  }

  function sendStatus(moment: Moment, status: Status): void {
    publish.status(moment, { ...status, ...core.duplicates.signature, ...(core.isExiting && { exiting: true }) });
  }

  function publishStatus(isDue: boolean): void {
    const { status } = runs;
    const changed = isNews("status", status);
    if (!changed && !isDue && (endings.length === 0 || status.state === "stopping")) return;
    statusMs = link.steadyMs;
    sendStatus(core.moment, status);
    if (status.state !== "stopping") endings.length = 0;
    if (changed) core.emit({ kind: "status", status });
  }

  return {
    observe(event) {
      if (event.kind === "runEnded") {
        endings.push([core.moment, { ...runs.status, state: event.outcome }]);
        // Observers get a run's last values whatever the rate, since the next run may replace them at once.
        if (revision !== runs.revision) tellValues(sampleValues());
      }
      if (event.kind !== "goal") return;
      if (event.goal.state === "closed") closedGoals.set(event.goal.id, event.goal);
      else closedGoals.delete(event.goal.id);
    },
    flush(isLast) {
      // Whoever asked for a run waits for its ending, so one that a later run has replaced goes out whatever the rate.
      while (endings.length > (runs.isUnderWay ? 0 : 1)) sendStatus(...(endings.shift() as Ending));
      const heartbeat = isLast || link.steadyMs - statusMs >= HEARTBEAT_MS;
      if (isLast || link.steadyMs - passMs >= periodMs) {
        passMs = link.steadyMs;
        // The status comes last, so that whoever sees a run end already has its values and goals.
        if (revision !== runs.revision) publishValues();
        revision = runs.revision;
        publishGoals();
        publishStatus(heartbeat);
      } else if (heartbeat && periodMs > HEARTBEAT_MS) {
        publishStatus(true);
      }
    },
  };
}
