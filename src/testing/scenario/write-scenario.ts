import { Document, isCollection, visit } from "yaml";
import { isList } from "../../engine/fields.js";
import { isSameData } from "../../engine/values.js";
import { parametersSchema } from "../../runtime/parameters.js";
import { toJson } from "./match.js";
import { type Change, SCRIPT_DEFAULTS, type Scenario } from "./read-scenarios.js";

/** What a scenario file holds, with its paths as they are to be written. */
export type ScenarioText = Partial<Omit<Scenario, "rules" | "ownScripts" | "pathOf">> & {
  readonly leaves?: readonly string[];
  readonly plugins?: readonly string[];
};

const LINE_WIDTH = 120;
/** A map or a list that is shorter than this goes on one line. */
const FLOW_LENGTH = 100;
const PARAMETER_DEFAULTS: Readonly<Record<string, unknown>> = parametersSchema.parse({ tree: "unused" });

/** A scenario as YAML that a person would write: what is at its default is left out. */
export function writeScenario(scenario: ScenarioText, comment: readonly string[]): string {
  const { name, tree, leaves, plugins, parameters, enums, blackboard_files, timeline, run_for, never, expect } =
    scenario;
  const fields = {
    ...{
      name,
      tree,
      leaves,
      plugins,
      parameters: withoutDefaults(parameters ?? {}, PARAMETER_DEFAULTS),
      enums,
      blackboard_files,
    },
    ...writeWorld(scenario),
    timeline: timeline
      ?.toSorted((a, b) => a.at - b.at)
      .map(({ at, ...change }) => ({ at, ...change, ...writeWorld(change) })),
    run_for,
  };
  const given = Object.entries(fields).filter(
    ([, value]) => typeof value !== "object" || Object.keys(value ?? {}).length > 0,
  );
  const rules = never?.map((rule) => (typeof rule === "string" ? rule : withoutDefaults(rule, { for: 0 })));
  const document = new Document({ ...Object.fromEntries(given), never: rules, expect }, plain, {
    aliasDuplicateObjects: false,
  });
  document.commentBefore = comment
    .flatMap((line) => line.split(/\r\n?|\n/))
    .map((line) => ` ${line}`)
    .join("\n");
  visit(document, (key, node, path) => {
    if (isCollection(node) && path.length > 1 && key !== "key") node.flow = toJson(node.toJSON()).length < FLOW_LENGTH;
  });
  return document.toString({ lineWidth: LINE_WIDTH, blockQuote: "literal" });
}

/** The scripts of a change as they would be written, and its other keys of the world. */
export function writeWorld(change: Change): object {
  const { robot, blackboard } = change;
  const scripts = (key: keyof typeof SCRIPT_DEFAULTS): object | undefined =>
    change[key] &&
    Object.fromEntries(
      Object.entries<object | null>(change[key]).map(([name, given]) => [
        name,
        given === null ? "off" : inTurn([given].flat(), SCRIPT_DEFAULTS[key]),
      ]),
    );
  const tables = Object.keys(SCRIPT_DEFAULTS).map((key) => [key, scripts(key as keyof typeof SCRIPT_DEFAULTS)]);
  return { blackboard, robot: robot === null ? "off" : robot, ...Object.fromEntries(tables) };
}

/** The last script repeats by itself, and a list of one is that one. */
function inTurn(scripts: readonly object[], defaults: object): unknown {
  const short = scripts.map((script) => withoutDefaults(script, defaults));
  while (short.length > 1 && isSameData(short.at(-1), short.at(-2))) short.pop();
  return short.length === 1 ? short[0] : short;
}

function withoutDefaults(given: object, defaults: object): object {
  return Object.fromEntries(
    Object.entries(given).filter(([key, value]) => !isSameData(value, Reflect.get(defaults, key))),
  );
}

function plain(_: unknown, value: unknown): unknown {
  return isList(value) ? Array.from(value) : value;
}
