import { withContainers } from "../../engine/fields.js";
import type { YamlPath } from "../../nodes/declared/yaml-schema.js";
import { suggest } from "../../nodes/suggest.js";
import { descendants } from "../../render/drawn-node.js";
import type { Endpoint } from "../../ros/transport.js";
import type { Happened } from "./play-scenario.js";
import { type Scenario, type ScriptName, scriptNames } from "./read-scenarios.js";
import type { Rule } from "./rules.js";

/** A name in a scenario that the tree does not use. A misspelling must not pass as silence. */
export interface Stray {
  readonly path: YamlPath;
  readonly problem: string;
}

type Kinds = readonly Endpoint["kind"][];

const SCRIPT_KINDS = { actions: "actionClient", services: "serviceClient", topics: "subscription" } as const;
const TALLIED: Kinds = ["actionClient", "serviceClient", "publisher", "subscription"];

/** What the tree has opened, without the node's own topics. */
export function namesOf(kinds: Kinds, { endpoints }: Happened): string[] {
  const own = endpoints.filter(({ kind, name }) => kinds.includes(kind) && !name.startsWith("/bt_bridge/"));
  return [...new Set(own.map(({ name }) => name.slice(1)))];
}

/** What is wrong with the name of an action, a service or a topic, if the tree does not use it. */
export function strayName(name: string, kinds: Kinds, happened: Happened): string | undefined {
  const fullName = happened.world.resolve(name);
  if (happened.endpoints.some((endpoint) => kinds.includes(endpoint.kind) && endpoint.name === fullName))
    return undefined;
  return `the tree does not use this name; ${suggest(fullName.slice(1), namesOf(kinds, happened))}`;
}

/** The scripts that nothing uses. Those that are `shared`, at the top of a file, may be for another of its tests. */
export function strayScripts(scenario: Scenario, happened: Happened): Record<"own" | "shared", Stray[]> {
  const strays = (scripts: readonly ScriptName[]): Stray[] =>
    scripts.flatMap(({ key, name, path }) => {
      const problem = strayName(name, [SCRIPT_KINDS[key]], happened);
      return problem ? { path, problem: `${key} ${name}: ${problem}` } : [];
    });
  const isOwn = ({ key, name }: ScriptName): boolean =>
    scenario.ownScripts.some((own) => own.key === key && own.name === name);
  return { own: strays(scenario.ownScripts), shared: strays(scriptNames(scenario, []).filter((each) => !isOwn(each))) };
}

/** The keys that `anytime` writes, and that nothing else names, so that the change could never matter. */
export function strayAnytimeKeys({ anytime = [], rules, pathOf }: Scenario, { keys }: Happened): Stray[] {
  const read = [...keys, ...rules.flatMap((rule) => rule.keys)].flatMap((key) => withContainers(key.replace(/^@/, "")));
  return anytime.flatMap(({ blackboard = {} }, index) =>
    Object.keys(blackboard)
      .filter((key) => !read.includes(key.replace(/^@/, "")))
      .map((key) => ({
        path: [...pathOf("anytime"), index, "blackboard", key],
        problem: `nothing reads the key "${key}", and it has no first value; ${suggest(key, [...keys])}`,
      })),
  );
}

/** The names in rules that could never have a value, so that their rule could never fire. */
export function strayRuleNames(scenario: Scenario, happened: Happened): Stray[] {
  if (scenario.rules.length === 0) return [];
  const nodes = happened.witness.trees.flatMap(({ root }) => descendants(root));
  const nodeNames = [...new Set(nodes.flatMap(({ name, id }) => [name, id]))];
  const changes = [...(scenario.timeline ?? []), ...(scenario.anytime ?? [])];
  const keys = new Set([
    ...happened.keys,
    ...Object.keys(scenario.enums ?? {}),
    ...changes.flatMap(({ blackboard, run }) => Object.keys({ ...blackboard, ...run?.values })),
    ...nodes.flatMap(({ ports }) => ports.output_key?.replace(/^@/, "") ?? []),
  ]);

  function problemOf({ callee, name }: Rule["asks"][number]): string | undefined {
    if (callee !== "running") return strayName(name, callee === "live" ? ["actionClient"] : TALLIED, happened);
    if (nodeNames.includes(name) || nodes.some(({ path }) => path === name)) return undefined;
    return `the tree has no such node; ${suggest(name, nodeNames)}`;
  }

  return scenario.rules.flatMap(({ asks, keys: read, path }) => [
    ...asks.flatMap((ask) => {
      const problem = problemOf(ask);
      return problem ? { path, problem: `${ask.callee}('${ask.name}'): ${problem}` } : [];
    }),
    ...read.flatMap((key) => {
      const containers = withContainers(key.replace(/^@/, ""));
      const outermost = containers.at(-1) as string;
      if (containers.some((each) => keys.has(each))) return [];
      return { path, problem: `the root blackboard has no key "${outermost}"; ${suggest(outermost, [...keys])}` };
    }),
  ]);
}
