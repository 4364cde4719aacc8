import { z } from "zod";
import { KEYS, KINDS_WITH, TYPE_FOLDERS } from "../nodes/declared/declaration.js";
import { suite } from "../testing/scenario/read-scenarios.js";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** Draft 7 is the newest that every YAML editor reads. A `z.custom` gives its JSON form in its `.meta()`. */
const AS_WRITTEN = { target: "draft-7", io: "input", unrepresentable: "any" } as const;

/** Without quotes, YAML reads the name `{port}` as a map. */
const UNQUOTED_PORT = z.record(z.string(), z.null()).meta({ minProperties: 1, maxProperties: 1 });

/** The JSON Schema of a file of declared leaves. */
export function leafFileSchema(): JsonSchema {
  const name = z.union([KEYS.name, UNQUOTED_PORT]).meta({ description: KEYS.name.description });
  // zod takes `name` for optional, because it is preprocessed.
  const leaf = z
    .strictObject({ ...KEYS, name })
    .meta({ required: ["kind", "type", "name"], allOf: KEYS.kind.options.map(rulesOfKind) });
  return z.toJSONSchema(z.record(z.string(), leaf).meta({ title: "bt_bridge leaves" }), AS_WRITTEN);
}

/** The JSON Schema of a file for `test` and `verify`. */
export function scenarioFileSchema(): JsonSchema {
  return z.toJSONSchema(suite.meta({ title: "bt_bridge scenarios" }), AS_WRITTEN);
}

function rulesOfKind(kind: keyof typeof TYPE_FOLDERS): JsonSchema {
  const foreignKeys = Object.entries(KINDS_WITH).flatMap(([key, kinds]) =>
    kinds.includes(kind) ? [] : [[key, false]],
  );
  const type = { type: "string", pattern: `^\\w+/(${TYPE_FOLDERS[kind]}/)?[A-Za-z0-9]+$` };
  return {
    if: { properties: { kind: { const: kind } }, required: ["kind"] },
    // biome-ignore lint/suspicious/noThenProperty: JSON Schema's own keyword
    then: { properties: { type, ...Object.fromEntries(foreignKeys) } },
  };
}
