import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Blackboard } from "../../../src/engine/blackboard.js";
import { analyseScript } from "../../../src/engine/script/analyse.js";
import { compileScript } from "../../../src/engine/script/compile.js";
import { TickError } from "../../../src/engine/tick-error.js";

function run(script: string, values: Record<string, unknown> = {}, blackboard = new Blackboard()): unknown {
  for (const [key, value] of Object.entries(values)) blackboard.set(key, value);
  return compileScript(script, blackboard, new Map([["RED", 3]]))();
}

describe("a script", () => {
  it.each([
    ["1 + 2 * 3", 7],
    ["10 - 4 + 2", 8],
    ["7 / 2", 3.5],
    ["0x1F + 2e1", 51],
    ["-2 * ~0 + !0", 3],
    ["6 & 3 == 2", 1],
    ["1 | 6 ^ 3", 4],
    ["4294967296 | 1", 4294967297],
    ["1 < 2 < 3", 1],
    ["3 > 2 > 1", 1],
    ["0.1 + 0.2 == 0.3", 1],
    ["0.1 + 0.2 > 0.3", 1],
    ["'a' + 'b' .. 1", "ab1"],
    ["'10' < '9'", 1],
    ["'10' < 9", 0],
    ["'RED' == RED", 1],
    ["0 ? 1 : 0 ? 2 : 3", 3],
    ["'0' ? 1 : 2", 2],
    ["n := 0; false && (n = 1); n", 1],
    ["n := 0; true ? 1 : (n = 1); n", 0],
    ["a := b := 2;; a *= b b", 2],
    ["x := 1 + 0; x := 1.5", 1.5],
    ["x := 1.0; y := x; y /= 2", 0.5],
    ["x := 1; x = '2'", 2],
    ["größe := 'é'; größe += 'ü'", "éü"],
  ])("gives %s as %j", (script, value) => {
    expect(run(script)).toBe(value);
  });

  it.each([
    ["x", 'reads "x", which has no value'],
    ["x = 1", 'Create it with ":="'],
    ["x := 1; x := 1.5", "holds an integer"],
    ["x := true ? 1 : 1.0; x /= 2", "holds an integer"],
    ["'dock' ? 1 : 2", "neither true nor false"],
    ["x := 'a'; x := 1", "holds text"],
    ["x := 1; x := 'a'", '"a" is not a number'],
    ["1 .. 2", "cannot combine"],
    ["'a' * 2", "cannot combine"],
    ["1.5 & 1", "whole numbers"],
    ["!'a'", "needs a number"],
    ["1 := 2", "must be a key"],
  ])("raises an error for %s", (script, message) => {
    expect(() => run(script)).toThrow(message);
  });

  it("reads the host's flags and 64-bit integers as numbers, and leaves a flag a flag", () => {
    const blackboard = new Blackboard();
    expect(run("on = !on; big + on", { on: false, big: 5n }, blackboard)).toBe(6);
    expect(blackboard.get("on")).toBe(true);
  });

  it("copies an object, but does not compute with one", () => {
    const pose = { x: 1 };
    expect(run("goal := pose", { pose })).toBe(pose);
    expect(() => run("pose .. ''", { pose })).toThrow("cannot combine an object");
  });

  it("can be far longer than it may be deep", () => {
    expect(run(`0${"+1".repeat(50_000)}`)).toBe(50_000);
  });
});

describe("the analysis of a script", () => {
  it("lists the keys that it reads and writes", () => {
    const analysis = { ok: true, reads: new Set(["b", "@c", "d", "e"]), writes: new Set(["a", "e"]) };
    expect(analyseScript("a := b ? -@c : 1 < d; e += 1")).toMatchObject(analysis);
  });

  it.each([
    [" ", 0, "empty"],
    ["a ? b : c = 1", 10, "expected a value"],
    ["a := ", 5, "expected a value"],
    ["(1", 2, 'expected ")"'],
    ["a := .5", 5, "0.5"],
    ["1.", 0, "malformed number"],
    ["a == 'b", 5, "closing quote"],
    ['a == "b"', 5, "single quotes"],
    ["{a} == 1", 0, "without braces"],
    ["5 % 2", 2, 'unexpected "%"'],
  ])("places the mistake in %j", (script, offset, message) => {
    expect(analyseScript(script)).toEqual({ ok: false, offset, message: expect.stringContaining(message) });
  });

  it.each([
    ["(", ")"],
    ["-", ""],
    ["a:=", ""],
    ["0?0:", ""],
    ["1?", ":0"],
  ])("allows 256 levels of %s and no more", (opening, closing) => {
    const nested = (depth: number) => `${opening.repeat(depth)}1${closing.repeat(depth)}`;
    expect(run(nested(256))).toBe(1);
    for (const depth of [257, 100_000]) {
      expect(analyseScript(nested(depth))).toMatchObject({ message: expect.stringContaining("limit of 256") });
    }
  });
});

describe("any script", () => {
  const seeded = { seed: 7, numRuns: 2000 };

  it("is either refused at a place in it, or gives a value or a TickError", () => {
    const words = "a s o u 1 0 2.5 'x' ( ) ? : ; := = += /= + - * / .. & | ^ && || ! ~ == < >= ' . @ é".split(" ");
    const soup = fc.array(fc.constantFrom(...words), { maxLength: 7 }).map((parts) => parts.join(" "));
    const property = fc.property(fc.oneof(soup, fc.string({ unit: "binary" })), (script) => {
      const analysis = analyseScript(script);
      if (!analysis.ok) return analysis.offset >= 0 && analysis.offset <= script.length;
      try {
        return run(script, { a: 1, s: "text", o: {} }) !== undefined;
      } catch (error) {
        return error instanceof TickError;
      }
    });
    fc.assert(property, seeded);
  });

  it("of sums and products agrees with arithmetic", () => {
    const product = fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 1, maxLength: 4 });
    const property = fc.property(fc.array(fc.tuple(fc.constantFrom("+", "-"), product)), (terms) => {
      const script = `0${terms.map(([sign, factors]) => ` ${sign} ${factors.join(" * ")}`).join("")}`;
      const values = terms.map(([sign, factors]) => factors.reduce((a, b) => a * b, sign === "+" ? 1 : -1));
      return run(script) === values.reduce((a, b) => a + b, 0);
    });
    fc.assert(property, seeded);
  });
});

it("refuses a script of over 1 MiB", () => {
  expect(analyseScript(`1${"+1".repeat(2 ** 19)}`)).toMatchObject({
    message: expect.stringContaining("limit of 1 MiB"),
  });
});
