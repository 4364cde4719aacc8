import { dirname } from "node:path";
import { createLogUpdate } from "log-update";
import { writeText } from "../../app/files.js";
import { openScenarioFile, type ScenarioFile } from "../../app/scenario-file.js";
import { SearchPool } from "../../app/search-pool.js";
import { UserError } from "../../app/user-error.js";
import { LoadError } from "../../runtime/load-error.js";
import { type JunitCase, writeJunit } from "../../testing/junit.js";
import type { Scenario } from "../../testing/scenario/read-scenarios.js";
import { strayAnytimeKeys, strayRuleNames, strayScripts } from "../../testing/scenario/stray-names.js";
import { writeScenario } from "../../testing/scenario/write-scenario.js";
import { withFaults } from "../../testing/verify/faults.js";
import { type Progress, search } from "../../testing/verify/search.js";
import { judgeSearch, tellVerdict, type Verdict } from "../../testing/verify/verdict.js";
import { formatDiagnostic, printable } from "../../xml/diagnostic.js";
import { printLines } from "../print-lines.js";
import { requireNewFile, requireReportFile, requireScenarioFile } from "../scenario-paths.js";

interface VerifyOptions {
  readonly faults: number;
  /** Seconds for each scenario. */
  readonly budget: number;
  readonly output?: string;
  readonly junit?: string;
  readonly json?: boolean;
}

const BAR_WIDTH = 24;
const LOOKS: Readonly<Record<Verdict["result"], { readonly label: string; readonly junit: JunitCase["result"] }>> = {
  passed: { label: "ok    ", junit: "passed" },
  broken: { label: "BROKEN", junit: "failure" },
  unfinished: { label: "UNSURE", junit: "error" },
};

/** Searches each scenario of the files for a run that breaks a rule. Returns 1 if one does, and 2 if it cannot tell. */
export async function verify(names: string[], options: VerifyOptions): Promise<number> {
  const { output } = options;
  if (output !== undefined) requireNewFile(output, names);
  if (options.junit !== undefined) requireReportFile(options.junit);
  const files: ScenarioFile[] = [];
  for (const name of names) files.push(await openScenarioFile(requireScenarioFile(name)));
  for (const file of files) for (const scenario of file.scenarios) refuseStrayNames(file, scenario);

  const report = new Map<string, JunitCase[]>();
  const verdicts: Verdict[] = [];
  let shortest: { readonly cost: number; readonly text: string } | undefined;
  const pool = new SearchPool();
  const bar = process.stderr.isTTY ? createLogUpdate(process.stderr) : undefined;
  try {
    for (const { file, scenarios, play, copyFor } of files) {
      for (const [index, scenario] of scenarios.entries()) {
        const runner = pool.runnerFor({ name: file.name, index, deadlineMs: Date.now() + options.budget * 1000 });
        const found = await search(options.faults, runner, (progress) => bar?.(drawProgress(scenario.name, progress)));
        bar?.clear();
        const verdict = judgeSearch(scenario, found, play);
        const lines = tellVerdict(verdict);
        const { label, junit } = LOOKS[verdict.result];
        verdicts.push(verdict);
        report.set(file.name, [...(report.get(file.name) ?? []), { name: scenario.name, result: junit, lines }]);
        if (options.json) console.log(JSON.stringify(verdict));
        else printLines([`${label}  ${scenario.name}`, ...lines.map((line) => `        ${line}`)]);

        const [violation] = found.violations;
        const cost = violation ? violation.faults.length * 1e9 + violation.atMs : Infinity;
        if (!violation || output === undefined || cost >= (shortest?.cost ?? Infinity)) continue;
        const { rule, story } = verdict.broken[0] as Verdict["broken"][number];
        // What the scenario expects need not hold once something has gone wrong.
        const test = {
          ...withFaults(scenario, violation.faults),
          name: `never ${rule}`,
          never: scenario.never ?? [],
          expect: undefined,
        };
        shortest = {
          cost,
          text: writeScenario(copyFor(dirname(output), test), [
            "Found by bt-bridge verify. It fails until the tree is mended.",
            ...story,
          ]),
        };
      }
    }
  } finally {
    bar?.done();
    pool.close();
  }

  const count = (result: Verdict["result"]): number => verdicts.filter((each) => each.result === result).length;
  if (options.junit !== undefined) writeText(options.junit, writeJunit(report));
  if (output !== undefined && shortest) writeText(output, shortest.text);
  if (!options.json) {
    const advice =
      output === undefined
        ? "Add -o FILE.yaml to keep the shortest such run as a test."
        : `The shortest such run is now the test ${output}.`;
    const unfinished = count("unfinished") > 0 ? `, ${count("unfinished")} unfinished` : "";
    printLines([
      "",
      ...(count("broken") > 0 ? [advice] : []),
      `${count("passed")} passed, ${count("broken")} failed${unfinished}`,
    ]);
  }
  return count("broken") > 0 ? 1 : count("unfinished") > 0 ? 2 : 0;
}

/** A rule about a misspelt name, or a change to one, would pass every run. So would a run that never starts. */
function refuseStrayNames({ file, play }: ScenarioFile, scenario: Scenario): void {
  const run = play(scenario, true);
  const { broken } = run;
  const { own, shared } = strayScripts(scenario, run);
  const strays = [
    ...own,
    ...shared.filter(({ path }) => path[0] === "anytime" && scenario.pathOf("anytime").length === 1),
    ...strayRuleNames(scenario, run),
    ...strayAnytimeKeys(scenario, run),
    ...(broken?.mistake ? [{ path: broken.rule.path, problem: broken.mistake }] : []),
  ];
  const errors = strays.map(({ path, problem }) =>
    file.locate({ path }, { severity: "error", code: "unknown-name", message: problem }),
  );
  if (errors.length > 0) throw new LoadError(errors.map(formatDiagnostic).join("\n\n"));
  if (run.witness.startMs === undefined) {
    throw new UserError(
      printable(`the run of "${scenario.name}" never starts: it waits for ${run.status.waiting_for.join(", ")}`),
    );
  }
}

function drawProgress(name: string, { faults, share, runs }: Progress): string {
  const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
  return `${bar} ${String(Math.floor(share * 100)).padStart(3)}%  faults: ${faults}  runs: ${runs.toLocaleString("en")}  ${printable(name)}`;
}
