import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { leafFileReader } from "../../src/app/leaf-file-reader.js";
import { leafFileSchema, scenarioFileSchema } from "../../src/editor/json-schemas.js";
import { YamlFile } from "../../src/nodes/declared/yaml-file.js";
import { readScenarios } from "../../src/testing/scenario/read-scenarios.js";

const ROOT = join(import.meta.dirname, "../..");
// YAML has .inf, which is a number to an editor too.
const ajv = new Ajv({ strictNumbers: false, strictTypes: false });

const yamlIn = (...folders: string[]) =>
  folders.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => /\.ya?ml$/.test(name))
      .map((name) => ({ name: join(folder, name), text: readFileSync(join(ROOT, folder, name), "utf8") })),
  );
const fixtures = yamlIn("test/fixtures");

/** Ajv's objections to a YAML text, by the schema as it is printed. */
function validator(schema: object) {
  const validate = ajv.compile(JSON.parse(JSON.stringify(schema)));
  return (text: string) => (validate(parse(text, { merge: true })) ? "" : ajv.errorsText(validate.errors));
}

describe("the schema of leaf files", () => {
  const objections = validator(leafFileSchema());
  const loads = (text: string) =>
    leafFileReader()(
      "leaves.yaml",
      () => text,
      () => undefined,
    ).diagnostics.every(({ severity }) => severity !== "error");
  const files = [...yamlIn("config/leaves"), ...fixtures.filter(({ name }) => /\/(leaves|events)\.ya?ml$/.test(name))];

  it.each(files)("accepts $name", ({ text }) => expect(objections(text)).toBe(""));

  it.each([
    ["kind: topic, type: a/B, name: b, max_age: .inf, succeed_if: true, outputs: , qos: { depth: 1 }", true],
    ["kind: service, type: a/srv/B, name: {server}, ignored: speed", true],
    ["kind: event, type: a/msg/B, name: '{robot}/b', queue: 3, timeout: 0.5", true],
    ["kind: action, type: a/action/B, name: b, timout: 3", false],
    ["kind: action, type: a/action/B", false],
    ["kind: action, name: b", false],
    ["kind: acton, type: a/action/B, name: b", false],
    ["kind: action, type: a/srv/B, name: b", false],
    ["kind: action, type: a/action/B, name: b, queue: 3", false],
    ["kind: action, type: a/action/B, name: b, timeout: 0", false],
    ["kind: action, type: a/action/B, name: b, timeout: 3s", false],
    ["kind: action, type: a/action/B, name: b, inputs: [x]", false],
    ["kind: topic, type: a/msg/B, name: b, qos: { reliability: sure }", false],
  ])("agrees with the loader on %s", (keys, isRight) => {
    const text = `Leaf: { ${keys} }`;
    expect([objections(text) === "", loads(text)]).toEqual([isRight, isRight]);
  });
});

describe("the schema of scenario files", () => {
  const objections = validator(scenarioFileSchema());
  const files = [
    ...yamlIn("config/tests", "config/verify"),
    ...fixtures.filter(({ text }) => /^ *(- )?tree:/m.test(text)),
  ];

  it.each(files)("accepts $name", ({ text }) => expect(objections(text)).toBe(""));

  it.each([
    ["actions: { spin: [{ duration: .inf }, {}], /dock: off }", true],
    ["timeline: [{ at: 1, pause: true }, { at: 2, run: { id: 7 } }], leaves: a.yaml", true],
    ["never: [a > 1, { when: a > 2, for: 1 }], faults: [restart]", true],
    ["expect: { reason: null, order: [goal spin], goals: { spin: { min: 1 } } }", true],
    ["expct: { state: failed }", false],
    ["expect: { state: success }", false],
    ["expect: { order: [send spin] }", false],
    ["actions: { spin: { duration: -1 } }", false],
    ["actions: { spin: { duration: 2s } }", false],
    ["actions: { my-spin: {} }", false],
    ["actions: { spin: }", false],
    ["timeline: [{ stop: true }]", false],
    ["tests: [{ leaves: a.yaml }]", false],
    ["faults: [explode]", false],
  ])("agrees with the loader on %s", (keys, isRight) => {
    const text = `{ tree: a.xml, ${keys} }`;
    const loads = readScenarios(new YamlFile({ file: "test.yaml", text })) !== undefined;
    expect([objections(text) === "", loads]).toEqual([isRight, isRight]);
  });
});
