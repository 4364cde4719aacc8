import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, vi } from "vitest";
import { openScenarioFile } from "../../src/app/scenario-file.js";
import { explore } from "../../src/testing/verify/explore.js";
import { search } from "../../src/testing/verify/search.js";

const LEAVES = `Work: { kind: action, type: a/action/W, name: work, inputs: { n: n }, ports: { n: 1 }, outputs: { got: result.n } }
Ask: { kind: service, type: a/srv/A, name: ask }
Say: { kind: publish, type: a/msg/S, name: speech, inputs: { text: data }, ports: { text: hello } }
IsOk: { kind: topic, type: a/msg/B, name: ok, max_age: 0.15, outputs: { ok: data }, succeed_if: ok }`;

/** A folder for one test file, with a few leaves in leaves.yaml. */
export function scenarioFolder() {
  const folder = mkdtempSync(join(tmpdir(), "bt-bridge-scenarios-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "leaves.yaml"), LEAVES);
  function write(text: string, name = "test.yaml") {
    writeFileSync(join(folder, name), `leaves: leaves.yaml\n${text}`);
    return join(folder, name);
  }
  return { folder, write, open: (text: string) => openScenarioFile(write(text)) };
}

/** The search of `verify`, in this process. `onRun` sees each run that it plays. */
export function searchHere(
  file,
  maxFaults: number,
  { index = 0, onRun = (_run) => {}, isOutOfTime = () => false } = {},
) {
  const play = (scenario) => {
    const run = file.play(scenario, true);
    onRun(run);
    return run;
  };
  const run = async (job) => explore(job, { scenario: file.scenarios[index], play, isOutOfTime });
  return search(maxFaults, { lanes: 1, run }, () => {});
}

/** Runs a command, and gives its exit code and what it printed. */
export async function printed(command: () => Promise<number>) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  try {
    return { code: await command(), text: log.mock.calls.join("\n") };
  } finally {
    log.mockRestore();
  }
}
