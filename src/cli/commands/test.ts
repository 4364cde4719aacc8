import { readText, writeText } from "../../app/files.js";
import { UserError } from "../../app/user-error.js";
import { descendants } from "../../render/drawn-node.js";
import { CaseFileError, parseCases } from "../../testing/cases.js";
import { drawCoverage, gapsOf, mergeActivity, tellCoverage } from "../../testing/coverage.js";
import { type JunitCase, writeJunit } from "../../testing/junit.js";
import { runCase } from "../../testing/run-case.js";
import type { ScenarioResult } from "../../testing/scenario/judge-scenario.js";
import type { TreeActivity } from "../../testing/scenario/witness.js";
import { printable } from "../../xml/diagnostic.js";
import { printLines } from "../print-lines.js";
import { isScenarioFile, requireReportFile } from "../scenario-paths.js";

type Test = () => ScenarioResult;

interface TestOptions {
  readonly json?: boolean;
  readonly coverage?: boolean;
  /** For the drawing of the coverage. */
  readonly output?: string;
  readonly junit?: string;
}

/** `bt-bridge test`: runs the tests in the files, and gives the exit code. Every file is read before any test runs. */
export async function test(files: string[], options: TestOptions): Promise<number> {
  const { output } = options;
  if (output !== undefined && !(options.coverage && /\.svg$/i.test(output))) {
    throw new UserError("-o takes the drawing of the coverage, as in --coverage -o tree.svg");
  }
  if (options.junit !== undefined) requireReportFile(options.junit);
  const tests: Test[][] = [];
  for (const file of files) tests.push(await readTests(file));
  const counts = { passed: 0, failed: 0, recorded: 0 };
  const report = new Map<string, JunitCase[]>();
  const activity: TreeActivity[] = [];
  for (const [index, file] of files.entries()) {
    const cases = report.get(file) ?? [];
    report.set(file, cases);
    for (const run of tests[index] ?? []) {
      const result = run();
      const { name, ok, actual, notes, trees = [] } = result;
      counts[ok === null ? "recorded" : ok ? "passed" : "failed"]++;
      cases.push(
        ok === null
          ? { name, result: "skipped", lines: ["It expects nothing."] }
          : { name, result: ok ? "passed" : "failure", lines: notes },
      );
      activity.push(...trees);
      console.log(options.json ? JSON.stringify({ name, ok, actual }) : describe(result));
    }
  }
  if (options.junit !== undefined) writeText(options.junit, writeJunit(report));
  if (options.coverage) reportCoverage(mergeActivity(activity), options);
  if (!options.json) {
    const recorded = counts.recorded > 0 ? `, ${counts.recorded} with nothing to expect` : "";
    console.log(`\n${counts.passed} passed, ${counts.failed} failed${recorded}`);
  }
  return counts.failed > 0 ? 1 : 0;
}

/** The second tree's drawing is NAME-2.svg, and so on. */
function reportCoverage(trees: readonly TreeActivity[], { json, output }: TestOptions): void {
  if (trees.length === 0)
    throw new UserError("--coverage counts what scenarios do, and none was given. Name a .yaml file");
  for (const [index, tree] of trees.entries()) {
    const drawing = index === 0 ? output : output?.replace(/\.svg$/i, `-${index + 1}$&`);
    if (drawing !== undefined) writeText(drawing, drawCoverage(tree));
    const nodes = descendants(tree.root).map((node) => ({ path: node.path, never: gapsOf(node, tree) }));
    if (json) console.log(JSON.stringify({ coverage: { file: tree.file, tree: tree.treeId, nodes } }));
    else printLines(["", ...tellCoverage(tree), ...(drawing === undefined ? [] : [`Drawn in ${drawing}.`])]);
  }
}

async function readTests(file: string): Promise<Test[]> {
  if (/\.xml$/i.test(file)) {
    throw new UserError(
      `${printable(file)} is a tree, and "test" takes a .yaml or .jsonl file of tests. To find a tree's mistakes, use "bt-bridge check"`,
    );
  }
  if (isScenarioFile(file)) return (await import("../../app/scenario-file.js")).readScenarioFile(file);
  try {
    return parseCases(readText(file), file).map((testCase) => () => runCase(testCase));
  } catch (error) {
    throw error instanceof CaseFileError ? new UserError(printable(error.message)) : error;
  }
}

function describe({ name, ok, actual, notes }: ScenarioResult): string {
  if (ok) return printable(`ok    ${name}`);
  const details = ok === null ? [`"expect": ${JSON.stringify(actual)}`, ...notes] : notes;
  const lines = details.flatMap((note) => note.split("\n")).map((line) => `      ${line}`);
  return [`${ok === null ? "new " : "FAIL"}  ${name}`, ...lines].map(printable).join("\n");
}
