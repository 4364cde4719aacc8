import { z } from "zod";
import { rosName } from "../../nodes/declared/name-template.js";
import type { YamlFile } from "../../nodes/declared/yaml-file.js";
import { knownKeys, seconds, type YamlPath } from "../../nodes/declared/yaml-schema.js";
import { names, parametersSchema } from "../../runtime/parameters.js";
import { type Rule, readRules } from "./rules.js";
import { TRAFFIC_KINDS } from "./witness.js";

/** A day of virtual time takes about a minute. */
const MAX_RUN_S = 86_400;
const SCRIPT_KEYS = ["actions", "services", "topics"] as const;

const byName = <Value extends z.ZodType>(value: Value): z.ZodRecord<z.ZodString, Value> => z.record(rosName, value);
const fields = z.record(z.string(), z.unknown());
const moment = seconds.refine((value) => value !== Infinity, "write a number of seconds");
const count = z.int().min(0, "write a count from 0 up");

const goalScript = knownKeys({
  accept_after: seconds.default(0).describe("Seconds until the server answers the goal."),
  reject: z.boolean().default(false),
  duration: seconds.default(1).describe("Seconds from the accept to the end."),
  outcome: z.enum(["succeeded", "aborted", "canceled"]).default("succeeded"),
  result: fields.default({}),
  feedback: fields.optional().describe("Its fields. It goes ten times a second."),
  cancel: z.enum(["accept", "refuse", "ignore"]).default("accept"),
  cancel_after: seconds.default(0).describe("Seconds that the server takes to stop."),
});
const callScript = knownKeys({ response: fields.default({}), delay: seconds.default(0) });
const topicScript = knownKeys({
  message: fields.default({}),
  rate: z
    .number()
    .min(0)
    .max(1000, "write a rate from 0 to 1000")
    .default(10)
    .describe("Messages a second. With 0 it goes once."),
  age: moment.default(0).describe("How many seconds old its header's stamp is."),
});

/** One script for all, or one for each in turn. */
function inTurn<Script>(script: z.ZodType<Script>): z.ZodType<Script[]> {
  const fix = "write a map such as { duration: 2 } or { delay: 2 }, a list of them, or off";
  return z.union([script.transform((one) => [one]), z.array(script).min(1, fix)], fix);
}

function orOff<Value>(schema: z.ZodType<Value>): z.ZodType<Value | null> {
  // An empty value is refused: it could as well mean "with the defaults" as "absent".
  const fix = "write a map, which may be {}, or off";
  return z.union([schema, z.literal("off").transform(() => null)], fix);
}

/** The world around the tree. It is given for the start, and again wherever it changes. */
const world = {
  actions: byName(orOff(inTurn(goalScript)))
    .optional()
    .describe("For each action: a script, a list with one for each goal in turn, or off."),
  services: byName(orOff(inTurn(callScript)))
    .optional()
    .describe("For each service: a script, a list with one for each call in turn, or off."),
  topics: byName(orOff(topicScript)).optional().describe("For each topic: a script, or off."),
  robot: orOff(knownKeys({ x: z.number().default(0), y: z.number().default(0), yaw: z.number().default(0) }))
    .optional()
    .describe("The robot's pose, published on TF."),
  blackboard: fields.optional().describe("Values to write to the root blackboard."),
};

const range = knownKeys({ min: z.number().optional(), max: z.number().optional() });
const traffic = byName(z.union([count, range, z.array(fields)], "write a count, { min, max }, or a list of messages"));
const outcome = z.enum(["succeeded", "aborted", "canceled", "rejected", "lost", "requested", "executing", "canceling"]);

const event = z
  .string("write an event, such as goal navigate_to_pose")
  .trim()
  .regex(
    new RegExp(`^(${TRAFFIC_KINDS.join("|")}) +\\S+$`),
    `write ${TRAFFIC_KINDS.join(", ")}, and then a name: goal navigate_to_pose`,
  )
  .refine(
    (text) => rosName.safeParse(text.split(/ +/).at(-1)).success,
    "write a ROS name: letters, digits and underscores, joined by single slashes",
  );

