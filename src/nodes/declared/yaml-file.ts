import { type Document, isAlias, isMap, isNode, isScalar, isSeq, parseDocument, visit, type YAMLError } from "yaml";
import type { z } from "zod";
import { messageOf } from "../../engine/thrown.js";
import type { Source } from "../../engine/tree-spec.js";
import { type Diagnostic, diagnosticAt, type Finding } from "../../xml/diagnostic.js";
import { mistakesOf, type YamlPath, type YamlPlace } from "./yaml-schema.js";

/** Aliases inside aliases multiply, and count as often as they would be written out. */
const MAX_ALIAS_USES = 10_000;
const QUOTE_IT = 'check the indentation, and put quotes round a value that holds ": " or [ ], or starts with ! or {';
const RETYPE_SPACE = "there is a no-break space here, as in text from a web page: type a plain one";
/** What comes along when text is copied from elsewhere, each with its fix. */
const PASTED = [
  [/\u00a0/, RETYPE_SPACE],
  [/^```/, "remove the lines of ```, which are Markdown"],
  [/^\/\//, "start a comment with #"],
] as const;
const SYNTAX_FIXES: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "indent with spaces",
  DUPLICATE_KEY: "remove or rename one of the two",
  MULTIPLE_DOCS: "remove the line ---",
};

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
      const wrong = text.slice(pos[0], pos[1] + 1);
      const fix = PASTED.find(([sign]) => sign.test(wrong))?.[1] ?? SYNTAX_FIXES[code] ?? QUOTE_IT;
      this.#addSyntaxError(pos[0], said, fix);
    }
    visit(this.#document, {
      Pair: (_, { key }) => {
        // Such a line is valid YAML, in which the key belongs to the top of the file.
        if (fatal || !isScalar(key) || !key.range || text[key.range[0]] !== "\u00a0") return;
        this.#addSyntaxError(key.range[0], "this line is not indented with spaces", RETYPE_SPACE);
      },
      Scalar: (_, { tag, range }) => {
        // YAML takes the "!" of "! pressed" for a tag and drops it, which would turn a condition round.
        if (tag !== "!" || fatal) return;
        this.#addSyntaxError(
          text.lastIndexOf("!", (range?.[0] ?? 0) - 1),
          "YAML drops this !",
          "put quotes round the whole value",
        );
      },
    });
    try {
      this.data = fatal
        ? undefined
        : this.#document.toJS({ maxAliasCount: MAX_ALIAS_USES, reviver: (_, value) => narrowed(value) });
    } catch (error) {
      const message = messageOf(error);
      if (/alias count/.test(message)) {
        this.#addSyntaxError(0, `an *alias is used more than the limit of ${MAX_ALIAS_USES} times`, "split the file");
      } else {
        this.#addSyntaxError(0, message, "give each *alias an &anchor above it and outside it");
      }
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
    for (const { place, code, message, fix } of mistakesOf(error?.issues ?? [], path, this.name)) {
      this.error(place, code, message, fix);
    }
    return data;
  }

  /** A single value as it stands in the text, where `007` is not yet 7. */
  textAt(path: YamlPath): string | undefined {
    const { node } = this.#walk(path);
    const value = isAlias(node) ? node.resolve(this.#document) : node;
    return isScalar(value) ? value.source : undefined;
  }

  #addSyntaxError(offset: number, message: string, fix: string): void {
    this.#found.push(diagnosticAt(this.#source, offset, { severity: "error", code: "yaml-syntax", message, fix }));
  }

  /** Where the path leads nowhere there is no node, and the offset is that of the last key on it. */
  #walk(path: YamlPath): { readonly node?: unknown; readonly keyOffset: number } {
    let node: unknown = this.#document.contents;
    let keyOffset = 0;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(this.#document);
      const pair = isMap(node) ? node.items.findLast(({ key }) => String(key) === step) : undefined;
      node = isSeq(node) ? node.items[step as number] : pair?.value;
      const marker = pair?.key ?? node;
      if (!isNode(marker)) return { keyOffset };
      keyOffset = marker.range?.[0] ?? keyOffset;
    }
    return { node, keyOffset };
  }

  #offsetOf({ path, isKey, offset = 0 }: YamlPlace): number {
    const { node, keyOffset } = this.#walk(path);
    if (isKey || !isNode(node) || !node.range) return keyOffset;
    if (!isScalar(node) || offset === 0) return node.range[0];
    const textStart = this.#source.text.slice(node.range[0], node.range[1]).indexOf(String(node.value));
    return node.range[0] + (textStart < 0 ? 0 : textStart + offset);
  }
}

function narrowed(value: unknown): unknown {
  return typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
}
