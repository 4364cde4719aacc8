import { rmSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { frameSince } from "../../src/monitor/present.js";
import { openSeekable } from "../../src/monitor/seekable-recording.js";
import { withLines } from "../../src/monitor/view-event.js";
import { applyViewEvent, createView } from "../../src/monitor/view-state.js";
import { findRecordings } from "../../src/record/find-recordings.js";
import { readHistory } from "../../src/record/read-history.js";
import { commands, recordNode } from "../record/support.js";
import { serve } from "../runtime/harness.js";

const RUNS = Number(process.env.AGREEMENT_RUNS ?? 25);
const SEED = Number(process.env.AGREEMENT_SEED ?? 1);

const leaf = fc.constantFrom(
  ...['<Work order="1"/>', '<Work order="2"/>', "<Drive/>", "<Drive/>", '<Sleep msec="250"/>'],
  ...['<ScriptCondition code="flag"/>', '<ScriptCondition code="!flag"/>', '<Script code="n := flag ? nothing : 1"/>'],
);
const DECORATORS = [
  'Retry num_attempts="3"',
  'Repeat num_cycles="3"',
  'Timeout msec="450"',
  "Inverter",
  "ForceFailure",
];
const CONTROLS = ["Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "SequenceWithMemory", "RecoveryNode"];
const wrap = (tag, ...children) => `<${tag}>${children.join("")}</${tag.split(" ")[0]}>`;

function tree(depth) {
  if (depth === 0) return leaf;
  const child = fc.oneof(leaf, { arbitrary: tree(depth - 1), weight: 3 });
  return fc.oneof(
    fc.tuple(fc.constantFrom(...DECORATORS), child).map((parts) => wrap(...parts)),
    { arbitrary: fc.tuple(fc.constantFrom(...CONTROLS), child, child).map((parts) => wrap(...parts)), weight: 2 },
  );
}

const ACTS = {
  wait() {},
  run: (node) => node.send("run", {}),
  stop: (node) => node.call("stop"),
  pause: (node) => node.call("pause"),
  resume: (node) => node.call("resume"),
  flip: (node) => node.send("set_blackboard", { flag: !node.runtime.runs.blackboard.get("flag") }),
};

const shift = fc.record({
  body: tree(3),
  outcomes: fc.array(fc.constantFrom("succeeded", "aborted"), { minLength: 3, maxLength: 3 }),
  refusesCancels: fc.boolean(),
  steps: fc.array(
    fc.record({
      act: fc.constantFrom("wait", "wait", "run", "run", "stop", "pause", "resume", "resume", "flip"),
      forMs: fc.constantFrom(7, 60, 330, 710, 2300),
      endsPart: fc.boolean(),
    }),
    { minLength: 6, maxLength: 9 },
  ),
  isKilled: fc.boolean(),
  isPartKept: fc.array(fc.boolean(), { minLength: 10, maxLength: 10 }),
});

/** Plays a shift, and gives what the node and its live page said after each step. */
async function play({ body, outcomes, refusesCancels, steps, isKilled }) {
  const graph = new MemoryGraph();
  serve(graph, "/work", (_, index) => ({ durationMs: 200, outcome: outcomes[index % 3] }));
  serve(graph, "/drive", { durationMs: 2600, cancelAfterMs: 40, ...(refusesCancels && { cancel: "refuse" }) });
  const view = createView();
  const parameters = { blackboard: [["flag", false]], record_max_mb: 2 };
  const node = await recordNode(body, {
    graph,
    parameters,
    observers: [withLines((event) => applyViewEvent(view, event))],
  });
  const moments = [];
  for (const { act, forMs, endsPart } of steps) {
    ACTS[act](node);
    await node.advance(forMs);
    // A write makes a step, so that the live page has this very moment.
    node.send("set_blackboard", {});
    moments.push({ status: node.runtime.status, live: structuredClone(frameSince(view, 0)) });
    await node.advance(1);
    if (endsPart) node.nextPart();
    await node.advance(1);
  }
  await (isKilled ? node.crash() : node.shutDown());
  return { moments, folder: node.files.folder };
}

/** The ROS time at which a part begins. */
async function startOf(part) {
  for await (const event of readHistory([part])) return event.kind === "gap" ? event.until.stamp : 0;
}

/** What a page shows, with its times as ROS time to the millisecond. */
function shown({ status, latestRun, nodes, goals, stamp, timeS }) {
  const ms = (atS) => (atS === undefined ? atS : Math.round((stamp - timeS + atS) * 1000));
  return {
    ...{ state: status.state, reason: status.reason, running: status.running, nowMs: ms(timeS) },
    run: latestRun && [latestRun.id, latestRun.state, ms(latestRun.atS), ms(latestRun.endS)],
    failures: status.failures.map(({ node, code, message, count, atS }) => [node, code, message, count, ms(atS)]),
    nodes: nodes.map((node) => [node.uid, node.standing, node.isFaded, node.isCause, node.tries, ms(node.startS)]),
    goals: goals.map(({ id, fate, run, atS }) => [id, fate, run, ms(atS)]),
  };
}

it("the node, its live page, the page on its recording and why agree at any moment, with any parts missing", async () => {
  const seen = new Set();
  const agree = fc.asyncProperty(shift, async (given) => {
    const { moments, folder } = await play(given);
    const [all] = await findRecordings([folder]);
    const starts = await Promise.all(all.map(startOf));
    const kept = all.filter(
      (_, index) => given.isPartKept[index] || !given.isPartKept.slice(0, all.length).includes(true),
    );
    for (const part of all) if (!kept.includes(part)) rmSync(part.file);
    const page = await openSeekable(readHistory(kept));
    const firstStamp = (await page.frameAt(0)).stamp;
    for (const { status, live } of moments) {
      const stamp = live.stamp + 1e-5;
      // The cap may have deleted the first parts too.
      const part = all.findLast((_, index) => starts[index] <= stamp)?.header.part ?? 0;
      const recorded = await page.frameAt(stamp - firstStamp);
      const story = await commands.why.json(folder, { at: String(stamp) }).catch((error) => error);
      expect(live.status).toMatchObject({ state: status.state, reason: status.reason, running: status.running });
      if (kept.some(({ header }) => header.part === part)) {
        expect(shown(recorded)).toEqual(shown(live));
        expect(story.at).toMatchObject({ state: status.state, reason: status.reason, stamp: expect.closeTo(stamp, 4) });
        expect([story.run, story.at.atS]).toEqual([
          live.latestRun.id,
          expect.closeTo(live.timeS - live.latestRun.atS, 3),
        ]);
        for (const { node } of story.at.running) expect(status.running).toContain(node);
        seen.add(status.state);
      } else if (kept.at(-1).header.part > part) {
        expect(recorded.status).toMatchObject({ state: "not recorded", reason: null, running: [] });
        if (story instanceof Error) expect(story.message).toMatch(/no recorded run had begun.*missing/);
        else expect(story.at).toMatchObject({ state: "not recorded", reason: null, stamp: expect.closeTo(stamp, 4) });
        seen.add("not recorded");
      } else {
        expect(recorded.isCutOff).toBe(true);
        expect(story.at).toMatchObject({
          isAfterEnd: true,
          state: recorded.status.state,
          stamp: expect.closeTo(recorded.stamp, 4),
        });
        seen.add("cut off");
      }
    }
    await page.close();
  });
  await fc.assert(agree, { numRuns: RUNS, seed: SEED, endOnFailure: true });
  expect([...seen]).toEqual(
    expect.arrayContaining(["running", "paused", "stopping", "stopped", "failed", "not recorded", "cut off"]),
  );
}, 300_000);
