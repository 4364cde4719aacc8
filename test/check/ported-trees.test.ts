import { describe, expect, it } from "vitest";
import { readParameters } from "../../src/app/node-parameters.js";
import { inspectSpec } from "../../src/check/load-spec.js";
import { parseJson } from "../../src/engine/json-text.js";
import { defineLeaf, loadTree, z } from "../../src/index.js";
import { parseJsonObject } from "../../src/runtime/json-topic.js";
import { codes, documentOf, load, MODELS, said, tree, unmarked } from "./support.js";

/** What a leaf's port `x` reads. `xml` makes the document of the leaf's element. */
function readBy(schema, text, options = {}, xml = documentOf) {
  let value;
  const Probe = defineLeaf({
    id: "Probe",
    inputs: { x: schema },
    create: (leaf) => () => {
      value = leaf.read().x;
      return "SUCCESS";
    },
  });
  loadTree(xml(`<Probe x='${text}'/>`), { ...options, leaves: [Probe] }).tick();
  return value;
}
const inSubtree = (literal) => (body) => documentOf(`<SubTree ID="Sub" k='${literal}'/>`, tree("Sub", body));

describe("a port", () => {
  it.each([
    [z.object({ x: z.number() }), 'json:{"x":1}', { x: 1 }],
    [z.object({ x: z.number() }), '{ "x": 1 }', { x: 1 }],
    [z.array(z.number()), "1;2.5;", [1, 2.5]],
    [z.array(z.string()), '["a;b"]', ["a;b"]],
    [z.array(z.string()), "007;b", ["007", "b"]],
    [z.string(), '{"gain": {"p": 2}}', '{"gain": {"p": 2}}'],
    [z.unknown(), "json:[1]", "json:[1]"],
    [z.number().default(3), "", 3],
    [z.boolean().optional(), " ", undefined],
    [z.string().default("a"), "", ""],
    [z.int().min(2), "FAST", 2],
    [z.string(), "FAST", "FAST"],
  ])("reads its text (%#: %s %s)", (schema, text, expected) => {
    expect(readBy(schema, text, { enums: { FAST: 2 } })).toEqual(expected);
  });

  it.each([
    [z.object({ x: z.number() }), 'json:{"x":"a"}', "x: Invalid input"],
    [z.object({ x: z.number() }), "json:{x:1}", "is not JSON"],
    [z.number(), "", "is not a number"],
  ])("refuses what does not fit (%#)", (schema, text, message) => {
    expect(() => readBy(schema, text)).toThrow(message);
  });

  it("takes a numeric array of a ROS message as a list", () => {
    expect(readBy(z.array(z.number()), "{k}", { blackboard: { k: Float64Array.of(1, 2) } })).toEqual([1, 2]);
  });

  it.each([
    [z.string(), "1.10", "1.10"],
    [z.string(), "12345678901234567890", "12345678901234567890"],
    [z.number(), "007", 7],
    [z.number().optional(), "", undefined],
  ])("reads a SubTree's literal (%#)", (schema, literal, expected) => {
    expect(readBy(schema, "{k}", {}, inSubtree(literal))).toEqual(expected);
  });

  it("forgets a literal's spelling once the key is written", () => {
    const afterScript = (body) => inSubtree("007")(`<Sequence><Script code="k += 1"/>${body}</Sequence>`);
    expect(readBy(z.string(), "{k}", {}, afterScript)).toBe("8");
  });

  it("that only the file's model has is refused by check, as by run", () => {
    const model = '<TreeNodesModel><Action ID="A"><input_port name="x"/></Action></TreeNodesModel>';
    const xml = documentOf('<A x="1"/>', model);
    expect(inspectSpec(xml, { models: MODELS }).diagnostics).toEqual(load(xml).diagnostics);
    expect(codes(xml)).toEqual(["error unknown-port"]);
  });
});

describe("text in a script", () => {
  const run = (code) => {
    const loaded = loadTree(documentOf(`<Script code="r := ${code}"/>`), { blackboard: { n: "4", no: "False" } });
    loaded.tick();
    return loaded.blackboard.get("r");
  };

  it.each([
    ["n - 1", 3],
    ["2 * n", 8],
    ["n / n", 1],
    ["-n", -4],
    ["!no", 1],
    ["n && no", 0],
    ["no || n", 1],
    ["n + n", "44"],
  ])("makes %s give %s", (code, expected) => {
    expect(run(code)).toBe(expected);
  });

  it.each(["n + 1", "n & 1", "~n", "'four' - 1", "!'maybe'"])("is an error in %s", (code) => {
    expect(() => run(code)).toThrow(/cannot combine|needs a number/);
  });
});

it("a whole number that a program gives may take a fraction", () => {
  const loaded = loadTree(documentOf('<Script code="a *= 0.5; b *= 0.5"/>'), { blackboard: { a: 1.0 } });
  loaded.blackboard.set("b", 3);
  loaded.tick();
  expect([loaded.blackboard.get("a"), loaded.blackboard.get("b")]).toEqual([0.5, 1.5]);
});

describe("a file with no BTCPP_format", () => {
  const CALL = '<SubTree ID="Sub" x="17" y="{a}"/>';
  const SUB = tree("Sub", '<Sequence><Read x="{x}"/><Read x="{y}"/></Sequence>');

  it("that only fits version 4 gets one warning", () => {
    const xml = unmarked(`<Sequence><Script code="a := 1"/>${CALL}</Sequence>`, SUB);
    expect(codes(xml)).toEqual(["warning missing-format"]);
    expect(said(xml)).toContain("read as version 4");
  });

  it("shows its own mistake, and not those of version 3", () => {
    const xml = unmarked(`<Sequence><Script code="a := 1"/><Nope/>${CALL}</Sequence>`, SUB);
    expect(codes(xml)).toEqual(["warning missing-format", "error unknown-node"]);
  });

  it("that loads as version 3 stays version 3", () => {
    expect(load(unmarked(CALL, SUB)).spec?.trees.get("Main")?.format).toBe(3);
  });
});

describe("JSON from outside", () => {
  it("keeps every digit of a whole number, and leaves the rest alone", () => {
    const data =
      '{"a": [1766744000123456789, -9007199254740993], "b": "\\" 1766744000123456789", "c": 0.12345678901234567}';
    const expected = { ...JSON.parse(data), a: [1766744000123456789n, -9007199254740993n] };
    expect(parseJsonObject({ data })).toEqual(expected);
    expect(parseJson("[1766744000123456, 1766744000123456789e0]")).toEqual([1766744000123456, 1766744000123456800]);
  });
});

describe("the parameter enums.NAME", () => {
  const read = (value) => readParameters(new Map([["enums.RED", value]]), "navigate.xml");

  it("takes a number, and nothing else", () => {
    expect(read(2)).toMatchObject({ parameters: { enums: { RED: 2 } }, warnings: [] });
    expect(() => read("two")).toThrow('the parameter "enums.RED" cannot be "two"');
  });
});
