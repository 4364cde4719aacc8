import { qosSettingsSchema } from "../ros/qos.js";
import { reservedPort } from "./leaf-names.js";
import { requirePlainData } from "./memory.js";
import { suggest } from "./suggest.js";

/** What each key of a leaf's spec holds. A `?` marks one that may be left out. */
export type SpecRules = Readonly<Record<string, `${keyof typeof RULES}${"" | "?"}`>>;

const QOS_SETTINGS = '{ reliability: "reliable" or "best_effort", durability: "volatile" or "transient_local", depth }';
const isQosSettings = (value: unknown): boolean => qosSettingsSchema.safeParse(value).success;

const RULES = {
  text: ["a text", (value: unknown) => typeof value === "string"],
  flag: ["true or false", (value: unknown) => typeof value === "boolean"],
  function: ["a function", (value: unknown) => typeof value === "function"],
  async: ["an async function", (value: unknown) => typeof value === "function"],
  seconds: ["a number of seconds", (value: unknown) => typeof value === "function" || (value as number) > 0],
  type: ['{ type: "package/kind/Name" }', (value: unknown) => typeof Object(value).type === "string"],
  ports: ["an object of zod schemas", (value: unknown) => typeof value === "object" && !Array.isArray(value)],
  data: ["an object of plain data", (value: unknown) => value?.constructor === Object],
  keys: ["a list of keys", (value: unknown) => Array.isArray(value) && value.every((key) => typeof key === "string")],
  qos: [
    `"reliable", "latched" or ${QOS_SETTINGS}`,
    (value: unknown) => ["reliable", "latched", "match"].includes(value as string) || isQosSettings(value),
  ],
  qosSettings: [QOS_SETTINGS, isQosSettings],
  kind: ['"action" or "condition"', (value: unknown) => value === "action" || value === "condition"],
  count: ["a whole number", (value: unknown) => Number.isInteger(value) && (value as number) >= 0],
  range: ["{ min, max }", (value: unknown) => Object(value).min >= 1 && Object(value).max >= Object(value).min],
} as const;

const BASICS: SpecRules = {
  id: "text",
  description: "text?",
  inputs: "ports?",
  outputs: "ports?",
  memory: "data?",
  impliedReads: "keys?",
  warning: "text?",
};

export const LEAF_RULES: SpecRules = { kind: "kind?", rerun: "flag?", repeatable: "flag?", readsTopic: "flag?" };

export const NOT_ASYNC =
  "a leaf never awaits. To wait, yield from a generator function, once for each tick, or use defineAsyncLeaf";

/** Throws if a spec is wrong. Plugins are plain JavaScript, where no compiler has looked at it. */
export function checkSpec(spec: object, ownRules: SpecRules, what = "leaf"): void {
  const given: Readonly<Record<string, unknown>> = Object(spec);
  const rules = { ...BASICS, ...ownRules };
  const refuse = (problem: string): never => {
    throw new TypeError(`the ${what} ${typeof given.id === "string" ? given.id : "with no id"}: ${problem}`);
  };
  for (const key of Object.keys(given)) {
    if (!Object.hasOwn(rules, key)) refuse(`"${key}" is not a setting: ${suggest(key, Object.keys(rules))}`);
  }
  for (const [key, rule] of Object.entries(rules)) {
    const value = given[key];
    // A leaf whose tree names its server or topic needs no name of its own.
    const isOptional = rule.endsWith("?") || (given.namePort !== undefined && (key === "server" || key === "topic"));
    if (value === undefined && isOptional) continue;
    const [wanted, fits] = RULES[rule.replace("?", "") as keyof typeof RULES];
    if (!fits(value)) refuse(`"${key}" ${value === undefined ? "is missing. It must" : "must"} be ${wanted}`);
    if (rule !== "async" && isAsync(value)) refuse(`"${key}" is async, but ${NOT_ASYNC}`);
  }
  if (given.memory) requirePlainData(given.memory);
  const ours = Object.keys(given.memory ?? {}).find((field) => field.startsWith("$"));
  if (ours) refuse(`its memory cannot have the field "${ours}": names that start with $ are reserved`);
  for (const [port, schema] of [given.inputs, given.outputs].flatMap((ports) => Object.entries(Object(ports)))) {
    const problem = reservedPort(port);
    if (problem) refuse(`a port cannot be named "${port}": ${problem}`);
    // By its shape, because a plugin may bring its own copy of zod.
    const { meta, def } = Object(schema);
    if (typeof meta !== "function" || !def) {
      refuse(`the port "${port}" must be a zod 4 schema, such as z.number() with z from "bt-bridge"`);
    }
  }
}

/** Throws unless a leaf's own function gave an object. */
export function requireObject(value: unknown, what: string): void {
  if (typeof value === "object" && value !== null) return;
  throw new TypeError(`${what} must be an object, not ${value}. An arrow function returns one as () => ({ ... })`);
}

export function isAsync(value: unknown): boolean {
  return /^\[object Async/.test(Object.prototype.toString.call(value));
}
