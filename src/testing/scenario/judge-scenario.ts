import type { YamlFile } from "../../nodes/declared/yaml-file.js";
import type { YamlPath } from "../../nodes/declared/yaml-schema.js";
import type { Endpoint } from "../../ros/transport.js";
import { focus, matches, show, type Table, toJson } from "./match.js";
import type { Happened } from "./play-scenario.js";
import type { Expectation, Scenario } from "./read-scenarios.js";
import { describeBroken, showTraffic } from "./story.js";
import { namesOf, strayName, strayRuleNames, strayScripts } from "./stray-names.js";
import type { Traffic, TreeActivity } from "./witness.js";

export interface ScenarioResult {
  readonly name: string;
  /** Null if the scenario expects nothing. */
  readonly ok: boolean | null;
  /** In the form of `expect`. */
  readonly actual: unknown;
  readonly notes: readonly string[];
  /** For coverage. */
  readonly trees?: readonly TreeActivity[];
}

const LOG_LINES = 25;
const CRASHED = "The node shut down on an error. Check that each scripted message has the fields that it reads.";
/** The kind of endpoint that the names under each key stand for. */
const ENDPOINT_KINDS: Readonly<Record<string, Endpoint["kind"]>> = {
  outcomes: "actionClient",
  goals: "actionClient",
  cancels: "actionClient",
  calls: "serviceClient",
  published: "publisher",
};
const TRAFFIC_OF: Readonly<Record<string, Traffic["kind"]>> = {
  goals: "goal",
  cancels: "cancel",
  calls: "call",
  published: "publish",
};
const ORDER_KINDS: Readonly<Record<string, Endpoint["kind"]>> = { call: "serviceClient", publish: "publisher" };

/** Compares what happened with what was expected. Each difference is a note, with its place in the file. */
export function judgeScenario(file: YamlFile, scenario: Scenario, happened: Happened): ScenarioResult {
  const { name, expect } = scenario;
  const isTest = expect !== undefined || scenario.never !== undefined;
  const { trees } = happened.witness;
  const actual = observe(expect ?? everything(happened), happened);
  const json = JSON.parse(toJson(actual));

  const notes: string[] = happened.hasCrashed ? [CRASHED] : [];
  function note(path: YamlPath, text: string): void {
    const { line } = file.locate({ path, isKey: true }, { severity: "error", code: "", message: "" });
    notes.push(`${file.name}:${line}: ${text}`);
  }
  function compare(keys: readonly string[], expected: unknown, got: unknown, problem?: string): void {
    if (problem === undefined && matches(expected, got)) return;
    const difference = problem ?? `\n  expected ${show(expected)}\n  got      ${show(focus(expected, got))}`;
    note([...scenario.pathOf("expect"), ...keys], `${keys.join(" ")}${problem ? ": " : ""}${difference}`);
  }
  for (const [key, expected] of Object.entries(expect ?? {})) {
    const kind = ENDPOINT_KINDS[key];
    if (key === "order") continue;
    if (kind === undefined && key !== "blackboard") {
      compare([key], expected, actual[key]);
      continue;
    }
    for (const [each, wanted] of Object.entries(expected as Table)) {
      // "Nothing was sent" would hold of any misspelt name.
      compare([key, each], wanted, (actual[key] as Table)[each], kind && strayName(each, [kind], happened));
    }
  }
  const disorder = findDisorder(expect?.order ?? [], happened);
  if (disorder) note([...scenario.pathOf("expect"), "order", disorder.index], `order: ${disorder.problem}`);
  if (happened.broken) note(happened.broken.rule.path, describeBroken(happened.broken, happened.witness));
  // "Nothing was sent" would also hold of a run that an exception cut short.
  const { thrown, ending } = happened.witness;
  if (isTest && thrown) {
    const path = scenario.pathOf(expect ? "expect" : "never");
    const isLast = thrown === ending && happened.status.state === "error";
    if (!isLast) note(path, `an earlier run ended in an error: ${thrown.reason?.node}: ${thrown.reason?.message}`);
    else if (!expectsError(scenario)) note(path, "the run ended in an error. If it should, expect state: error");
  }
  // Under a misspelt name a fault is never played, and the test would pass without it.
  const strays = strayScripts(scenario, happened);
  for (const { path, problem } of [...strays.own, ...strayRuleNames(scenario, happened)]) note(path, problem);
  for (const index of unplayedInterruptions(scenario, happened)) {
    note(
      [...scenario.pathOf("timeline"), index],
      `the test was over at ${happened.seconds} s, before this change. Give it an earlier time`,
    );
  }
  if (notes.length === 0) return { name, ok: isTest || null, actual: json, notes, trees };

  notes.push(...strays.shared.map(({ problem }) => problem));
  const log = happened.log.length > LOG_LINES ? ["     ...", ...happened.log.slice(-LOG_LINES)] : happened.log;
  return { name, ok: false, actual: json, notes: [...notes, "The node's log:", ...log], trees };
}

