import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { readScenarioFile } from "../../src/app/scenario-file.js";

const FOLDER = fileURLToPath(new URL("../fixtures/cases/", import.meta.url));
/** The files beside the folders hold leaves. */
const files = readdirSync(FOLDER, { recursive: true, encoding: "utf8" }).filter((name) => /\/.*\.yaml$/.test(name));

it.each(files)("the scenario file %s passes", { timeout: 30_000 }, async (file) => {
  const results = (await readScenarioFile(FOLDER + file)).map((run) => run());
  expect(results).not.toEqual([]);
  expect(results.filter(({ ok }) => !ok).map(({ name, notes }) => [name, ...notes])).toEqual([]);
});
