import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readCdr } from "../../../src/adapters/rcl/cdr-reader.js";
import { writeCdr } from "../../../src/adapters/rcl/cdr-writer.js";
import { type Definition, parseDefinition } from "../../../src/adapters/rcl/definition.js";

function define(text: string): Definition {
  return parseDefinition("demo/msg/Outer", text, (type) => parseDefinition(type, "float64 x\nfloat64 w 1", define));
}

describe("CDR", () => {
  it("aligns each number to its size, counted from the end of the header", () => {
    const bytes = writeCdr(define("uint8 a\nstring b\nint64 c"), { a: 1, b: "é", c: -2 });
    expect(bytes.toString("hex")).toBe("00010000" + "01000000" + "03000000c3a900" + "0000000000" + "feffffffffffffff");
  });

  it("reads back whatever it wrote", () => {
    const definition = define("bool a\nstring b\nfloat64[] c\nint16[] d\nwstring e\nuint64 f\nInner[] g");
    const text = fc.string({ unit: "grapheme" }).filter((value) => !value.includes("\0"));
    const message = fc.record({
      a: fc.boolean(),
      b: text,
      c: fc.float64Array({ maxLength: 200 }),
      d: fc.int16Array(),
      e: text,
      f: fc.bigInt(0n, 2n ** 64n - 1n),
      g: fc.array(fc.record({ x: fc.double(), w: fc.double() })),
    });
    const property = fc.property(message, (sent) => {
      expect(readCdr(definition, writeCdr(definition, sent))).toEqual(sent);
    });
    fc.assert(property, { seed: 1 });
  });

  it("fills in declared defaults, also inside what is left out", () => {
    const definition = define(
      `int8 LIMIT = 3\r\nInner inner # why\r\nstring[] names ["a, b", 'c\\'d']\r\nbool[2] on\r\n`,
    );
    expect(readCdr(definition, writeCdr(definition, {}))).toEqual({
      inner: { x: 0, w: 1 },
      names: ["a, b", "c'd"],
      on: [false, false],
    });
  });

  it.each([
    { field: "Inner[] a", a: [{}, { y: 1 }], reason: 'a[1] has no field "y"; it has x, w' },
    { field: "Inner a", a: [], reason: "a is a message, and cannot hold []" },
    { field: "float64 a", a: null, reason: "a is of type float64, and cannot hold null" },
    { field: "float32 a", a: 1e39, reason: "a is of type float32, and cannot hold 1e+39" },
    { field: "uint8 a", a: -1, reason: "a is of type uint8, and cannot hold -1" },
    { field: "int32 a", a: Number.NaN, reason: "a is of type int32, and cannot hold NaN" },
    { field: "uint64 a", a: 2n ** 64n, reason: "a is of type uint64, and cannot hold 18446744073709551616n" },
    { field: "int8[] a", a: Uint8Array.of(200), reason: "a[0] is of type int8, and cannot hold 200" },
    { field: "bool a", a: 1, reason: "a is of type bool, and cannot hold 1" },
    { field: "string a", a: "a\0b", reason: "a is of type string, and cannot hold 'a\\x00b'" },
    { field: "string<=1 a", a: "é", reason: "a is of type string<=1, and cannot hold 'é'" },
    { field: "string[] a", a: "abc", reason: "a is an array, and cannot hold 'abc'" },
    { field: "int32[2] a", a: [1], reason: "a holds 2 items, not 1" },
    { field: "int32[<=1] a", a: [1, 2], reason: "a holds at most 1 items, not 2" },
  ])("refuses: $reason", ({ field, a, reason }) => {
    expect(() => writeCdr(define(field), { a })).toThrow(`demo/msg/Outer.${reason}`);
  });
});
