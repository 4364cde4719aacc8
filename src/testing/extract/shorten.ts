import { isSameData } from "../../engine/values.js";
import type { Happened } from "../scenario/play-scenario.js";
import type { Change, Scenario } from "../scenario/read-scenarios.js";

/** A shortened run may be this much earlier or later than the whole one. */
const TOLERANCE_MS = 250;
const MAX_TRIALS = 1500;
/** A list of messages has one value for each of its items' fields, so only its ends are tried without the rest. */
const LONG_LIST = 4;

type Path = readonly string[];

/** Where a scenario holds messages: the table, and the key of a script. */
const MESSAGES = [
  ["topics", "message"],
  ["services", "response"],
  ["actions", "feedback"],
  ["actions", "result"],
] as const;
/** They decide nothing in some trees, but are what a reader of an incident looks for. */
const ALWAYS_KEPT = new Set(["error_code", "error_msg", "message", "success"]);

/** Leaves out each field and each change without which the run stays the same, by trying it. */
export function shorten(whole: Scenario, play: (scenario: Scenario) => Happened): Scenario {
  const wanted = accountOf(play(whole));
  let scenario = whole;
  let trials = 0;

  function accept(edited: Scenario): boolean {
    if (++trials > MAX_TRIALS) return false;
    const { events, timesMs } = accountOf(play(edited));
    const isSame =
      isSameData(events, wanted.events) &&
      timesMs.every((ms, index) => Math.abs(ms - (wanted.timesMs[index] ?? 0)) <= TOLERANCE_MS);
    if (isSame) scenario = edited;
    return isSame;
  }

  function dropFields(table: (typeof MESSAGES)[number][0], name: string, path: Path): void {
    const values = worldsOf(scenario).flatMap((world) =>
      [world[table]?.[name] ?? []].flat().map((script) => path.reduce<unknown>((at, key) => Object(at)[key], script)),
    );
    const maps = values.filter(
      (value): value is object => typeof value === "object" && value !== null && !Array.isArray(value),
    );
    const edit = (change: (value: unknown) => unknown): Scenario =>
      inEachWorld(scenario, (world) => {
        const scripts = world[table]?.[name];
        if (!scripts) return world;
        const edited = Array.isArray(scripts)
          ? scripts.map((script) => editAt(script, path, change))
          : editAt(scripts, path, change);
        return { ...world, [table]: { ...world[table], [name]: edited } };
      });
    const isKept = (value: unknown): boolean =>
      ALWAYS_KEPT.has(path.at(-1) ?? "") && path.length === 2 && table !== "topics" && value !== 0 && value !== "";
    const holdsKept = path.length === 1 && table !== "topics" && path[0] !== "feedback";
    if (values.every((value) => value === undefined)) return;
    const without = (value: unknown): unknown =>
      isKept(value) ? value : path.length === 1 && path[0] !== "feedback" ? {} : undefined;
    if (!holdsKept && accept(edit(without))) return;
    if (values.some((value) => Array.isArray(value) && value.length > LONG_LIST)) {
      accept(edit((value) => (Array.isArray(value) && value.length > LONG_LIST ? [value[0], value.at(-1)] : value)));
    }
    for (const key of new Set(maps.flatMap(Object.keys))) dropFields(table, name, [...path, key]);
  }

  for (const [table, key] of MESSAGES) {
    for (const name of new Set(worldsOf(scenario).flatMap((world) => Object.keys(world[table] ?? {}))))
      dropFields(table, name, [key]);
  }
  // Halves first, so that a thousand changes of which three matter take some dozens of trials.
  for (let size = scenario.timeline?.length ?? 0; size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let start = 0; start < (scenario.timeline?.length ?? 0); ) {
      if (!accept({ ...scenario, timeline: scenario.timeline?.toSpliced(start, size) })) start += size;
    }
  }
  return scenario;
}

/** All that an extracted test expects, and the goals and their times besides. */
function accountOf({ status, witness, seconds, hasCrashed }: Happened): { events: unknown[]; timesMs: number[] } {
  const goals = witness.traffic.filter(({ kind }) => kind !== "call" && kind !== "publish");
  return {
    events: [
      [status.state, status.reason?.code, hasCrashed],
      goals.map(({ kind, name, outcome }) => [kind, name, outcome]),
      witness.failures.map(({ node, code }) => [node, code]),
      [...new Set(witness.traffic.map(({ kind, name }) => kind + name))],
    ],
    timesMs: [seconds * 1000, ...[...goals, ...witness.failures].map(({ atMs }) => atMs - (witness.startMs ?? 0))],
  };
}

function worldsOf(scenario: Scenario): Change[] {
  return [scenario, ...(scenario.timeline ?? [])];
}

function inEachWorld(scenario: Scenario, edit: <World extends Change>(world: World) => World): Scenario {
  return { ...edit(scenario), timeline: scenario.timeline?.map(edit) };
}

/** A copy with the value at a path changed. Undefined takes the field away. */
function editAt(value: unknown, [key, ...rest]: Path, change: (value: unknown) => unknown): unknown {
  if (key === undefined) return change(value);
  if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return value;
  const { [key]: field, ...others } = value as Record<string, unknown>;
  const edited = editAt(field, rest, change);
  return edited === undefined ? others : { ...value, [key]: edited };
}
