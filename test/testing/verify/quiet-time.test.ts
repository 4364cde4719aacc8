import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { openScenarioFile } from "../../../src/app/scenario-file.js";

const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
const FILES = ["config/tests", "test/fixtures/cases"].flatMap((folder) =>
  readdirSync(ROOT + folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".yaml") && (folder === "config/tests" || name.includes("/")))
    .map((name) => `${folder}/${name}`),
);

const accountOf = ({ witness, seconds, status }) => ({
  steps: witness.steps.map(({ atMs, what }) => `${atMs.toFixed(1)} ${what}`),
  traffic: witness.traffic.length,
  seconds,
  state: status.state,
});

it.each(FILES)("skipping quiet time changes no step of %s", { timeout: 60_000 }, async (name) => {
  const { scenarios, play } = await openScenarioFile(ROOT + name);
  for (const each of scenarios) {
    const scenario = { ...each, run_for: Math.min(each.run_for ?? 90, 90) };
    expect(accountOf(play(scenario, true)), scenario.name).toEqual(accountOf(play(scenario)));
  }
});
