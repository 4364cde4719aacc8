/** A process that does the jobs of `SearchPool`. It ends when its parent does. */
import { explore } from "../testing/verify/explore.js";
import { openScenarioFile, type ScenarioFile } from "./scenario-file.js";
import type { WorkerJob } from "./search-pool.js";

const files = new Map<string, ScenarioFile>();

process.on("disconnect", () => process.exit());
process.on("message", async ({ name, index, job, deadlineMs }: WorkerJob) => {
  const file = files.get(name) ?? (await openScenarioFile(name));
  files.set(name, file);
  const scenario = file.scenarios[index];
  if (scenario === undefined) throw new Error(`${name} changed during the search`);
  process.send?.(
    explore(job, { scenario, play: (edited) => file.play(edited, true), isOutOfTime: () => Date.now() > deadlineMs }),
  );
});
