import { rmSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { Scene } from "../../src/monitor/page/scene.js";
import { openSeekable } from "../../src/monitor/seekable-recording.js";
import { findRecordings } from "../../src/record/find-recordings.js";
import { readHistory } from "../../src/record/read-history.js";
import { recordNode } from "../record/support.js";

const TREE = `<Sequence>
  <AlwaysSuccess/>
  <Retry num_attempts="-1"><ForceFailure><Sleep msec="500"/></ForceFailure></Retry>
</Sequence>`;

async function openWithout(node, suffix) {
  rmSync((await node.shutDown()).replace(".mcap", suffix));
  const [parts] = await findRecordings([node.files.folder]);
  const recording = await openSeekable(readHistory(parts));
  onTestFinished(recording.close);
  return recording;
}

it.each([
  { part: 1, suffix: ".mcap" },
  { part: 3, suffix: ".part0003.mcap" },
])(
  "shows a missing part $part as not recorded, exactly there, and the run whole beside it",
  async ({ part, suffix }) => {
    const node = await recordNode(TREE, { parameters: { record_max_mb: 1 } });
    for (let count = 0; count < 5; count++) {
      await node.advance(5000);
      node.nextPart();
    }
    const { overview, frameAt } = await openWithout(node, suffix);
    expect(overview.durationS).toBeCloseTo(25, 0);
    expect(overview.breaks).toMatchObject([{ kind: "not recorded", why: `part ${part} is missing` }]);
    const [{ startS, endS }] = overview.breaks;
    expect([startS, endS]).toEqual([expect.closeTo(5 * part - 5, 0), expect.closeTo(5 * part, 0)]);
    expect(overview.marks).toContainEqual(expect.objectContaining({ kind: "not recorded", atS: startS }));

    const shownAt = async (timeS) => {
      const scene = new Scene();
      scene.add(await frameAt(timeS));
      return [scene.latest.status.state, scene.standing({ uid: 2 })];
    };
    for (const timeS of part === 1 ? [endS] : [startS - 0.001, endS]) {
      expect(await shownAt(timeS)).toEqual(["running", "succeeded"]);
    }
    for (const timeS of [startS, endS - 0.001]) expect(await shownAt(timeS)).toEqual(["not recorded", "not recorded"]);
  },
);

it("shows the end of a run that ended in a gap, as the next part tells it", async () => {
  const node = await recordNode('<ForceFailure><Sleep msec="1500"/></ForceFailure>', {
    parameters: { record_max_mb: 1 },
  });
  for (let count = 0; count < 2; count++) {
    await node.advance(1000);
    node.nextPart();
  }
  const { overview, frameAt } = await openWithout(node, ".part0002.mcap");
  const [{ id, endS }] = overview.runs;
  expect((await frameAt(endS)).status.state).toBe("not recorded");
  expect((await frameAt(endS, id)).status.state).toBe("failed");
});
