import { descendants } from "../../render/drawn-node.js";
import type { NodeOutline } from "../../runtime/events.js";
import { DEFAULT_RUN_S, type Happened } from "../scenario/play-scenario.js";
import type { Scenario } from "../scenario/read-scenarios.js";
import { explainBroken, tellRun } from "../scenario/story.js";
import type { Violation } from "./explore.js";
import { DEFAULT_FAULTS, withFaults } from "./faults.js";
import type { SearchResult } from "./search.js";

const NODES_NAMED = 12;

/** What `verify` found for one scenario. `--json` prints it. */
export interface Verdict {
  readonly name: string;
  readonly result: "passed" | "broken" | "unfinished";
  readonly runs: number;
  /** The number of faults at which the search ended, and the share of those runs that it tried. */
  readonly faults: number;
  readonly share: number;
  readonly bounds: { readonly seconds: number; readonly kinds: readonly string[]; readonly anytime: number };
  /** The paths of the nodes that no run ticked, without those below them. */
  readonly unreached: readonly string[];
  /** The rules that could not fire, because something that they read had no value in any run. */
  readonly unjudged: readonly string[];
  readonly broken: readonly {
    readonly rule: string;
    readonly seconds: number;
    readonly faults: readonly string[];
    readonly story: readonly string[];
  }[];
}

/** `play` runs a scenario as `test` does, so that each story is of the test that would be written. */
export function judgeSearch(scenario: Scenario, found: SearchResult, play: (scenario: Scenario) => Happened): Verdict {
  const { runs, faults, share, violations, isComplete, reached } = found;
  const unreached = play(scenario).witness.trees.flatMap(({ treeId, root }) => {
    const isReached = (node: NodeOutline): boolean =>
      descendants(node).some(({ uid }) => reached.has(`${treeId} ${uid}`));
    const below = (node: NodeOutline): string[] => (isReached(node) ? node.children.flatMap(below) : [node.path]);
    return below(root);
  });
  return {
    name: scenario.name,
    result: violations.length > 0 ? "broken" : isComplete ? "passed" : "unfinished",
    runs,
    faults,
    share,
    bounds: {
      seconds: scenario.run_for ?? DEFAULT_RUN_S,
      kinds: scenario.faults ?? DEFAULT_FAULTS,
      anytime: scenario.anytime?.length ?? 0,
    },
    unreached: [...new Set(unreached)],
    unjudged: scenario.rules.filter((_, index) => !reached.has(index)).map(({ name }) => name),
    broken: violations.map((violation) =>
      tellViolation(scenario, violation, play(withFaults(scenario, violation.faults))),
    ),
  };
}

function tellViolation(
  scenario: Scenario,
  { rule, atMs, faults }: Violation,
  run: Happened,
): Verdict["broken"][number] {
  const { broken, witness, status, originMs, tickPeriodMs } = run;
  const name = scenario.rules[rule]?.name;
  const { node = "", message = "the node shut down" } = witness.thrown?.reason ?? status.reason ?? {};
  const text =
    name === undefined
      ? `an exception${node && ` in ${node}`}: ${message}`
      : `the rule is broken. ${broken ? (broken.mistake ?? explainBroken(broken)) : ""}`;
  const marked = faults.map((fault) => ({
    atMs: originMs + fault.tick * tickPeriodMs + ("patch" in fault ? 0.5 : 0),
    text: fault.text,
    mark: "!",
  }));
  return {
    rule: name === undefined ? "an exception" : name,
    seconds: Math.round(atMs) / 1000,
    faults: faults.map((fault) => fault.text),
    story: tellRun(witness, marked, { atMs: (witness.startMs ?? 0) + atMs, text, mark: "x" }),
  };
}

/** The lines under a verdict's heading. */
export function tellVerdict(verdict: Verdict): string[] {
  const { result, runs, faults, share, bounds, unreached, unjudged, broken } = verdict;
  const tried = `${counted(runs, "run")} tried`;
  if (result === "broken") {
    return broken.flatMap(({ rule, story }) => [
      `Never ${rule}. It happens with ${counted(faults, "fault")} (${tried}):`,
      ...story,
    ]);
  }
  if (result === "unfinished") {
    const done = faults === 0 ? "" : `Nothing broke with ${upTo(faults - 1)}. `;
    return [
      `The time ran out at ${Math.floor(share * 100)}% of the search with ${counted(faults, "fault")}, ${tried}. ${done}This is not a pass.`,
      "Raise --budget, or lower --faults or run_for, or name fewer faults.",
    ];
  }
  const kinds = [...bounds.kinds, ...(bounds.anytime > 0 ? [counted(bounds.anytime, "anytime change")] : [])];
  const more = unreached.length > NODES_NAMED ? [`  and ${unreached.length - NODES_NAMED} more`] : [];
  return [
    `${tried}, of at most ${bounds.seconds} s, with ${upTo(faults)}${faults === 0 ? "" : ` of: ${kinds.join(", ") || "none"}`}.`,
    unreached.length === 0 ? "Every node was reached." : "Never reached:",
    ...unreached.slice(0, NODES_NAMED).map((path) => `  ${path}`),
    ...more,
    ...unjudged.map((rule) => `The rule "${rule}" proves nothing: something that it reads had no value in any run.`),
  ];
}

function upTo(faults: number): string {
  return faults === 0 ? "no faults" : `up to ${counted(faults, "fault")}`;
}

function counted(count: number, noun: string): string {
  return `${count === 0 ? "no" : count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
