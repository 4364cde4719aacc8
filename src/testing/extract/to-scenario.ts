import { isList } from "../../engine/fields.js";
import { isSameData } from "../../engine/values.js";
import type { Message } from "../../ros/message.js";
import { type Stamp, toSeconds } from "../../ros/time.js";
import type { Endpoint } from "../../ros/transport.js";
import { DEFAULT_RUN_S } from "../scenario/play-scenario.js";
import {
  type Change,
  type Expectation,
  type GoalScript,
  SCRIPT_DEFAULTS,
  type TimedChange,
  type TopicScript,
} from "../scenario/read-scenarios.js";
import type { Heard, RecordedCall, RecordedGoal, RecordedRun } from "./recorded-run.js";

/** A delay below this is the network's, and no part of the story. */
const PROMPT_S = 0.1;
/** More calls than this come from a guard, whose answers go by the time and not by the turn. */
const MAX_TURNS = 8;
const MIN_STREAM_LENGTH = 4;
/** A stream that misses this many messages has fallen silent. */
const SILENT_PERIODS = 2.5;
const MAX_RATE_HZ = 50;
/** An image or a map is no part of a short file. */
const MAX_ITEMS = 4096;
/** As many changes of one topic as can be tried in some seconds. */
const MAX_CHANGES = 2000;

/** The world of a scenario, and what it expects. */
export interface Extracted extends Change {
  readonly timeline: TimedChange[];
  readonly run_for: number | undefined;
  readonly expect: Expectation;
}

