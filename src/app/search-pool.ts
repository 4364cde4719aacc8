import { type ChildProcess, fork } from "node:child_process";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import type { Job, JobResult } from "../testing/verify/explore.js";
import type { JobRunner } from "../testing/verify/search.js";
import { UserError } from "./user-error.js";

/** A worker stops between runs once the time is up. One that has not by then is inside a leaf that never returns. */
const GRACE_MS = 3000;

export interface WorkerJob {
  /** The file, and the scenario's place in it. */
  readonly name: string;
  readonly index: number;
  readonly job: Job;
  /** As `Date.now()`. */
  readonly deadlineMs: number;
}

/** One process for each core, started when there is work for it. */
export class SearchPool {
  readonly #all = new Set<ChildProcess>();
  readonly #idle: ChildProcess[] = [];

  runnerFor(scenario: Omit<WorkerJob, "job">): JobRunner {
    return { lanes: availableParallelism(), run: (job) => this.#run({ ...scenario, job }) };
  }

  close(): void {
    for (const worker of this.#all) worker.kill("SIGKILL");
  }

  #run(job: WorkerJob): Promise<JobResult> {
    // What a plugin prints must not mix with --json.
    const worker =
      this.#idle.pop() ??
      fork(fileURLToPath(import.meta.resolve("./verify-worker.js")), {
        serialization: "advanced",
        stdio: ["ignore", "ignore", "inherit", "ipc"],
      });
    this.#all.add(worker);
    return new Promise((resolve, reject) => {
      const finish = (result: JobResult): void => {
        clearTimeout(timer);
        worker.off("exit", onExit);
        resolve(result);
      };
      const onExit = (): void =>
        reject(new UserError(`the search of ${job.name} could not finish: one of its processes died`));
      const timer = setTimeout(
        () => {
          finish({ runs: 0, violations: [], reached: new Set(), branches: [], isComplete: false });
          worker.kill("SIGKILL");
        },
        Math.max(0, job.deadlineMs - Date.now()) + GRACE_MS,
      ).unref();
      worker.once("exit", onExit).once("message", (result: JobResult) => {
        this.#idle.push(worker);
        finish(result);
      });
      worker.send(job);
    });
  }
}
