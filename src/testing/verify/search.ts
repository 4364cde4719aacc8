import { type Job, type JobResult, keepEarliest, type Violation } from "./explore.js";

/** How far a search has come among the runs with one number of faults. */
export interface Progress {
  readonly faults: number;
  /** Of all the runs so far. */
  readonly runs: number;
  /** From 0 to 1. */
  readonly share: number;
}

export interface SearchResult extends Progress {
  /** False if the time ran out, at `share` of the runs with `faults` faults. */
  readonly isComplete: boolean;
  /** Each with the fewest faults that break any rule. Earliest first. */
  readonly violations: readonly Violation[];
  readonly reached: JobResult["reached"];
}

/** Does jobs, as many at once as it has `lanes`. */
export interface JobRunner {
  readonly lanes: number;
  run(job: Job): Promise<JobResult>;
}

/**
 * Searches with no fault, then with one, and so on, up to the first number that breaks a rule. Only the runs with one
 * fault are kept: each job goes depth first from one of them, so memory does not grow with the search.
 */
export async function search(
  maxFaults: number,
  runner: JobRunner,
  onProgress: (progress: Progress) => void,
): Promise<SearchResult> {
  const violations: Violation[] = [];
  const reached: JobResult["reached"] = new Set();
  const branches: Job["faults"][] = [];
  let progress: Progress = { faults: 0, runs: 0, share: 0 };
  let isComplete = true;

  for (let faults = 0; faults <= maxFaults && isComplete && violations.length === 0; faults++) {
    const jobs: Job[] =
      faults < 2
        ? [{ faults: [], more: faults, wantsBranches: faults < maxFaults }]
        : // The earliest have the most left to try, so they go first and the lanes finish together.
          branches
            .toSorted(([a], [b]) => (a?.tick ?? 0) - (b?.tick ?? 0))
            .map((each) => ({ faults: each, more: faults - 1, wantsBranches: false }));
    let [started, finished] = [0, 0];
    progress = { faults, runs: progress.runs, share: jobs.length === 0 ? 1 : 0 };
    const work = async (): Promise<void> => {
      for (let job = jobs[started++]; job && isComplete; job = jobs[started++]) {
        const result = await runner.run(job);
        for (const violation of result.violations) keepEarliest(violations, violation);
        for (const each of result.reached) reached.add(each);
        for (const branch of result.branches) branches.push(branch);
        isComplete &&= result.isComplete;
        finished += Number(result.isComplete);
        progress = { faults, runs: progress.runs + result.runs, share: finished / jobs.length };
        onProgress(progress);
      }
    };
    await Promise.all(Array.from({ length: runner.lanes }, work));
  }
  return {
    ...progress,
    isComplete,
    reached,
    violations: violations.sort((a, b) => a.atMs - b.atMs || a.rule - b.rule),
  };
}