/** `notes` gets what a scenario cannot say. `namespace` is the node's, with a slash at each end. */
export function toScenario(run: RecordedRun, tickS: number, namespace: string, notes: string[]): Extracted {
  const startS = run.startS ?? 0;
  const endS = (run.ending?.stamp ?? run.lastS) - startS;
  /** Whole ticks, rounded down: whatever comes between two ticks is seen by the later one. */
  const span = (seconds: number): number => rounded(Math.max(0, Math.floor(seconds / tickS - 0.01)) * tickS);
  const nameOf = (fullName: string): string =>
    fullName.startsWith(namespace) ? fullName.slice(namespace.length) : fullName;
  const opened = (kind: Endpoint["kind"]): string[] =>
    run.tree?.needs.endpoints.filter((each) => each.kind === kind).map(({ name }) => name) ?? [];
  const timeline: TimedChange[] = [];
  /** A pause acts at once, so it must follow the tick of its time. */
  const later = (atS: number, change: Change): void =>
    void timeline.push({
      at: rounded(span(atS - startS) + (change.pause || change.resume ? tickS / 2 : 0)),
      ...change,
    });

  function goalScript({ sentS, reply, end, cancelS, isRefused, feedbacks, result = {} }: RecordedGoal): GoalScript {
    const waitedS = reply ? reply.atS - sentS : end ? 0 : Infinity;
    const accept_after = waitedS < PROMPT_S ? 0 : span(waitedS);
    const read = feedbacks.map(recordedFields).filter((fields) => Object.keys(fields).length > 0);
    const feedback = read.length > 0 ? (Object.assign({}, ...read.slice(-MAX_CHANGES)) as Message) : undefined;
    const script = { ...SCRIPT_DEFAULTS.actions, accept_after, feedback };
    if (reply?.accepted === false) return { ...script, reject: true };
    const duration = end ? span(end.atS - sentS - accept_after) : Infinity;
    if (cancelS === undefined) return { ...script, duration, outcome: end?.status ?? "succeeded", result };
    if (isRefused) return { ...script, duration, outcome: end?.status ?? "succeeded", result, cancel: "refuse" };
    if (end === undefined) return { ...script, duration, cancel: "ignore" };
    if (end.status === "succeeded") return { ...script, duration, result, cancel: "ignore" };
    return { ...script, duration: Infinity, cancel_after: span(end.atS - Math.max(cancelS, reply?.atS ?? 0)) };
  }

  function outcomeOf({
    reply,
    end,
    cancelS,
    isRefused,
  }: RecordedGoal): NonNullable<Expectation["outcomes"]>[string][number] {
    if (reply?.accepted === false) return "rejected";
    // Nav2 often aborts a goal that it was asked to cancel, and a scripted server never does.
    if (end) return end.status === "aborted" && cancelS !== undefined && !isRefused ? "canceled" : end.status;
    return reply === undefined ? "requested" : cancelS === undefined || isRefused ? "executing" : "canceling";
  }

  function callScripts(name: string, calls: readonly RecordedCall[]): NonNullable<Change["services"]>[string] {
    const scripts = calls.map(({ sentS, answer }) => {
      const waitedS = (answer?.atS ?? Infinity) - sentS;
      return { response: answer?.response ?? {}, delay: waitedS < PROMPT_S ? 0 : span(waitedS) };
    });
    if (calls.length <= MAX_TURNS) return scripts.length > 0 ? scripts : [SCRIPT_DEFAULTS.services];
    for (const [index, script] of scripts.entries()) {
      const between = ((calls[index - 1]?.sentS ?? 0) + (calls[index]?.sentS ?? 0)) / 2;
      if (index > 0 && !isSameData(script, scripts[index - 1])) later(between, { services: { [name]: [script] } });
    }
    return scripts.slice(0, 1);
  }

  /** Gives the script for the start. */
  function topicScripts(name: string, heard: readonly Heard[], countsEach: boolean): TopicScript | undefined {
    const gaps = heard.slice(1).map(({ atS }, index) => atS - (heard[index] as Heard).atS);
    const periodS = gaps.toSorted((a, b) => a - b)[gaps.length >> 1] ?? 0;
    const isRegular = gaps.filter((gap) => Math.abs(gap - periodS) <= periodS / 2).length >= 0.7 * gaps.length;
    const isStream = isRegular && heard.length >= (countsEach ? MAX_CHANGES : MIN_STREAM_LENGTH);
    const rate = isStream ? Number(Math.min(MAX_RATE_HZ, 1 / periodS).toPrecision(2)) : 0;
    const stride = rate === 0 ? 1 : Math.ceil(heard.length / MAX_CHANGES);
    if (stride > 1) notes.push(`Only one message in ${stride} on ${name} was looked at.`);
    let first: TopicScript | undefined;
    let current: TopicScript | undefined;
    for (const [index, { atS, message }] of heard.entries()) {
      const { stamp, ...header } = (message.header ?? {}) as { stamp?: Stamp };
      const stampS = Math.min(atS, (stamp && toSeconds(stamp)) || atS);
      const ageS = (rate === 0 ? Math.max(atS, startS) : atS) - stampS;
      const script = {
        message: message.header ? { ...message, header } : message,
        rate,
        age: ageS < PROMPT_S ? 0 : Number(ageS.toFixed(1)),
      };
      if (current === undefined || rate === 0 || (index % stride === 0 && !isSameData(script, current))) {
        if (atS <= startS) first = script;
        else later(atS, { topics: { [name]: script } });
        current = script;
      }
      if (rate === 0 || (heard[index + 1]?.atS ?? startS + endS) - atS < SILENT_PERIODS * periodS) continue;
      later(atS + periodS / 2, { topics: { [name]: null } });
      current = undefined;
    }
    return first;
  }

  const goals = [...run.goals.values()];
  const calls = [...run.calls.values()];
  const present = (kind: Endpoint["kind"], used: readonly { server: string }[]): string[] => [
    ...new Set([...opened(kind).filter((name) => run.servers.has(name)), ...used.map(({ server }) => server)]),
  ];
  const byName = <Value>(
    names: readonly string[],
    value: (fullName: string) => Value | undefined,
  ): Record<string, Value> =>
    Object.fromEntries(names.map((name) => [nameOf(name), value(name)]).filter(([, each]) => each !== undefined));
  const goalsOn = (name: string): RecordedGoal[] => goals.filter(({ server }) => server === name);
  const actionNames = present("actionClient", goals);
  const serviceNames = present("serviceClient", calls);
  const topicNames = [...new Set(opened("subscription"))].filter((name) => !/\/tf(_static)?$/.test(name));
  const countsEach = (topic: string): boolean =>
    run.tree?.needs.endpoints.some(
      (each) => each.kind === "subscription" && each.name === topic && each.delivery === "every",
    ) === true;
  for (const topic of topicNames) {
    // Leaves of several IDs may each keep a queue of one topic.
    const [longest] = run.queues
      .filter((queue) => queue.topic === topic)
      .toSorted((a, b) => b.messages.length - a.messages.length);
    for (const message of longest?.messages ?? [])
      later(startS, { topics: { [nameOf(topic)]: { message, rate: 0, age: 0 } } });
  }
  const world = {
    blackboard: run.blackboard,
    robot: run.robot ?? undefined,
    actions: byName(actionNames, (name) =>
      goalsOn(name).length > 0 ? goalsOn(name).map(goalScript) : [SCRIPT_DEFAULTS.actions],
    ),
    services: byName(serviceNames, (name) =>
      callScripts(
        nameOf(name),
        calls.filter(({ server }) => server === name),
      ),
    ),
    topics: byName(topicNames, (name) =>
      topicScripts(nameOf(name), fillUnread(run.topics.get(name) ?? []), countsEach(name)),
    ),
  };

  let pose = run.robot;
  for (const { at, actions = {}, ...change } of run.changes) {
    const [lost] = Object.keys(actions);
    if (lost === undefined && !("robot" in change && isSameData(change.robot, pose))) later(at, change);
    if ("robot" in change) pose = change.robot;
    if (lost === undefined || ![...actionNames, ...serviceNames].includes(lost)) continue;
    later(at, { [actionNames.includes(lost) ? "actions" : "services"]: { [nameOf(lost)]: null } });
    notes.push(
      `${lost} left the graph at ${rounded(at - startS)} s. The scenario kills it then, which the node notices later.`,
    );
  }

  const { outcome, reason } = run.ending ?? {};
  const isStopped = outcome === "stopped" && reason?.code !== "CANCELED";
  if (isStopped) later(startS + endS, { stop: true });
  if (isStopped && reason?.code !== "STOPPED")
    notes.push(`The run was ended by ${reason?.code}, and the scenario ends it with a stop.`);
  if (outcome === undefined) notes.push("The recording ends before the run does, so the scenario ends there too.");
  const isPaused = run.changes.findLast(({ pause, resume }) => pause || resume)?.pause;
  return withPlainLists(
    {
      ...world,
      timeline: timeline.sort((a, b) => a.at - b.at),
      run_for:
        outcome === undefined
          ? Math.max(tickS, rounded(endS))
          : endS > DEFAULT_RUN_S / 2
            ? Math.ceil(endS * 2)
            : undefined,
      expect: {
        state: outcome ?? (isPaused ? "paused" : "running"),
        reason: isStopped ? "STOPPED" : reason?.code,
        failures: run.witness.failures.map(({ name, code }) => `${name} ${code}`),
        outcomes: byName(actionNames, (name) => goalsOn(name).map(outcomeOf)),
      },
    },
    notes,
  );
}

