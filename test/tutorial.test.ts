import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { readTutorial, TutorialReader } from "./tutorial-steps.js";

const ROOT = join(import.meta.dirname, "..");
const TSX = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;

it("the steps of docs/tutorial.md that need no ROS print what it shows", { timeout: 900_000 }, async () => {
  const folder = mkdtempSync(join(tmpdir(), "bt-bridge-"));
  const command = [process.execPath, "--import", TSX, join(ROOT, "src/cli/main.ts")];
  const reader = new TutorialReader(folder, command, { ...process.env, AMENT_PREFIX_PATH: "" });
  onTestFinished(async () => {
    for (const shell of reader.shells) await shell.end();
    rmSync(folder, { recursive: true });
  });
  await reader.follow(readTutorial(ROOT).withoutRos);
  expect(await Promise.all(reader.shells.map(({ exited }) => exited))).toEqual([0, 1, 0, 0, 1, 0]);
});
