import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fromJson, toJson } from "../../src/runtime/json-codec.js";

const throughText = (value) => fromJson(JSON.parse(JSON.stringify(toJson(value))));

describe("the JSON codec", () => {
  it("gives back any message exactly", () => {
    const key = fc.oneof(fc.string(), fc.constantFrom("$bigint", "$$number", "$", "$Uint8Array", "__proto__"));
    const values = [fc.double(), fc.bigInt(), fc.boolean(), fc.string({ unit: "binary" }), fc.constant(null)];
    const arrays = [fc.uint8Array(), fc.int16Array(), fc.float32Array(), fc.float64Array(), fc.bigUint64Array()];
    const message = fc.anything({ key, values: [...values, ...arrays], maxDepth: 3 });
    fc.assert(
      fc.property(message, (value) => void expect(throughText(value)).toEqual(value)),
      { seed: 1, numRuns: 500 },
    );
  });

  it("keeps only the viewed part of a larger buffer", () => {
    expect(throughText(new Float32Array([1, NaN, -0, 4]).subarray(1, 3))).toEqual(new Float32Array([NaN, -0]));
    expect(throughText(Buffer.from("ab"))).toEqual(new Uint8Array([97, 98]));
  });

  it("writes the tags that recordings hold", () => {
    expect(toJson({ a: 1n, b: -Infinity, c: new Uint16Array([258]), $d: 0, e: undefined })).toEqual({
      ...{ a: { $bigint: "1" }, b: { $number: "-Infinity" }, c: { $Uint16Array: "AgE=" }, $$d: 0 },
    });
  });
});
