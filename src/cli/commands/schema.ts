import { leafFileSchema, scenarioFileSchema } from "../../editor/json-schemas.js";

/** Prints the JSON Schema of one kind of YAML file. */
export function schema(kind: "leaves" | "scenario"): void {
  console.log(JSON.stringify(kind === "leaves" ? leafFileSchema() : scenarioFileSchema(), undefined, 2));
}
