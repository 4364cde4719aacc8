import { readText } from "../../app/files.js";
import { UserError } from "../../app/user-error.js";
import { CaseFileError, parseCases } from "../../testing/cases.js";
import { runCase } from "../../testing/run-case.js";
import type { ScenarioResult } from "../../testing/scenario/judge-scenario.js";
import { printable } from "../../xml/diagnostic.js";

type Test = () => ScenarioResult;

/** `bt-bridge test`: runs the tests in the files, and gives the exit code. Every file is read before any test runs. */
export async function test(files: string[], options: { json?: boolean }): Promise<number> {
  const tests: Test[][] = [];
  for (const file of files) tests.push(await readTests(file));
  const counts = { passed: 0, failed: 0, recorded: 0 };
  for (const run of tests.flat()) {
    const result = run();
    const { name, ok, actual } = result;
    counts[ok === null ? "recorded" : ok ? "passed" : "failed"]++;
    console.log(options.json ? JSON.stringify({ name, ok, actual }) : describe(result));
  }
  if (!options.json) {
    const recorded = counts.recorded > 0 ? `, ${counts.recorded} with nothing to expect` : "";
    console.log(`\n${counts.passed} passed, ${counts.failed} failed${recorded}`);
  }
  return counts.failed > 0 ? 1 : 0;
}

async function readTests(file: string): Promise<Test[]> {
  if (/\.xml$/i.test(file)) {
    throw new UserError(
      `${printable(file)} is a tree, and "test" takes a .yaml or .jsonl file of tests. To find a tree's mistakes, use "bt-bridge check"`,
    );
  }
  if (/\.ya?ml$/i.test(file)) return (await import("../../app/scenario-file.js")).readScenarioFile(file);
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
