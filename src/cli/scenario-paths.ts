import { resolve } from "node:path";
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

/** Refuses, before any work is done, to write a test that `test` would not read, or over what it is made from. */
export function requireNewFile(output: string, inputs: readonly string[]): void {
  if (!isScenarioFile(output))
    throw new UserError(`cannot write ${printable(output)}: a test's name must end in .yaml`);
  if (inputs.some((input) => resolve(input) === resolve(output))) {
    throw new UserError(
      `cannot write ${printable(output)}: it is one of the files to read. Give the test another name`,
    );
  }
}
