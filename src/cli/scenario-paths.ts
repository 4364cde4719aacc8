import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { readText } from "../app/files.js";
import { UserError } from "../app/user-error.js";
import { printable } from "../xml/diagnostic.js";

export function isScenarioFile(file: string): boolean {
  return /\.ya?ml$/i.test(file);
}

export function requireScenarioFile(file: string): string {
  if (isScenarioFile(file)) return file;
  throw new UserError(
    `${printable(file)} is not a scenario file. Name a .yaml file that has a tree, its servers and your rules`,
  );
}

/** Refuses, before any work is done, to write a test that `test` would not read, or over a file of the user's. */
export function requireNewFile(output: string, inputs: readonly string[]): void {
  if (!isScenarioFile(output))
    throw new UserError(`cannot write ${printable(output)}: a test's name must end in .yaml`);
  if (inputs.some((input) => resolve(input) === resolve(output))) {
    throw new UserError(
      `cannot write ${printable(output)}: it is one of the files to read. Give the test another name`,
    );
  }
  requireReplaceable(output, /^# (Found|Extracted) by bt-bridge /, "a test that verify or extract wrote");
}

/** In `--junit tests/*.yaml`, the shell makes the first test the report. */
export function requireReportFile(output: string): void {
  requireReplaceable(output, /<testsuites?\b/, "a JUnit report");
}

function requireReplaceable(output: string, mark: RegExp, kind: string): void {
  const cannot = `cannot write ${printable(output)}`;
  if (!existsSync(dirname(output))) throw new UserError(`${cannot}: its folder does not exist`);
  if (!existsSync(output) || statSync(output).size === 0 || mark.test(readText(output))) return;
  throw new UserError(`${cannot}: it exists, and is not ${kind}. Give another name, or delete it`);
}
