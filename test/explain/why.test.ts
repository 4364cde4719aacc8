import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { formatDate } from "../../src/explain/parse-time.js";
import { commands, damage, recordFor, recordNode, scratch } from "../record/support.js";
import { serve } from "../runtime/harness.js";

const { why } = commands;

function graphWith(scripts) {
  const graph = new MemoryGraph();
  for (const [name, script] of Object.entries(scripts)) serve(graph, `/${name}`, script);
  return graph;
}

describe("why", () => {
  it("tells the failed leaf, the server's error, what it read, the attempts and each goal's fate", async () => {
    const result = { error_code: 104, error_msg: "wheel stuck" };
    const graph = graphWith({ work: { durationMs: 500, outcome: "aborted", result } });
    const parameters = { blackboard: [["size", 4]] };
    const file = await recordFor(2000, '<Retry num_attempts="2"><Work order="{size}"/></Retry>', { graph, parameters });
    const { text } = await why(file);
    expect(text).toMatch(/^Run 1 of Main, begun .*, failed after 1\.1 s\.\nCause: Retry\/Work: ABORTED: .*104/);
    expect(text).toMatch(/Retry\/Work 2 times, last at 1\.1 s\n.*wheel stuck.*\n +It read .*order \{size\} = 4/);
    expect(text).toContain("Retry failed on attempt 2 of 2");
    expect(text.match(/Retry\/Work on \/work was aborted by its server/g)).toHaveLength(2);
  });

  it.each([
    {
      tree: '<ReactiveSequence><ScriptCondition name="safe" code="!near"/><Sequence><Drive/></Sequence></ReactiveSequence>',
      says: "ReactiveSequence halted Sequence/Drive when safe failed, at 0.5 s",
    },
    {
      tree: '<ReactiveFallback><Sequence><ScriptCondition code="near"/><Dock/></Sequence><Drive/></ReactiveFallback>',
      says: "ReactiveFallback halted Drive when Sequence started",
    },
    {
      tree: '<Timeout msec="300"><Inverter><Drive/></Inverter></Timeout>',
      says: "Timeout halted Inverter/Drive, at 0.3 s",
    },
    {
      tree: '<Parallel success_count="1"><Drive/><Sleep msec="200"/></Parallel>',
      says: "Parallel halted Drive when Sleep succeeded",
    },
    { tree: "<Sequence><Drive/></Sequence>", says: "The end of the run halted Sequence/Drive, at 1.0 s" },
  ])("says that $says", async ({ tree, says }) => {
    const graph = graphWith({ drive: {}, dock: {} });
    const node = await recordNode(tree, { graph, parameters: { blackboard: [["near", false]] } });
    await node.advance(500);
    node.send("set_blackboard", { near: true });
    await node.advance(500);
    const { text } = await why(await node.shutDown());
    expect(text).toContain(says);
    expect(text).toContain("Drive on /drive was cancelled, and has ended");
  });

  it("keeps the 20 latest failures of an endless Retry", async () => {
    const checks = Array.from({ length: 25 }, (_, n) => `<ScriptCondition name="c${n}" code="false"/>`).join("");
    const tree = `<Retry num_attempts="-1"><Fallback>${checks}</Fallback></Retry>`;
    const { failures, retries } = await why.json(await recordFor(200, tree));
    expect(failures.map(({ node }) => node.split("/").at(-1))).toEqual(
      Array.from({ length: 20 }, (_, n) => `c${n + 5}`),
    );
    expect(retries).toMatchObject([{ of: -1, result: "halted" }]);
  });

  it("sets apart a goal whose end was never confirmed", async () => {
    const { text } = await why(await recordFor(500, "<Drive/>", { graph: graphWith({ drive: { cancel: "refuse" } }) }));
    expect(text).toMatch(/not seen to end\n {2}Drive on \/drive was last unconfirmed\n {4}CANCEL_REFUSED/);
  });

  it("explains a run that never ended, and what the next process did about its goal", async () => {
    const graph = graphWith({ drive: {} });
    const record = scratch().folder;
    const crashed = await recordNode("<Drive/>", { graph, record });
    await crashed.advance(1500);
    await crashed.crash();
    expect((await why(record)).text).toMatch(/never ended.*Running at that point\n {2}Drive\n.*was last active/s);
    await recordFor(5000, "<Drive/>", { graph, record, parameters: { autostart: false } });
    expect(await why.json(record)).toMatchObject({
      outcome: "unfinished",
      goals: [{ node: "Drive", outcome: "canceled", afterRestart: true }],
    });
  });

  it("says what a run that never ticked was waiting for", async () => {
    const file = await recordFor(500, "<Drive/>", { parameters: { wait_for_active: ["bt_navigator"] } });
    expect((await why(file)).text).toMatch(/was stopped.*SHUTDOWN.*still waiting for .*bt_navigator/s);
  });

  it("follows a goal into the next run, and keeps that run's goals out", async () => {
    const node = await recordNode("<Drive/>", { graph: graphWith({ drive: { cancelAfterMs: 400 } }) });
    await node.advance(500);
    node.send("run", { id: "next" });
    await node.advance(1000);
    const file = await node.crash();
    expect(await why.json(file, { run: "1" })).toMatchObject({
      reason: { code: "PREEMPTED" },
      goals: [{ outcome: "canceled" }],
    });
    expect(await why.json(file)).toMatchObject({ run: "next", goals: [{ state: "active" }], halts: [] });
  });

  it("keeps a name from driving the terminal", async () => {
    const node = await recordNode("<AlwaysFailure/>", { parameters: { autostart: false } });
    node.send("run", { id: "\u001b[2J\nRun 9" });
    await node.advance(100);
    expect((await why(await node.shutDown())).text).toMatch(/^Run \ufffd\[2J Run 9 of Main/);
  });
});

describe("choosing a run", () => {
  async function threeRuns() {
    const node = await recordNode('<ScriptCondition code="ok"/>', { parameters: { autostart: false } });
    for (const request of [
      { id: "a", ok: false },
      { id: 7, ok: true },
      { id: 7, ok: false },
    ]) {
      await node.advance(10_000);
      node.send("run", { id: request.id, values: { ok: request.ok } });
    }
    await node.advance(1000);
    return node.shutDown();
  }

  it("takes the latest, or the latest with an id, or the one at a time", async () => {
    const file = await threeRuns();
    const { started } = await why.json(file, { at: "1025" });
    const date = formatDate(Date.parse(started));
    const pick = async (choice) => {
      const { run, outcome } = await why.json(file, choice);
      return `${run} ${outcome}`;
    };
    expect([await pick({}), await pick({ run: "7" }), await pick({ run: "a" })]).toEqual([
      "7 failed",
      "7 failed",
      "a failed",
    ]);
    for (const at of ["1025", started, date, date.slice(11)]) expect(await pick({ at })).toBe("7 succeeded");
    expect((await why(file)).text).toContain("Other runs in it: 2, among them a (failed).");
  });

  it("says so when it passes over a newer recording that cannot be read", async () => {
    const { folder } = scratch();
    await recordFor(100, "<AlwaysSuccess/>", { record: join(folder, "old.mcap") });
    const newer = await recordFor(100, "<AlwaysFailure/>", { record: join(folder, "new.mcap") });
    damage(newer, (bytes) => bytes.subarray(0, 2000));
    expect((await why(folder)).text).toMatch(/succeeded.*A later run may be missing: \S*new.mcap ends before/s);
    await expect(why(folder, { run: "2" })).rejects.toThrow(/no run "2".*new.mcap ends before/);
  });

  it("says what there is when nothing matches", async () => {
    const file = await threeRuns();
    await expect(why(file, { run: "b" })).rejects.toThrow('no run "b". The latest runs are: a, 7');
    await expect(why(file, { at: "5" })).rejects.toThrow(/no run had begun by 5\. .*ROS time 1010/);
    for (const at of ["noon", "25:61", "3 May"]) await expect(why(file, { at })).rejects.toThrow("--at cannot be");
    const idle = await recordFor(100, "<AlwaysSuccess/>", { parameters: { autostart: false } });
    await expect(why(idle)).rejects.toThrow("no run was recorded");
  });
});
