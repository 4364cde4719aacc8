import { rmSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { openSeekable } from "../../src/monitor/seekable-recording.js";
import { findRecordings } from "../../src/record/find-recordings.js";
import { readHistory } from "../../src/record/read-history.js";
import { recordNode } from "../record/support.js";

const TREE = `<Sequence>
  <AlwaysSuccess/>
  <Retry num_attempts="-1"><ForceFailure><Sleep msec="500"/></ForceFailure></Retry>
</Sequence>`;

it("shows a missing part as not recorded, exactly there, and the run whole on both sides", async () => {
  const node = await recordNode(TREE, { parameters: { record_max_mb: 1 } });
  for (let part = 0; part < 5; part++) {
    await node.advance(5000);
    node.nextPart();
  }
  const file = await node.shutDown();
  rmSync(file.replace(".mcap", ".part0002.mcap"));
  const [parts] = await findRecordings([node.files.folder]);
  const { overview, frameAt, close } = await openSeekable(readHistory(parts));
  onTestFinished(close);
  expect(overview.durationS).toBeCloseTo(25, 0);
  expect(overview.breaks).toMatchObject([{ kind: "not recorded", why: "part 2 is missing" }]);
  const [{ startS, endS }] = overview.breaks;
  expect(overview.marks).toContainEqual(expect.objectContaining({ kind: "not recorded", atS: startS }));

  const shownAt = async (timeS) => {
    const { status, nodes } = await frameAt(timeS);
    return [status.state, nodes.find(({ uid }) => uid === 2).standing];
  };
  expect(await shownAt(startS - 0.001)).toEqual(["running", "succeeded"]);
  expect((await shownAt(endS))[0]).toBe("running");
  for (const timeS of [startS, endS - 0.001]) expect(await shownAt(timeS)).toEqual(["not recorded", "not recorded"]);
});
