import type { YamlFile } from "../../nodes/declared/yaml-file.js";
import type { YamlPath } from "../../nodes/declared/yaml-schema.js";
import { suggest } from "../../nodes/suggest.js";
import type { Endpoint } from "../../ros/transport.js";
import { toJsonValue } from "../../runtime/json-codec.js";
import { focus, matches, type Table } from "./match.js";
import type { Happened } from "./play-scenario.js";
import { type Expectation, type Scenario, scriptNames } from "./read-scenarios.js";

export interface ScenarioResult {
  readonly name: string;
  /** Null if the scenario expects nothing. */
  readonly ok: boolean | null;
  /** In the form of `expect`. */
  readonly actual: unknown;
  readonly notes: readonly string[];
}

const LOG_LINES = 25;
const SHOWN_LENGTH = 400;
const CRASHED = "The node shut down on an error. Check that each scripted message has the fields that it reads.";
/** The kind of endpoint that the names under each key stand for. */
const ENDPOINT_KINDS: Readonly<Record<string, Endpoint["kind"]>> = {
  outcomes: "actionClient",
  goals: "actionClient",
  cancels: "actionClient",
  calls: "serviceClient",
  published: "publisher",
};
const SCRIPT_KINDS = { actions: "actionClient", services: "serviceClient", topics: "subscription" } as const;

/** Compares what happened with what was expected. Each difference is a note, with its place in the file. */
export function judgeScenario(file: YamlFile, scenario: Scenario, happened: Happened): ScenarioResult {
  const { name, expect } = scenario;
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
    if (kind === undefined && key !== "blackboard") {
      compare([key], expected, actual[key]);
      continue;
    }
    for (const [each, wanted] of Object.entries(expected as Table)) {
      // "Nothing was sent" would hold of any misspelt name.
      compare([key, each], wanted, (actual[key] as Table)[each], kind && strayName(each, kind, happened));
    }
  }
  // "Nothing was sent" would also hold of a run that an exception cut short.
  if (expect && happened.status.state === "error" && expect.state === undefined && expect.reason === undefined) {
    note(scenario.pathOf("expect"), "the run ended in an error. If it should, expect state: error");
  }
  // Under a misspelt name a fault is never played, and the test would pass without it.
  for (const { key, name: each, path } of scenario.ownScripts) {
    const problem = strayName(each, SCRIPT_KINDS[key], happened);
    if (problem) note(path, `${key} ${each}: ${problem}`);
  }
  if (notes.length === 0) return { name, ok: expect ? true : null, actual: json, notes };

  for (const { key, name: each } of scriptNames(scenario, [])) {
    const isOwn = scenario.ownScripts.some((own) => own.key === key && own.name === each);
    const problem = isOwn ? undefined : strayName(each, SCRIPT_KINDS[key], happened);
    if (problem) notes.push(`${key} ${each}: ${problem}`);
  }
  const log = happened.log.length > LOG_LINES ? ["     ...", ...happened.log.slice(-LOG_LINES)] : happened.log;
  return { name, ok: false, actual: json, notes: [...notes, "The node's log:", ...log] };
}

function namesOf(kind: Endpoint["kind"], { endpoints }: Happened): string[] {
  const own = endpoints.filter((endpoint) => endpoint.kind === kind && !endpoint.name.startsWith("/bt_bridge/"));
  return [...new Set(own.map(({ name }) => name.slice(1)))];
}

function strayName(name: string, kind: Endpoint["kind"], happened: Happened): string | undefined {
  const fullName = happened.world.resolve(name);
  if (happened.endpoints.some((endpoint) => endpoint.kind === kind && endpoint.name === fullName)) return undefined;
  return `the tree does not use this name; ${suggest(fullName.slice(1), namesOf(kind, happened))}`;
}

/** An expectation that names all that there is, for a recording to start from. */
function everything(happened: Happened): Expectation {
  const each = <Value>(names: Iterable<string>, value: Value): Record<string, Value> =>
    Object.fromEntries(Array.from(names, (name) => [name, value]));
  const actions = namesOf("actionClient", happened);
  return {
    state: "running",
    reason: null,
    failures: [],
    seconds: 0,
    outcomes: each(actions, []),
    cancels: each(actions, 0),
    calls: each(namesOf("serviceClient", happened), 0),
    published: each(namesOf("publisher", happened), 0),
    blackboard: each(happened.values.keys(), null),
  };
}

/** What happened, under the keys and in the forms that the expectation uses. */
function observe(expect: Expectation, happened: Happened): Table {
  const { status, failures, seconds, world } = happened;
  const whole: Table = { state: status.state, reason: status.reason?.code ?? null, failures, seconds };
  function observeOne(key: string, name: string, expected: unknown): unknown {
    if (key === "blackboard") return happened.values.get(name) ?? null;
    const fullName = world.resolve(name);
    if (key === "outcomes") return world.servers.get(fullName)?.seen.map((goal) => goal.status) ?? [];
    if (key === "cancels") return happened.cancels.filter((server) => server === fullName).length;
    const sent = happened.sent.filter((each) => each.kind === ENDPOINT_KINDS[key] && each.name === fullName);
    return Array.isArray(expected) ? sent.map(({ message }) => message) : sent.length;
  }
  const observeAll = (key: string, names: Table): Table =>
    Object.fromEntries(Object.entries(names).map(([name, expected]) => [name, observeOne(key, name, expected)]));
  return Object.fromEntries(
    Object.entries(expect).map(([key, names]) => [key, key in whole ? whole[key] : observeAll(key, names as Table)]),
  );
}

function toJson(value: unknown): string {
  return JSON.stringify(value, (_, each) => toJsonValue(each));
}

function show(value: unknown): string {
  const text = toJson(value);
  return text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}...` : text;
}
