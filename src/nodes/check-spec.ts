import { reservedPort } from "./leaf-names.js";
import { suggest } from "./suggest.js";

/** What each key of a leaf's spec holds. A `?` marks one that may be left out. */
export type SpecRules = Readonly<Record<string, `${keyof typeof RULES}${"" | "?"}`>>;

const RULES = {
  text: ["a text", (value: unknown) => typeof value === "string"],
  flag: ["true or false", (value: unknown) => typeof value === "boolean"],
  function: ["a function", (value: unknown) => typeof value === "function"],
  seconds: ["a number of seconds", (value: unknown) => typeof value === "function" || (value as number) > 0],
  type: ['{ type: "package/kind/Name" }', (value: unknown) => typeof Object(value).type === "string"],
  ports: ["an object of zod schemas", (value: unknown) => typeof value === "object" && !Array.isArray(value)],
} as const;

const BASICS: SpecRules = { id: "text", description: "text?", inputs: "ports?", outputs: "ports?" };

export const NOT_ASYNC = "a leaf never awaits. To wait, yield from a generator function, once for each tick";

/** Throws if a spec is wrong. Plugins are plain JavaScript, where no compiler has looked at it. */
export function checkSpec(spec: object, ownRules: SpecRules): void {
  const given: Readonly<Record<string, unknown>> = Object(spec);
  const rules = { ...BASICS, ...ownRules };
  const refuse = (problem: string): never => {
    throw new TypeError(`the leaf ${typeof given.id === "string" ? given.id : "with no id"}: ${problem}`);
  };
  for (const key of Object.keys(given)) {
    if (!Object.hasOwn(rules, key)) refuse(`"${key}" is not a setting: ${suggest(key, Object.keys(rules))}`);
  }
  for (const [key, rule] of Object.entries(rules)) {
    const value = given[key];
    if (value === undefined && rule.endsWith("?")) continue;
    const [wanted, fits] = RULES[rule.replace("?", "") as keyof typeof RULES];
    if (!fits(value)) refuse(`"${key}" ${value === undefined ? "is missing. It must" : "must"} be ${wanted}`);
    if (isAsync(value)) refuse(`"${key}" is async, but ${NOT_ASYNC}`);
  }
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
