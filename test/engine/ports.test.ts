import { describe, expect, it } from "vitest";
import { z } from "zod";
import { Entry } from "../../src/engine/blackboard.js";
import { PortReader, PortWriter } from "../../src/engine/bound-ports.js";
import { convertValue, input, literalProblem, output, referencedKey } from "../../src/engine/ports.js";

function bound(schema: z.ZodType) {
  const entry = new Entry();
  return { entry, reader: new PortReader({ name: "speed", port: input(schema), text: "{v}", key: "v", entry }) };
}

describe("a port", () => {
  it.each([
    [z.number().describe("Fast").default(1.5), { typeName: "double", description: "Fast", defaultText: "1.5" }],
    [z.number().int().positive(), { typeName: "int", required: "tick" }],
    [z.boolean().optional(), { typeName: "bool", required: false }],
    [z.unknown().meta({ typeName: "Pose", defaultText: "{goal}" }), { typeName: "Pose", defaultText: "{goal}" }],
  ])("is described by its schema (%#)", (schema, described) => {
    expect(input(schema as z.ZodType)).toMatchObject(described);
  });

  it.each([
    [z.number(), " -1.5e1 ", -15],
    [z.number(), 5n, 5],
    [z.number(), true, 1],
    [z.boolean(), "false", false],
    [z.boolean(), "TRUE", true],
    [z.boolean(), 0, false],
    [z.string(), 3, "3"],
    [z.string().transform((text) => text.split(";")), "1;2", ["1", "2"]],
  ])("converts before its schema looks (%#)", (schema, raw, value) => {
    expect(convertValue(input(schema as z.ZodType), raw)).toEqual({ value });
  });

  it.each([
    [z.number(), "", '"" is not a number'],
    [z.number(), "1,5", '"1,5" is not a number'],
    [z.int(), "1.5", '"1.5" is not a whole number'],
    [z.boolean(), "yes", '"yes" is not true or false'],
    [z.number().positive(), "-1", '"-1" is not accepted'],
  ])("says what is wrong with a literal (%#)", (schema, text, problem) => {
    expect(literalProblem(input(schema as z.ZodType), text)).toContain(problem);
  });

  it.each([
    ["{k}", 4, "k"],
    [" {k} ", 4, "k"],
    ["{=}", 4, "port"],
    ["=", 4, "port"],
    ["k", 4, undefined],
    ["{}", 4, undefined],
    [`$${"{k}"}`, 3, "k"],
  ] as const)("reads %j in version %i as the key %s", (text, format, key) => {
    expect(referencedKey(text, "port", format)).toBe(key);
  });
});

describe("a bound port", () => {
  it("converts once for each write", () => {
    let conversions = 0;
    const { entry, reader } = bound(z.string().transform(() => ++conversions));
    entry.write("a");
    expect([reader.read(), reader.read()]).toEqual([1, 1]);
    entry.write("a");
    expect(reader.read()).toBe(2);
  });

  it("names the port, the key, the value and the fix", () => {
    const { entry, reader } = bound(z.number());
    entry.write("fast");
    expect(() => reader.read()).toThrow(
      'port "speed" reads {v}: "fast" is not a number. Give it a value of type double.',
    );
  });

  it("gives undefined for an unwritten key only if it is optional, and never its default", () => {
    expect(bound(z.number().optional()).reader.read()).toBeUndefined();
    expect(() => bound(z.number().default(1)).reader.read()).toThrow('Write "v" before this node runs');
  });

  it("writes a double as a real even when it is whole", () => {
    const entry = new Entry();
    new PortWriter({ name: "x", port: output(z.number()), text: "{v}", key: "v", entry }).write(2);
    expect([entry.value, entry.isReal]).toEqual([2, true]);
  });
});
