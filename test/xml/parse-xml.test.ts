import { describe, expect, it } from "vitest";
import { codes, documentOf, load, said } from "../check/support.js";

const attribute = (xml: string) => load(xml).spec?.trees.get("Main")?.root.attributes[0]?.value;

describe("a file as people save it", () => {
  const clean = documentOf('<Script code="a := 1;\nb := \'größe 速度\'" name="x"/>');

  it.each([
    { form: "a byte order mark", xml: `\ufeff${clean}` },
    { form: "CRLF", xml: clean.replaceAll("\n", "\r\n") },
    { form: "CR alone", xml: clean.replaceAll("\n", "\r") },
    { form: "a blank line before the declaration", xml: `\n<?xml version="1.0" encoding="UTF-8"?>${clean}` },
    { form: "a doctype", xml: `<!DOCTYPE root>${clean}` },
    { form: "a comment made of dashes", xml: `<!------- <old/> ------->${clean}<!---->` },
    { form: "no space between attributes", xml: clean.replace('" name', '"name') },
    { form: "spaces round the equals sign", xml: clean.replace("code=", "code\t=  ") },
    { form: "a space in a closing tag", xml: clean.replace("</root>", "</root >") },
  ])("reads the same with $form", ({ xml }) => {
    expect(codes(xml)).toEqual([]);
    expect(attribute(xml)).toBe("a := 1;\nb := 'größe 速度'");
  });

  it.each([
    ["a && b < c", "a && b < c"],
    ["a &amp;&amp; b &lt; c", "a && b < c"],
    ["a&b&c;&", "a&b&c;&"],
    ["&#10;&#x1F916;&quot;&apos;", "\n🤖\"'"],
    ["&amp;lt; &nbsp;", "&lt; &nbsp;"],
  ])("reads the value %s", (written, value) => {
    expect(attribute(documentOf(`<Read x="${written}"/>`))).toBe(value);
  });

  it.each(["utf16le", "latin1"] as const)("refuses %s that was decoded as UTF-8", (encoding) => {
    const xml = Buffer.from(documentOf('<A name="größe"/>'), encoding).toString("utf8");
    expect(codes(xml)).toEqual(["error encoding"]);
    expect(said(xml)).toContain("save the file as UTF-8");
  });

  it.each(["\n", "\r\n", "\r"])("counts lines that end in %j", (ending) => {
    expect(said(`\ufeff${documentOf("\n  <Nope/>").replaceAll("\n", ending)}`)).toMatch(/^3:3 /);
  });
});

describe("broken XML", () => {
  it.each([
    ["<Sequence><A></Sequence>", "2:11 <A> is not closed before </Sequence> on line 2"],
    ["<Sequence><A/></Sequense>", "2:15 </Sequense> does not match <Sequence> on line 2"],
    ["<Sequence><A/></Sequence <A/>", '2:25 </Sequence lacks its ">"'],
    ["<Sequence><A <A/></Sequence>", "2:14 a new tag starts before this one has ended"],
    ["<Drive speed=1/>", '2:8 the value of "speed" is not in quotes | write speed="1"'],
    ["<Drive speed=“1”/>", '2:8 the value of "speed" is in curly quotes | write speed="1"'],
    ["<Drive speed/>", '2:8 the attribute "speed" has no value'],
    ['<Drive speed="1 name="fast"/>', '2:14 the value of "speed" lacks its closing quote'],
    ['<Drive speed="1" speed="2"/>', '2:18 the attribute "speed" is given twice'],
    ['<Drive\u00a0speed="1"/>', '2:7 "\u00a0" (U+00A0) cannot be part of a name | replace it with an ordinary space'],
    ['<Drive speed="1/>', "2:1 the file ends inside this tag"],
    ["<Sequence><A/>< A/></Sequence>", '2:15 "<" must be followed by a name'],
    ["<A/><!-- note", "2:5 this comment is never closed"],
    ["<A/><!- note ->", "2:5 this is not a comment"],
  ])("refuses %s", (body, message) => {
    expect(codes(documentOf(body))).toEqual(["error malformed-xml"]);
    expect(said(documentOf(body))).toContain(message);
  });

  it.each([
    ["", "the file is empty"],
    ["tree: []", "holds no XML element"],
    ["<root>", "<root> is not closed"],
    [`${documentOf("<A/>")}</root>`, "</root> closes nothing"],
  ])("refuses the file %j", (xml, message) => {
    expect(said(xml)).toContain(message);
  });

  it.each(["<Fallback><A/></Fallback>", '<BehaviorTree ID="T"><A/></BehaviorTree>'])(
    "shows a wrapper that makes %s load",
    (bare) => {
      const [diagnostic] = load(bare).diagnostics;
      expect(diagnostic).toMatchObject({ code: "missing-root", line: 1, column: 1 });
      expect(codes(diagnostic?.fix?.replace(/^.*\n/, "").replace("...", "<A/>") ?? "")).toEqual([]);
    },
  );

  it.each([
    { what: "a node that lost its <", xml: documentOf("<Sequence><A/>A/></Sequence>") },
    { what: "a node directly under root", xml: documentOf("<A/>", "<A/>") },
    { what: "a second root", xml: documentOf("<A/>").repeat(2) },
  ])("warns that $what is ignored", ({ xml }) => {
    expect(codes(xml)).toEqual(["warning ignored"]);
  });
});