const expectation = knownKeys({
  state: z.enum(["succeeded", "failed", "stopped", "error", "running", "waiting", "paused"]).optional(),
  reason: z.string().nullable().optional().describe("The code that the run ended with."),
  failures: z
    .array(z.string("write a node's name and its code, as in NavigateDirect PATH_BLOCKED"))
    .optional()
    .describe("Each failure in order, as a node's name and a code."),
  seconds: z
    .union([z.number(), range], "write a number, or { min, max }")
    .optional()
    .describe("From the first run's start to the last one's end."),
  outcomes: byName(z.array(outcome)).optional().describe("For each action, how each goal stands at the server."),
  order: z
    .array(event)
    .min(1, "write at least one event, or remove it")
    .optional()
    .describe("Events that must occur in this order, among others."),
  goals: traffic.optional().describe("For each action, how many goals the tree sent, or a list of them."),
  cancels: byName(z.union([count, range], "write a count, or { min, max }"))
    .optional()
    .describe("For each action, how many goals the node asked to cancel."),
  calls: traffic.optional().describe("For each service, how many requests the tree sent, or a list of them."),
  published: traffic.optional().describe("For each topic, how many messages the tree sent, or a list of them."),
  blackboard: fields.optional().describe("Values at the end. null is no value."),
}).refine((given) => Object.keys(given).length > 0, {
  error: "expect something, such as state: succeeded, or remove it",
  when: ({ issues }) => issues.length === 0,
});

const { main_tree, tree_format, tick_rate_hz, global_frame, robot_base_frame } = parametersSchema.shape;
const flag = z.literal(true).optional();
const run = knownKeys({
  id: z.union([z.string(), z.number()]).optional(),
  tree: z.string().optional(),
  values: fields.optional(),
});
const inputs = { stop: flag, pause: flag, resume: flag, restart: flag, run: run.optional(), ...world };
const change = knownKeys({ at: moment, ...inputs });
const anytime = knownKeys(inputs).refine(
  (given) => Object.keys(given).length > 0,
  "write a change, such as { stop: true }",
);
const rule = z.union(
  [z.string(), knownKeys({ name: z.string().optional(), when: z.string("write a condition"), for: moment.default(0) })],
  "write a condition, or { name, when, for }",
);

/** What `verify` lets go wrong. The first four are its default. */
export const FAULT_KINDS = [
  "abort",
  "reject",
  "no_answer",
  "silence",
  "late_accept",
  "refuse_cancel",
  "dead_server",
  "restart",
] as const;

const setup = {
  name: z.string().optional(),
  tree: z.string().optional().describe("A file, relative to this one; a shipped tree's name; or XML."),
  parameters: knownKeys({ main_tree, tree_format, tick_rate_hz, global_frame, robot_base_frame }).optional(),
  enums: z.record(z.string(), z.number()).optional().describe("Name: number, for scripts and Switch."),
  blackboard_files: names.optional().describe("Files of initial values, relative to this one."),
  ...world,
  timeline: z.array(change).optional().describe("Changes, each at its time in seconds."),
  run_for: z
    .number()
    .positive("write a time above 0")
    .max(MAX_RUN_S, `write at most ${MAX_RUN_S}`)
    .optional()
    .describe("Seconds after which the test ends if the tree has not."),
  expect: expectation.optional().describe("What must have happened."),
  never: z.array(rule).optional().describe("Rules: conditions that must not hold after any step."),
  anytime: z.array(anytime).optional().describe("For verify: changes that may each happen once, at any moment."),
  faults: z
    .array(z.enum(FAULT_KINDS), `write a list, chosen from ${FAULT_KINDS.join(", ")}`)
    .optional()
    .describe("For verify: what may go wrong."),
};
const test = knownKeys(setup);
/** A whole file. Editors show the descriptions. */
export const suite = knownKeys({
  ...setup,
  leaves: names.default([]).describe("Leaf files, relative to this one."),
  plugins: names.default([]).describe("Plugins, relative to this one."),
  tests: z
    .array(test)
    .min(1, "write at least one test, or remove it")
    .optional()
    .describe("What stands at the top of the file is the default for each."),
});

