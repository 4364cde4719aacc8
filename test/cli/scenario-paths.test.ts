import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { extract } from "../../src/cli/commands/extract.js";
import { test } from "../../src/cli/commands/test.js";
import { verify } from "../../src/cli/commands/verify.js";
import { requireNewFile } from "../../src/cli/scenario-paths.js";
import { printed, scenarioFolder } from "../testing/support.js";

const { folder, write } = scenarioFolder();
const scenario = write("tree: <Work/>\nactions: { work: {} }\nnever: [live('work')]");
const search = { faults: 0, budget: 9 };

it.each<[string, (file: string) => Promise<number>]>([
  ["test --junit", (junit) => test([scenario], { junit })],
  ["verify --junit", (junit) => verify([scenario], { ...search, junit })],
  ["verify -o", (output) => verify([scenario], { ...search, output })],
  ["extract -o", (output) => extract("run.mcap", { output })],
])("%s leaves a user's file alone, and refuses a missing folder before any work", async (_, command) => {
  const leaves = join(folder, "leaves.yaml");
  const before = readFileSync(leaves, "utf8");
  await expect(command(leaves)).rejects.toThrow("it exists, and is not");
  expect(readFileSync(leaves, "utf8")).toBe(before);
  await expect(command(join(folder, "absent/a.yaml"))).rejects.toThrow("its folder does not exist");
});

it("replaces an earlier report, and an empty file", async () => {
  const junit = join(folder, "report.xml");
  writeFileSync(junit, "");
  for (const _ of [1, 2]) await printed(() => test([scenario], { junit }));
  expect(readFileSync(junit, "utf8")).toContain('tests="1"');
});

it.each(["# Found by bt-bridge verify.", "# Extracted by bt-bridge from run 1"])(
  "replaces a test that starts %s",
  (text) => {
    writeFileSync(join(folder, "earlier.yaml"), text);
    expect(() => requireNewFile(join(folder, "earlier.yaml"), [])).not.toThrow();
  },
);
