import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { parseCases } from "../../src/testing/cases.js";
import { runCase } from "../../src/testing/run-case.js";

const xml = '<root BTCPP_format="4"><BehaviorTree ID="M"><Go speed="{v}" left="{d}"/></BehaviorTree></root>';
const leaves = { Go: { kind: "action", returns: ["RUNNING"], inputs: ["speed"], outputs: { left: 0.3 } } };

function run(fields: object) {
  const text = JSON.stringify({ name: "go", xml, leaves, steps: ["tick"], ...fields });
  return parseCases(text, "cases.jsonl").map(runCase)[0];
}

describe("a case", () => {
  it("with nothing to expect gives a recording that then passes", () => {
    const steps = [{ set: { v: true } }, "tick", "halt"];
    const result = run({ steps });
    expect(result).toMatchObject({
      ok: null,
      actual: [
        { events: [], blackboard: { v: 1 } },
        { status: "RUNNING", events: ["Go.speed=1", "Go:RUNNING"], blackboard: { v: 1, d: 0.3 } },
        { events: ["Go:halt"], blackboard: { v: 1, d: 0.3 } },
      ],
    });
    expect(run({ steps, expect: result?.actual })?.ok).toBe(true);
  });

  it.each([
    [[{ status: "SUCCESS" }], 'step 1: status: expected "SUCCESS", got "RUNNING"'],
    [[{ events: [] }], 'step 1: events: expected [], got ["Go.speed=null","Go:RUNNING"]'],
    [[{ blackboard: {} }], 'step 1: key "d": expected nothing, got 0.3'],
    [[{ blackboard: { d: "0.3" } }], 'step 1: key "d": expected "0.3", got 0.3'],
    [[{ error: true }], "step 1: expected an error, but there was none"],
    [[], '"expect" has 0 entries, but 1 steps ran'],
    ["load_error", "expected a load error, but it loaded"],
  ])("that expects %j fails and says why", (expected, note) => {
    expect(run({ expect: expected })).toMatchObject({ ok: false, notes: [note] });
  });

  it("compares numbers with a tolerance", () => {
    expect(run({ expect: [{ blackboard: { d: 0.1 + 0.2 } }] })?.ok).toBe(true);
  });

  it("ends at an error, and names the node", () => {
    const result = run({ xml: xml.replace("<Go", '<Go _skipIf="x"'), steps: ["tick", "tick"] });
    expect(result).toMatchObject({ actual: [{ error: true }], notes: [expect.stringMatching(/^Go: .*"x"/)] });
  });

  it("shows why its tree did not load", () => {
    const result = run({ leaves: {}, expect: [] });
    expect(result).toMatchObject({ ok: false, actual: "load_error" });
    expect(result?.notes[1]).toContain("unknown-node");
  });

  it("keeps __proto__ as a key", () => {
    const result = run({ blackboard: JSON.parse('{"__proto__": 1}'), steps: ["halt"], expect: [{ blackboard: {} }] });
    expect(JSON.stringify(result?.actual)).toBe('[{"events":[],"blackboard":{"__proto__":1}}]');
    expect(result?.ok).toBe(false);
  });
});

describe("a file of cases", () => {
  const one = { name: "go", xml };

  it.each([
    ["lines with CRLF and blanks", `\r\n${JSON.stringify(one)}\r\n\r\n`],
    ["one indented case", JSON.stringify(one, null, 2)],
    ["a list", JSON.stringify([one])],
  ])("may be %s", (_form, text) => {
    expect(parseCases(text, "f").map(({ name }) => name)).toEqual(["go"]);
  });

  it.each([
    ["", "f: it holds no cases"],
    [`${JSON.stringify(one)}\n{"name":`, "f:2: not JSON"],
    [JSON.stringify({ ...one, expected: [] }), 'f:1: unknown key "expected": did you mean "expect"?'],
    [JSON.stringify({ ...one, steps: ["tik"] }), 'f:1: steps[0]: expected "tick"'],
    [JSON.stringify({ ...one, steps: [{ advance_ms: -1 }] }), "f:1: steps[0].advance_ms: "],
    [JSON.stringify({ ...one, expect: [{ state: "SUCCESS" }] }), 'expect[0]: Unrecognized key: "state"'],
    [JSON.stringify({ ...one, leaves: { A: { kind: "action", returns: [] } } }), "f:1: leaves.A.returns: "],
  ])("is refused with the place of its mistake (%#)", (text, message) => {
    expect(() => parseCases(text, "f")).toThrow(message);
  });
});

const recordings = fileURLToPath(new URL("../fixtures/conformance/", import.meta.url));

describe("recordings of BehaviorTree.CPP", () => {
  const files = readdirSync(recordings).filter((file) => file.endsWith(".jsonl"));

  it.each(files)("match in %s", (file) => {
    const results = parseCases(readFileSync(recordings + file, "utf8"), file).map(runCase);
    expect(results.filter(({ ok }) => !ok).map(({ name, notes }) => `${name}: ${notes[0]}`)).toEqual([]);
  });
});
