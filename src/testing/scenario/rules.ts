import { Blackboard } from "../../engine/blackboard.js";
import { indexKeys, withContainers } from "../../engine/fields.js";
import { analyseScript } from "../../engine/script/analyse.js";
import { compileScript, isTrue } from "../../engine/script/compile.js";
import { SCRIPT_FUNCTIONS, type ScriptFunctions } from "../../engine/script/functions.js";
import { type Expression, partsOf } from "../../engine/script/parse.js";
import { NoValueError, TickError } from "../../engine/tick-error.js";
import { rosName } from "../../nodes/declared/name-template.js";
import type { YamlFile } from "../../nodes/declared/yaml-file.js";
import type { YamlPath } from "../../nodes/declared/yaml-schema.js";
import { quoted } from "../../xml/diagnostic.js";

export const RULE_FUNCTIONS = ["running", "live", "last", "count"] as const;
export type RuleFunction = (typeof RULE_FUNCTIONS)[number];

/** One entry of `never`. */
export interface Rule {
  readonly name: string;
  readonly when: string;
  /** It is broken only once it has held for this long. */
  readonly forS: number;
  readonly path: YamlPath;
  /** The keys of the root blackboard that it reads. */
  readonly keys: readonly string[];
  /** The nodes, actions, services and topics that it asks about. */
  readonly asks: readonly { readonly callee: RuleFunction; readonly name: string }[];
}

export interface BrokenRule {
  readonly rule: Rule;
  /** On the graph's clock. */
  readonly atMs: number;
  /** What the rule saw, by how it asked. */
  readonly values: ReadonlyMap<string, unknown>;
  /** Set if it could not be worked out, as when it reads a field that is not there. */
  readonly mistake?: string;
}

/** What rules can see. Each function gives undefined for something that has no value yet. */
export type RuleView = Readonly<Record<RuleFunction | "key", (name: string) => unknown>>;

type GivenRule = string | { readonly name?: string | undefined; readonly when: string; readonly for: number };

/** Checks the rules that stand at `path`. Their mistakes go to the file. */
export function readRules(file: YamlFile, given: readonly GivenRule[], path: YamlPath): Rule[] {
  return given.flatMap((each, index) => {
    const { when, name = when.trim(), for: forS } = typeof each === "string" ? { when: each, for: 0 } : each;
    const own = typeof each === "string" ? [...path, index] : [...path, index, "when"];
    const refuse = (message: string, fix: string, offset = 0): [] => {
      file.error({ path: own, offset }, "script-syntax", message, fix);
      return [];
    };
    const analysis = analyseScript(
      when,
      withRuleFunctions(() => undefined),
    );
    if (!analysis.ok)
      return refuse(
        `in a rule: ${analysis.message}`,
        "write a condition, such as live('dock') && speed > 0",
        analysis.offset,
      );
    if (analysis.writes.size > 0) return refuse("a rule cannot assign", "compare with ==");
    if (analysis.statements.length > 1) {
      const fix = `write && for and, || for or, and ! for not. Besides a script's functions there are ${RULE_FUNCTIONS.join(", ")}`;
      return refuse(`this rule is ${analysis.statements.length} conditions in a row`, fix);
    }
    const calls = analysis.statements.flatMap(callsIn);
    const asks = calls.flatMap(({ name: callee, values: [value] }) =>
      value?.type === "literal" ? { callee: callee as RuleFunction, name: String(value.value) } : [],
    );
    if (asks.length < calls.length)
      return refuse("a rule's functions take a name", "put it in single quotes, as in live('dock')");
    const misnamed = asks.find(({ callee, name }) => callee !== "running" && !rosName.safeParse(name).success);
    if (misnamed)
      return refuse(`${quoted(misnamed.name)} is not a ROS name`, "write the name of the action, service or topic");
    const keys = [...analysis.reads].flatMap((key) => [key, ...indexKeys(key)]);
    return { name, when, forS, path: own, keys, asks };
  });
}

function callsIn(expression: Expression): (Expression & { type: "call" })[] {
  const inner = partsOf(expression).flatMap(callsIn);
  return expression.type === "call" && !SCRIPT_FUNCTIONS.has(expression.name) ? [expression, ...inner] : inner;
}

function withRuleFunctions(ask: (callee: RuleFunction, name: string) => unknown): ScriptFunctions {
  const own = RULE_FUNCTIONS.map(
    (callee) =>
      [
        callee,
        { minArguments: 1, maxArguments: 1, apply: ([name]: readonly unknown[]) => ask(callee, String(name)) },
      ] as const,
  );
  return new Map([...SCRIPT_FUNCTIONS, ...own]);
}

/** Follows one rule through a run. */
export class RuleWatch {
  /** Whether all that the rule reads has had a value at some step. */
  wasJudged = false;
  readonly #rule: Rule;
  readonly #view: RuleView;
  readonly #keys: readonly string[];
  readonly #scope = new Blackboard();
  readonly #script: () => unknown;
  #values = new Map<string, unknown>();
  #sinceMs: number | undefined;

  constructor(rule: Rule, view: RuleView, enums: Readonly<Record<string, number>>) {
    this.#rule = rule;
    this.#view = view;
    this.#keys = rule.keys.flatMap(withContainers);
    const functions = withRuleFunctions((callee, name) => this.#ask(callee, name));
    this.#script = compileScript(rule.when, this.#scope, new Map(Object.entries(enums)), functions);
  }

  /** When the rule will be broken unless something changes. */
  get dueMs(): number {
    return (this.#sinceMs ?? Infinity) + this.#rule.forS * 1000;
  }

  /** Call it after each step in which anything has changed, and at the end. */
  check(nowMs: number): BrokenRule | undefined {
    const rule = this.#rule;
    const { dueMs } = this;
    if (nowMs >= dueMs) return { rule, atMs: dueMs, values: this.#values };
    try {
      this.#sinceMs = this.#holds() ? (this.#sinceMs ?? nowMs) : undefined;
    } catch (error) {
      if (!(error instanceof TickError)) throw error;
      return { rule, atMs: nowMs, values: this.#values, mistake: error.message };
    }
    return this.#sinceMs !== undefined && rule.forS === 0 ? { rule, atMs: nowMs, values: this.#values } : undefined;
  }

  #holds(): boolean {
    // Both sides of && and || are always read, and an exception is slow.
    if (
      !this.#rule.when.includes("?") &&
      this.#rule.asks.some(({ callee, name }) => this.#view[callee](name) === undefined)
    )
      return false;
    this.#values = new Map();
    for (const key of this.#keys) this.#scope.set(key, this.#view.key(key.replace(/^@/, "")));
    try {
      const holds = isTrue(this.#script());
      this.wasJudged = true;
      if (!holds) return false;
    } catch (error) {
      if (error instanceof NoValueError) return false;
      throw error;
    }
    for (const key of this.#rule.keys) this.#values.set(key, this.#scope.entry(key).value);
    return true;
  }

  #ask(callee: RuleFunction, name: string): unknown {
    const value = this.#view[callee](name);
    if (value === undefined) throw new NoValueError();
    this.#values.set(`${callee}('${name}')`, value);
    return typeof value === "boolean" ? Number(value) : value;
  }
}
