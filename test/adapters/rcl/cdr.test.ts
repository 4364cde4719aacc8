import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readCdr } from "../../../src/adapters/rcl/cdr-reader.js";
import { writeCdr } from "../../../src/adapters/rcl/cdr-writer.js";
import { parseDefinition } from "../../../src/adapters/rcl/definition.js";
import { conform } from "../../../src/ros/conform.js";

function define(text: string) {
  return parseDefinition("demo/msg/Outer", text, (type) => parseDefinition(type, "float64 x\nfloat64 w 1", define));
}

describe("CDR", () => {
  it("aligns each number to its size, counted from the end of the header", () => {
    const bytes = writeCdr(define("uint8 a\nstring b\nint64 c"), { a: 1, b: "é", c: -2 });
    expect(bytes.toString("hex")).toBe("00010000" + "01000000" + "03000000c3a900" + "0000000000" + "feffffffffffffff");
  });

  it("gives a message with no fields one byte, so that what follows it is not shifted", () => {
    const schema = parseDefinition("demo/msg/Outer", "Empty a\nuint8 b", (type) => parseDefinition(type, "", define));
    const bytes = Buffer.from("00010000" + "00" + "07", "hex");
    expect(writeCdr(schema, { b: 7 })).toEqual(bytes);
    expect(readCdr(schema, bytes)).toEqual({ a: {}, b: 7 });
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
    expect(conform(definition, {})).toEqual(readCdr(definition, writeCdr(definition, {})));
  });

  it.each([
    { field: "Inner[] a", a: [{}, { y: 1 }], reason: 'a[1] has no field "y"; it has x, w' },
    { field: "Inner a", a: [], reason: "a is a message, and cannot hold a list" },
    { field: "float64 a", a: null, reason: "a is a float64, and cannot hold null" },
    { field: "float32 a", a: 1e39, reason: "a is a float32, and cannot hold 1e+39" },
    { field: "uint8 a", a: -1, reason: "a is a uint8, and cannot hold -1" },
    { field: "int32 a", a: Number.NaN, reason: "a is an int32, and cannot hold NaN" },
    { field: "uint64 a", a: 2n ** 64n, reason: "a is a uint64, and cannot hold 18446744073709551616" },
    { field: "int8[] a", a: Uint8Array.of(200), reason: "a[0] is an int8, and cannot hold 200" },
    { field: "bool a", a: 1, reason: "a is a bool, and cannot hold 1" },
    { field: "string a", a: "a\0b", reason: 'a is a string, and cannot hold "a\\u0000b"' },
    { field: "string<=1 a", a: "é", reason: 'a is a string<=1, and cannot hold "é"' },
    { field: "string[] a", a: "abc", reason: 'a is an array, and cannot hold "abc"' },
    { field: "int32[2] a", a: [1], reason: "a cannot hold 1 items, only 2" },
    { field: "int32[<=1] a", a: [1, 2], reason: "a cannot hold 2 items, only up to 1" },
  ])("refuses: $reason", ({ field, a, reason }) => {
    expect(() => conform(define(field), { a })).toThrow(`demo/msg/Outer.${reason}`);
    expect(() => writeCdr(define(field), { a })).toThrow(`demo/msg/Outer.${reason}`);
  });
});
