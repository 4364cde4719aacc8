import { expect, it } from "vitest";
import { readBlackboardFiles } from "../../src/runtime/blackboard-files.js";

function read(...texts: string[]) {
  const files = { read: (name: string) => texts[Number(name)] as string, packageShare: () => undefined };
  return readBlackboardFiles(Object.keys(texts), files);
}

it("reads YAML and JSON in order, with every digit of an id", () => {
  expect(read("home: 0;0\r\nplaces: { a: [1, 2] }", '{\n\t"id": 1766744000123456789\n}', "# nothing yet")).toEqual([
    ["home", "0;0"],
    ["places", { a: [1, 2] }],
    ["id", 1766744000123456789n],
  ]);
});

it.each([
  ["- a", "0:1:1", "write each key, a colon and its value"],
  ["places:\n\u00a0\u00a0shelf: 3;4", "0:2:1", "no-break space"],
  ["```yaml\na: 1\n```", "0:1:1", "Markdown"],
  ['// places\n{"a": 1}', "0:1:1", "comment with #"],
  ["a: 1\na: 2", "0:2:1", "given twice"],
  ["/**:\n  ros__parameters:\n    a: 1", "0:1:1", "--params-file"],
])("refuses %j with its place and its fix", (text, place, fix) => {
  expect(() => read(text)).toThrow(new RegExp(`^${place}.*${fix}`, "s"));
});