function rounded(seconds: number): number {
  return Math.round(seconds * 1000) / 1000;
}

/** As YAML would give it back: typed arrays are lists, and what is undefined is not there. */
function withPlainLists<Value>(value: Value, notes: string[]): Value {
  if (typeof value !== "object" || value === null) return value;
  if (isList(value) && value.length > MAX_ITEMS) notes.push(`A list of over ${MAX_ITEMS} items is left empty.`);
  if (isList(value))
    return Array.from(value.length > MAX_ITEMS ? [] : value, (item) => withPlainLists(item, notes)) as Value;
  const fields = Object.entries(value as Message).filter(([, field]) => field !== undefined);
  return Object.fromEntries(fields.map(([key, field]) => [key, withPlainLists(field, notes)])) as Value;
}

/** A recording leaves out the bulky fields that nothing read. */
function recordedFields(message: Message): Message {
  return Object.fromEntries(Object.entries(message).filter(([, value]) => value !== undefined));
}

/** A scenario may look a tick sooner than the robot did, so each message takes what it lacks from the next that has it. */
function fillUnread(heard: readonly Heard[]): Heard[] {
  let next: Message = {};
  const filled = heard.toReversed().map(({ atS, message }) => {
    const lacking = Object.keys(message).map((key) => [key, next[key]]);
    next = recordedFields({ ...Object.fromEntries(lacking), ...recordedFields(message) });
    return { atS, message: next };
  });
  return filled.reverse();
}