export type Change = Omit<z.output<typeof change>, "at">;
export type FaultKind = (typeof FAULT_KINDS)[number];
export type TimedChange = z.output<typeof change>;
export type GoalScript = z.output<typeof goalScript>;
export type TopicScript = z.output<typeof topicScript>;
export type Expectation = z.output<typeof expectation>;

/** A name that has a script, and where that is written. */
export interface ScriptName {
  readonly key: (typeof SCRIPT_KEYS)[number];
  readonly name: string;
  readonly path: YamlPath;
}

/** A tree, the world around it, and perhaps what must happen. */
export interface Scenario extends z.output<typeof test> {
  readonly name: string;
  /** A file, or XML. */
  readonly tree: string;
  /** `never`, once it has been checked. */
  readonly rules: readonly Rule[];
  /** The scripts that were written for this test alone. Those at the top of the file may be for another. */
  readonly ownScripts: readonly ScriptName[];
  /** Where a key of this scenario is written: in its own entry, or else at the top of the file. */
  pathOf(key: keyof typeof setup): YamlPath;
}

export interface Suite {
  readonly leaves: readonly string[];
  readonly plugins: readonly string[];
  readonly scenarios: readonly Scenario[];
}

/** Reads a file of scenarios. Its mistakes go to the file. What stands at its top is the default for each test. */
export function readScenarios(file: YamlFile): Suite | undefined {
  const data = file.data === undefined ? undefined : file.check(suite, file.data, []);
  if (data === undefined) return undefined;
  const { leaves, plugins, tests = [{}], ...shared } = data;
  const sharedRules = readRules(file, shared.never ?? [], ["never"]);
  const scenarios = tests.flatMap((own, index): Scenario[] => {
    const ownPath = data.tests ? ["tests", index] : [];
    const tree = own.tree ?? shared.tree;
    if (tree === undefined) {
      file.error({ path: ownPath }, "missing-key", '"tree" is missing', "add tree: with the path of an XML file");
      return [];
    }
    return [
      {
        ...shared,
        ...own,
        name: own.name ?? `${shared.name ?? file.name}${data.tests ? `, test ${index + 1}` : ""}`,
        tree,
        actions: { ...shared.actions, ...own.actions },
        services: { ...shared.services, ...own.services },
        topics: { ...shared.topics, ...own.topics },
        blackboard: { ...shared.blackboard, ...own.blackboard },
        enums: { ...shared.enums, ...own.enums },
        rules: own.never ? readRules(file, own.never, [...ownPath, "never"]) : sharedRules,
        ownScripts: scriptNames(data.tests ? own : shared, ownPath),
        pathOf: (key) => (own[key] === undefined ? [key] : [...ownPath, key]),
      },
    ];
  });
  return { leaves, plugins, scenarios };
}

/** The names in a test or a change, and in its own changes. */
export function scriptNames(
  given: Change & Partial<Record<"timeline" | "anytime", Change[] | undefined>>,
  path: YamlPath,
): ScriptName[] {
  return [
    ...SCRIPT_KEYS.flatMap((key) =>
      Object.keys(given[key] ?? {}).map((name) => ({ key, name, path: [...path, key, name] })),
    ),
    ...(["timeline", "anytime"] as const).flatMap((key) =>
      (given[key] ?? []).flatMap((each, index) => scriptNames(each, [...path, key, index])),
    ),
  ];
}

/** What a script does with each key that it leaves out. */
export const SCRIPT_DEFAULTS = {
  actions: goalScript.parse({}),
  services: callScript.parse({}),
  topics: topicScript.parse({}),
};
