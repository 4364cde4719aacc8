import { printable } from "../xml/diagnostic.js";

/** Prints lines that hold text from a user's file, so that none of it can drive the terminal. */
export function printLines(lines: readonly string[]): void {
  console.log(lines.map(printable).join("\n"));
}
