import { type Document, isAlias, isMap, isNode, isScalar, isSeq, parseDocument, type YAMLError } from "yaml";
import { z } from "zod";
import type { Source } from "../../engine/tree-spec.js";
import { showValue } from "../../engine/values.js";
import { type Diagnostic, diagnosticAt, type Finding, quoted } from "../../xml/diagnostic.js";
import { didYouMean } from "../../xml/did-you-mean.js";

/** The keys and indexes that lead to a value. */
export type YamlPath = readonly PropertyKey[];

/** A value's place, or with `isKey` that of the key before it. `offset` counts from the start of a text. */
export interface YamlPlace {
  readonly path: YamlPath;
  readonly isKey?: boolean;
  readonly offset?: number;
}

const QUOTE_IT = 'check the indentation, and put quotes round a value that holds ": " or [ ], or starts with ! or {';
const RETYPE_SPACE = "there is a no-break space here, as in text from a web page: type a plain one";
const SYNTAX_FIXES: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "indent with spaces",
  DUPLICATE_KEY: "remove or rename one of the two",
  MULTIPLE_DOCS: "remove the line ---",
};
const EXPECTED: Readonly<Record<string, string>> = {
  object: "a map of keys to values",
  record: "a map of names to values",
  array: "a list",
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
};

/** A time in seconds, where `.inf` means no limit. */
export const seconds = z.custom<number>(
  (value) => typeof value === "number" && value >= 0,
  "write a number of seconds, with no unit or quotes, or .inf for no limit",
);

/** A map that answers an unknown key with the one that was probably meant. */
export function knownKeys<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const error = (issue: z.core.$ZodRawIssue): string | undefined =>
    issue.code === "unrecognized_keys" ? Object.keys(shape).join(", ") : undefined;
  return z.strictObject(shape, { error });
}

/** The likeliest of the names, or else all of them. */
export function suggest(name: string, names: readonly string[]): string {
  return didYouMean(name, names) ?? (names.length > 0 ? `choose from ${names.join(", ")}` : "there is none: remove it");
}

/** A YAML file that a user wrote. It collects the mistakes in it, each with its line and column. */
export class YamlFile {
  /** Undefined if the text is not YAML. Integers too large for a number are `bigint`. */
  readonly data: unknown;
  readonly #found: Diagnostic[] = [];
  readonly #source: Source;
  readonly #document: Document;

  constructor(source: Source) {
    this.#source = source;
    // YAML counts a lone carriage return as a line break, and the parser does not.
    const text = source.text.replace(/\r(?!\n)/g, "\n");
    this.#document = parseDocument(text, { merge: true, intAsBigInt: true, prettyErrors: false });
    const problems = [...this.#document.errors, ...this.#document.warnings];
    // After a slip in the syntax, the parser's other complaints are its echoes.
    const fatal = problems.find(({ code }) => code !== "DUPLICATE_KEY");
    for (const { code, message, pos } of fatal ? [fatal] : problems) {
      const said = code === "DUPLICATE_KEY" ? "this key is given twice" : message.replace(/; please use .*/, "");
      const hasOddSpace = text.slice(pos[0], pos[1] + 1).includes("\u00a0");
      this.#addSyntaxError(pos[0], said, hasOddSpace ? RETYPE_SPACE : (SYNTAX_FIXES[code] ?? QUOTE_IT));
    }
    try {
      this.data = fatal ? undefined : this.#document.toJS({ reviver: (_, value) => narrowed(value) });
    } catch (error) {
      this.#addSyntaxError(0, (error as Error).message, "give each *alias an &anchor above it and outside it");
    }
  }

  get name(): string {
    return this.#source.file;
  }

  /** In the order of the text. */
  get diagnostics(): Diagnostic[] {
    return this.#found.toSorted((a, b) => a.line - b.line || a.column - b.column);
  }

  locate(place: YamlPlace, finding: Finding): Diagnostic {
    return diagnosticAt(this.#source, this.#offsetOf(place), finding);
  }

  warn(place: YamlPlace, code: string, message: string, fix: string): void {
    this.#found.push(this.locate(place, { severity: "warning", code, message, fix }));
  }

  error(place: YamlPlace, code: string, message: string, fix: string): void {
    this.#found.push(this.locate(place, { severity: "error", code, message, fix }));
  }

  /** Checks the value that stands at `path`. Reports all that is wrong with it, and then gives undefined. */
  check<Value>(schema: z.ZodType<Value>, value: unknown, path: YamlPath): Value | undefined {
    const { data, error } = schema.safeParse(value, { reportInput: true });
    for (const issue of error?.issues ?? []) this.#report(issue, path);
    return data;
  }

  #report(issue: z.core.$ZodIssue, parent: YamlPath): void {
    const path = [...parent, ...issue.path];
    const what = quoted(String(path.findLast((step) => typeof step === "string") ?? this.name));
    if (issue.code === "unrecognized_keys") {
      for (const key of issue.keys) {
        const fix = suggest(key, issue.message.split(", "));
        this.error({ path: [...path, key], isKey: true }, "unknown-key", `unknown key ${quoted(key)}`, fix);
      }
      return;
    }
    if (issue.code === "invalid_key") {
      this.error({ path, isKey: true }, "bad-value", `${what} is not a name`, issue.issues[0]?.message ?? "");
      return;
    }
    // Of a union's branches, the one that has the value's own form is the one that the user meant.
    const meant = issue.code === "invalid_union" ? issue.errors.find((branch) => branch.every(isInside)) : undefined;
    for (const inner of meant ?? []) this.#report(inner, path);
    if (meant) return;
    if (issue.input === undefined) this.error({ path }, "missing-key", `${what} is missing`, fixOf(issue));
    else this.error({ path }, "bad-value", `${what} cannot be ${showYaml(issue.input)}`, fixOf(issue));
  }

  #addSyntaxError(offset: number, message: string, fix: string): void {
    this.#found.push(diagnosticAt(this.#source, offset, { severity: "error", code: "yaml-syntax", message, fix }));
  }

  /** Where the path leads nowhere, the place of the last key on it. */
  #offsetOf({ path, isKey, offset = 0 }: YamlPlace): number {
    let node: unknown = this.#document.contents;
    let keyOffset = 0;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(this.#document);
      const pair = isMap(node) ? node.items.findLast(({ key }) => String(key) === step) : undefined;
      node = isSeq(node) ? node.items[step as number] : pair?.value;
      const marker = pair?.key ?? node;
      if (!isNode(marker)) return keyOffset;
      keyOffset = marker.range?.[0] ?? keyOffset;
    }
    if (isKey || !isNode(node) || !node.range) return keyOffset;
    if (!isScalar(node) || offset === 0) return node.range[0];
    const textStart = this.#source.text.slice(node.range[0], node.range[1]).indexOf(String(node.value));
    return node.range[0] + (textStart < 0 ? 0 : textStart + offset);
  }
}

function narrowed(value: unknown): unknown {
  return typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

function isInside(issue: z.core.$ZodIssue): boolean {
  if (issue.code === "invalid_union" && issue.errors.some((branch) => branch.every(isInside))) return true;
  return issue.path.length > 0 || issue.code === "unrecognized_keys";
}

function showYaml(value: unknown): string {
  return value === null ? "empty" : showValue(value).replace("an object", "a map");
}

function fixOf(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_value") return suggest(String(issue.input), issue.values.map(String));
  const isGeneric = issue.code === "invalid_type" && issue.message.startsWith("Invalid input");
  return isGeneric ? `write ${EXPECTED[issue.expected] ?? issue.expected}` : issue.message;
}
