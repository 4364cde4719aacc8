import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { Child } from "../ros/support/child.js";

const MAIN = join(import.meta.dirname, "../../src/cli/main.ts");

it.each([
  { args: ["demo", "--ros-args", "-p", "record:=run.mcap"], says: 'only "run" takes --ros-args' },
  { args: ["replay", "run.mcap", "--plugin", "a.js", "--monitor"], says: "cannot be used with option '--plugin" },
  { args: ["test", import.meta.dirname], says: "it is a folder. Name a file" },
  { args: ["test", "tree.xml"], says: 'use "bt-bridge check"' },
])("a mistake ends with exit code 2 and one line: $says", { timeout: 120_000 }, async ({ args, says }) => {
  const child = new Child(process.execPath, ["--import", "tsx", MAIN, ...args], process.env);
  onTestFinished(() => child.end());
  expect(await child.exited).toBe(2);
  expect([child.stdout, child.stderr.trim().split("\n")]).toEqual(["", [expect.stringContaining(says)]]);
});
