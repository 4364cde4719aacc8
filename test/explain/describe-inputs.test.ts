import { expect, it } from "vitest";
import { blackboardKeys } from "../../src/explain/describe-inputs.js";

it("names the key of a port as the engine reads it, and none for literal JSON", () => {
  const ports = { plain: "{goal}", same: "{=}", old: "$" + "{path}", json: '{"x":1}', text: "goal" };
  expect(blackboardKeys({ outline: { ports } })).toEqual({ plain: "goal", same: "same", old: "path" });
});
