import { QuoteType, Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import type { AttributeSpec, Source } from "../engine/tree-spec.js";
import { locate, quoted } from "./diagnostic.js";
import { MAX_DEPTH, MAX_FILE_BYTES, MAX_NODES, TOO_DEEP, TOO_MANY_NODES } from "./limits.js";
import type { Place, Report } from "./report.js";

export interface XmlElement extends Place {
  readonly name: string;
  attributes: readonly AttributeSpec[];
  children: readonly XmlElement[];
  /** Where the first text directly inside it starts, other than white space; -1 if there is none. */
  textOffset: number;
}

/** Leaves room for the elements that are not nodes: `<BehaviorTree>`, models and their ports. */
const MAX_ELEMENTS = 3 * MAX_NODES;
/** `<root>` and `<BehaviorTree>`. */
const LEVELS_ABOVE_A_TREE = 2;
const NOT_IN_A_NAME = /[^\p{L}\p{M}\p{N}\p{So}_.:\-\u00b7]|\ufffd/u;
const NONE: readonly never[] = [];
const SAVE_AS_UTF8 = "save the file as UTF-8";

/** The attribute of that name, if the element or node has it. */
export function attributeOf(
  owner: { readonly attributes: readonly AttributeSpec[] },
  name: string,
): AttributeSpec | undefined {
  for (const attribute of owner.attributes) if (attribute.name === name) return attribute;
  return undefined;
}

/**
 * Returns the top element, and stops the report if there is none or the nesting is broken.
 * As lenient as BehaviorTree.CPP's parser: raw `<` and `&` in values, dashes in comments, no space between attributes.
 */
export function parseXml(source: Source, report: Report): XmlElement {
  const { text } = source;
  const start = { source, offset: 0 };
  const mayBeTooLarge = text.length * 3 > MAX_FILE_BYTES;
  if (text.length > MAX_FILE_BYTES || (mayBeTooLarge && new TextEncoder().encode(text).length > MAX_FILE_BYTES)) {
    const message = `the file is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`;
    report.stop(start, "limit", message, "split it up with <include>");
  }
  if (text.includes("\0")) {
    report.stop(start, "encoding", "the file holds NUL bytes: it is UTF-16, or it is not text", SAVE_AS_UTF8);
  }
  const builder = new ElementBuilder(source, report);
  const tokenizer = new Tokenizer({ xmlMode: true }, builder);
  tokenizer.write(text);
  // Before `end`, which would report a comment that is never closed as though it were whole.
  return builder.finish();
}

/** Most elements have no children or no attributes, and share one empty list until they get one. */
function appended<T>(list: readonly T[], item: T): readonly T[] {
  if (list === NONE) return [item];
  (list as T[]).push(item);
  return list;
}

/** The tokenizer validates nothing, so this checks names, quotes, duplicates and nesting as it builds. */
class ElementBuilder implements TokenizerCallbacks {
  readonly #source: Source;
  readonly #report: Report;
  readonly #document: XmlElement;
  readonly #ancestors: XmlElement[] = [];
  /** Each distinct name is validated and stored once, and remembers the last element that had it as an attribute. */
  readonly #names = new Map<string, { readonly text: string; attributeOf: XmlElement | undefined }>();
  #current: XmlElement;
  #elementCount = 0;
  /** The end of the last whole tag, comment or text. */
  #consumed = 0;
  #nameStart = 0;
  #nameEnd = 0;
  #value = "";

  constructor(source: Source, report: Report) {
    this.#source = source;
    this.#report = report;
    this.#document = { name: "", attributes: NONE, children: NONE, source, offset: 0, textOffset: -1 };
    this.#current = this.#document;
  }

  finish(): XmlElement {
    const { text } = this.#source;
    const unfinished = text.indexOf("<", this.#consumed);
    if (unfinished >= 0 && text.startsWith("<!--", unfinished)) {
      this.#malformed(unfinished, "this comment is never closed", "end it with -->");
    }
    if (unfinished >= 0) this.#malformed(unfinished, "the file ends inside this tag", 'look for a missing " or >');
    if (this.#current !== this.#document) this.#neverClosed(this.#current, "");
    const [top, second] = this.#document.children;
    if (top === undefined) {
      const message = text.trim() === "" ? "the file is empty" : "the file holds no XML element";
      this.#malformed(0, message, 'a tree file starts with <root BTCPP_format="4">');
    }
    if (second !== undefined && top.name === "root") {
      this.#report.warn(second, "ignored", `<${second.name}> comes after </root> and is ignored`, "move it inside");
    }
    return top;
  }

  onopentagname(start: number, end: number): void {
    const { text: name } = this.#name(start, end);
    const element = { name, attributes: NONE, children: NONE, source: this.#source, offset: start - 1, textOffset: -1 };
    if (++this.#elementCount > MAX_ELEMENTS) this.#report.stop(element, "limit", `the file has ${TOO_MANY_NODES}`);
    if (this.#ancestors.length >= MAX_DEPTH + LEVELS_ABOVE_A_TREE) {
      this.#report.stop(element, "limit", `the tree has ${TOO_DEEP}`, "flatten it, or look for tags left open");
    }
    this.#current.children = appended(this.#current.children, element);
    this.#ancestors.push(this.#current);
    this.#current = element;
  }

  onattribname(start: number, end: number): void {
    this.#nameStart = start;
    this.#nameEnd = end;
    this.#value = "";
  }

  onattribdata(start: number, end: number): void {
    const data = this.#source.text.slice(start, end);
    this.#value += data.includes("\r") ? data.replace(/\r\n?/g, "\n") : data;
  }

  onattribentity(codePoint: number): void {
    this.#value += String.fromCodePoint(codePoint);
  }

  onattribend(quote: QuoteType): void {
    const source = this.#source;
    const nameOffset = this.#nameStart;
    const value = this.#value;
    if (quote === QuoteType.NoValue || quote === QuoteType.Unquoted) this.#badAttribute(quote);
    const name = this.#name(nameOffset, this.#nameEnd);
    const valueOffset = source.text.indexOf(quote === QuoteType.Double ? '"' : "'", this.#nameEnd) + 1;
    if (value.includes("\ufffd")) this.#notUtf8(valueOffset);
    if (name.attributeOf === this.#current) {
      const message = `the attribute ${quoted(name.text)} is given twice`;
      this.#report.error({ source, offset: nameOffset }, "malformed-xml", message, "remove one of them");
      return;
    }
    name.attributeOf = this.#current;
    this.#current.attributes = appended(this.#current.attributes, { name: name.text, value, nameOffset, valueOffset });
  }

  onopentagend(end: number): void {
    this.#consumed = end;
  }

  onselfclosingtag(end: number): void {
    this.#consumed = end;
    // A list that has grown has room to spare, which adds up in a large tree.
    if (this.#current.children.length > 1) this.#current.children = this.#current.children.slice();
    this.#current = this.#ancestors.pop() ?? this.#document;
  }

  onclosetag(start: number, end: number): void {
    const { text } = this.#source;
    const name = text.slice(start, end);
    if (name !== this.#current.name) this.#mismatched(name, text.lastIndexOf("<", start));
    // The tokenizer skips whatever lies between the name and the next ">", which may be a whole node.
    const close = text.indexOf(">", end);
    if (close < 0 || (close > end && text.slice(end, close).trim() !== "")) {
      this.#malformed(end, `</${name} lacks its ">"`, `write </${name}>`);
    }
    this.onselfclosingtag(close);
  }

  ontext(start: number, end: number): void {
    this.#consumed = end;
    const { text } = this.#source;
    // The tokenizer takes `< Node/>` for text, which would drop the node.
    if (text[start] === "<")
      this.#malformed(start, '"<" must be followed by a name', "remove the space, or write &lt;");
    if (this.#current.textOffset >= 0) return;
    for (let index = start; index < end; index++) {
      if (text.charCodeAt(index) <= 32) continue;
      this.#current.textOffset = index;
      return;
    }
  }

  ondeclaration(start: number, end: number): void {
    if (this.#current !== this.#document) {
      this.#malformed(this.#source.text.lastIndexOf("<", start), "this is not a comment", "write <!-- text -->");
    }
    this.#consumed = end;
  }

  oncomment(_start: number, end: number): void {
    this.#consumed = end;
  }

  oncdata(_start: number, end: number): void {
    this.#consumed = end;
  }

  onprocessinginstruction(_start: number, end: number): void {
    this.#consumed = end;
  }

  ontextentity(): void {}

  onend(): void {}

  #name(start: number, end: number): { readonly text: string; attributeOf: XmlElement | undefined } {
    const text = this.#source.text.slice(start, end);
    const known = this.#names.get(text);
    if (known !== undefined) return known;
    const bad = NOT_IN_A_NAME.exec(text);
    if (bad !== null) this.#badCharacter(start + bad.index, bad[0]);
    const name = { text, attributeOf: undefined };
    this.#names.set(text, name);
    return name;
  }

  #badCharacter(offset: number, character: string): never {
    if (character === "\ufffd") this.#notUtf8(offset);
    if (character === "<")
      this.#malformed(offset, "a new tag starts before this one has ended", "add > or /> before it");
    const codePoint = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
    const fix = /[\s\p{Cf}]/u.test(character) ? "replace it with an ordinary space" : "remove it";
    this.#malformed(offset, `${quoted(character)} (${codePoint}) cannot be part of a name`, fix);
  }

  #badAttribute(quote: QuoteType): never {
    const previous = this.#current.attributes.at(-1);
    if (previous !== undefined && /=\s*$/.test(previous.value.slice(-20))) {
      this.#malformed(
        previous.valueOffset - 1,
        `the value of ${quoted(previous.name)} lacks its closing quote`,
        "add it",
      );
    }
    const { text: name } = this.#name(this.#nameStart, this.#nameEnd);
    if (quote === QuoteType.NoValue) {
      const fix = `write ${name}="...", and ' or &quot; for a quote inside a value`;
      this.#malformed(this.#nameStart, `the attribute ${quoted(name)} has no value`, fix);
    }
    const problem = /^[“”„‘’]/.test(this.#value) ? "is in curly quotes" : "is not in quotes";
    const fix = `write ${name}=${quoted(this.#value.replace(/[“”„‘’"]|\/$/g, ""))}`;
    this.#malformed(this.#nameStart, `the value of ${quoted(name)} ${problem}`, fix);
  }

  #mismatched(name: string, offset: number): never {
    const open = this.#current;
    if (open === this.#document) this.#malformed(offset, `</${name}> closes nothing`, "remove it");
    if (this.#ancestors.some((ancestor) => ancestor.name === name)) {
      this.#neverClosed(open, ` before </${name}> on line ${locate(this.#source, offset).line}`);
    }
    const message = `</${name}> does not match <${open.name}> on line ${locate(this.#source, open.offset).line}`;
    this.#malformed(offset, message, `write </${open.name}>`);
  }

  #neverClosed({ name, offset }: XmlElement, where: string): never {
    this.#malformed(
      offset,
      `<${name}> is not closed${where}`,
      `add </${name}>, or end this tag with /> if it is empty`,
    );
  }

  #notUtf8(offset: number): never {
    const message = "this text is not valid UTF-8; the file may have been saved as Latin-1";
    this.#report.stop({ source: this.#source, offset }, "encoding", message, SAVE_AS_UTF8);
  }

  #malformed(offset: number, message: string, fix: string): never {
    this.#report.stop({ source: this.#source, offset }, "malformed-xml", message, fix);
  }
}