/**
 * A pause or a restart that never came, so that the test would pass without it. A timeline at the top of a file may be
 * for another test, and one that `verify` wrote, which has no `expect`, must pass however soon the mended tree ends.
 */
function unplayedInterruptions({ timeline = [], expect, pathOf }: Scenario, { played }: Happened): number[] {
  if (expect === undefined || pathOf("timeline").length < pathOf("expect").length) return [];
  return timeline.flatMap(({ pause, restart }, index) => ((pause || restart) && !played.has(index) ? index : []));
}

/** Whether the scenario says how its run ends, so that an exception is compared like any other ending. */
function expectsError({ expect }: Scenario): boolean {
  return expect?.state !== undefined || expect?.reason !== undefined;
}

/** The first of the events that did not occur after those before it. */
function findDisorder(order: readonly string[], happened: Happened): { index: number; problem: string } | undefined {
  const traffic = inTreeOrder(happened);
  let next = 0;
  for (const [index, event] of order.entries()) {
    const [kind = "", name = ""] = event.split(/ +/);
    const stray = strayName(name, [ORDER_KINDS[kind] ?? "actionClient"], happened);
    if (stray) return { index, problem: `${event}: ${stray}` };
    const fullName = happened.world.resolve(name);
    next = traffic.findIndex((each, place) => place >= next && each.kind === kind && each.name === fullName) + 1;
    if (next > 0) continue;
    const wanted = index === 0 ? `there was no "${event}"` : `there was no "${event}" after "${order[index - 1]}"`;
    return { index, problem: `${wanted}\n  got      ${show(orderOf(happened))}` };
  }
  return undefined;
}

/** Of one tick's traffic the goals leave first, though a Sequence reaches them after its messages. */
function inTreeOrder({ witness }: Happened): Traffic[] {
  const rank = ({ kind }: Traffic): number => Number(kind === "goal");
  return witness.traffic.toSorted((a, b) => a.atMs - b.atMs || rank(a) - rank(b));
}

/** The events of a run, with those that repeat in a row told once. */
function orderOf(happened: Happened): string[] {
  return inTreeOrder(happened)
    .map(showTraffic)
    .filter((event, index, all) => event !== all[index - 1]);
}

/** An expectation that names all that there is, for a recording to start from. */
function everything(happened: Happened): Expectation {
  const each = <Value>(names: Iterable<string>, value: Value): Record<string, Value> =>
    Object.fromEntries(Array.from(names, (name) => [name, value]));
  const actions = namesOf(["actionClient"], happened);
  return {
    state: "running",
    reason: null,
    failures: [],
    seconds: 0,
    outcomes: each(actions, []),
    cancels: each(actions, 0),
    calls: each(namesOf(["serviceClient"], happened), 0),
    published: each(namesOf(["publisher"], happened), 0),
    blackboard: each(happened.values.keys(), null),
  };
}

/** What happened, under the keys and in the forms that the expectation uses. */
function observe(expect: Expectation, happened: Happened): Table {
  const { status, witness, seconds, world } = happened;
  const failures = witness.failures.map(({ name, code }) => `${name} ${code}`);
  const whole: Table = {
    state: status.state,
    reason: status.reason?.code ?? null,
    failures,
    seconds,
    order: orderOf(happened),
  };
  function observeOne(key: string, name: string, expected: unknown): unknown {
    if (key === "blackboard") return happened.values.get(name) ?? null;
    const fullName = world.resolve(name);
    if (key === "outcomes") return world.servers.get(fullName)?.seen.map((goal) => goal.status) ?? [];
    const sent = witness.traffic.filter((each) => each.kind === TRAFFIC_OF[key] && each.name === fullName);
    return Array.isArray(expected) ? sent.map(({ message }) => message) : sent.length;
  }
  const observeAll = (key: string, names: Table): Table =>
    Object.fromEntries(Object.entries(names).map(([name, expected]) => [name, observeOne(key, name, expected)]));
  return Object.fromEntries(
    Object.entries(expect).map(([key, names]) => [key, key in whole ? whole[key] : observeAll(key, names as Table)]),
  );
}
