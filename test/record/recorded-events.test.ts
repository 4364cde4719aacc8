import { rmSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { windReel } from "../../src/monitor/seekable-recording.js";
import { findRecordings } from "../../src/record/find-recordings.js";
import { recordedEvents } from "../../src/record/recorded-events.js";
import { recordNode } from "./support.js";

it.each([
  { part: 1, suffix: ".mcap" },
  { part: 2, suffix: ".part0002.mcap" },
])("the slider of a recording without part $part keeps its length, and marks the gap", async ({ part, suffix }) => {
  const tree = '<Retry num_attempts="-1"><ForceFailure><Sleep msec="500"/></ForceFailure></Retry>';
  const node = await recordNode(tree, { parameters: { record_max_mb: 1 } });
  await node.advance(25_000);
  const file = await node.shutDown();
  rmSync(file.replace(".mcap", suffix));
  const [recording] = await findRecordings([node.files.folder]);
  const reel = await windReel(recordedEvents(recording));
  onTestFinished(reel.close);
  expect(reel.durationS).toBeCloseTo(25, 0);
  expect(reel.marks.map(({ message }) => message)).toContain(`The recording has a gap: part ${part} is missing.`);
});
