import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { formatDate } from "../../src/explain/parse-time.js";
import { findRecordings } from "../../src/record/find-recordings.js";
import { MemoryDisk } from "../../src/testing/scenario/memory-disk.js";
import { commands, damage, recordFor, recordNode, scratch } from "../record/support.js";
import { serve } from "../runtime/harness.js";

const { why } = commands;

function graphWith(scripts) {
  const graph = new MemoryGraph();
  for (const [name, script] of Object.entries(scripts)) serve(graph, `/${name}`, script);
  return graph;
}

/** The lines under "What happened", without their times of day. */
const accountOf = (text) =>
  text
    .split("What happened\n")[1]
    .split("\n\n")[0]
    .split("\n")
    .map((line) => line.replace(/\d\d:\d\d:\d\d/g, "").trim());

describe("why", () => {
  it("counts a Timeout that fires on every attempt, and gives the time of the last", async () => {
    const tree = '<Retry num_attempts="3"><Timeout msec="2000"><Sleep msec="9000"/></Timeout></Retry>';
    const { failures } = await why.json(await recordFor(7000, tree));
    expect(failures).toMatchObject([{ code: "TIMEOUT", count: 3, atS: expect.closeTo(6, 0) }]);
  });

  it("tells the failed leaf, the server's error, what it read, the attempts and when", async () => {
    const result = { error_code: 104, error_msg: "wheel stuck" };
    const graph = graphWith({ work: { durationMs: 500, outcome: "aborted", result } });
    const parameters = { blackboard: [["size", 4]] };
    const file = await recordFor(2000, '<Retry num_attempts="2"><Work order="{size}"/></Retry>', { graph, parameters });
    const { text } = await why(file);
    expect(text).toMatch(/^Run 1 of Main, begun .*, failed after 1\.1 s\.\nCause: Retry\/Work: ABORTED: .*104/);
    expect(text).toMatch(/wheel stuck.*\n +It read .*order \{size\} = 4/);
    expect(accountOf(text)).toMatchObject([
      "0.0 s  The run started",
      "0.5 s  Work failed after 0.5 s: ABORTED",
      "/work aborted the goal (error 104; wheel stuck).",
      expect.stringMatching(/^It read/),
      "0.5 s  Retry: attempt 2 of 2",
      "1.1 s  Work failed after 0.5 s: ABORTED",
      "1.1 s  The run failed",
      expect.stringContaining("Shutting down"),
    ]);
  });

  it.each([
    {
      tree: '<ReactiveSequence><ScriptCondition name="safe" code="!near"/><Sequence><Drive/></Sequence></ReactiveSequence>',
      says: "0.5 s  ReactiveSequence halted Drive when safe failed",
    },
    {
      tree: '<ReactiveFallback><Sequence><ScriptCondition code="near"/><Dock/></Sequence><Drive/></ReactiveFallback>',
      says: "ReactiveFallback halted Drive when Sequence started",
    },
    {
      tree: '<Timeout msec="300"><Inverter><Drive/></Inverter></Timeout>',
      says: "0.3 s  Timeout halted Drive",
    },
    {
      tree: '<Parallel success_count="1"><Drive/><Sleep msec="200"/></Parallel>',
      says: "Parallel halted Drive when Sleep succeeded",
    },
    { tree: "<Sequence><Drive/></Sequence>", says: "1.0 s  The end of the run halted Drive" },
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
    expect(text).toMatch(/not seen to end\n {2}The goal of Drive on \/drive was last unconfirmed\n {4}CANCEL_REFUSED/);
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

  it("tells a goal's trouble as past once it has ended", async () => {
    const graph = graphWith({ drive: { cancel: "refuse", durationMs: 4000 } });
    const node = await recordNode('<Timeout msec="100"><Drive/></Timeout>', { graph });
    await node.advance(5000);
    const { text } = await why(await node.shutDown());
    expect(text).toMatch(/is unconfirmed\n.*CANCEL_REFUSED.*\n.*4\.0 s .*succeeded\n +Before it ended: CANCEL_REFUSED/);
    expect(text).not.toContain("not seen to end");
  });

  it("gives the values with which a guard last failed", async () => {
    const tree = '<ReactiveFallback><ScriptCondition code="level > 5"/><Sleep msec="9000"/></ReactiveFallback>';
    const node = await recordNode(tree, { parameters: { blackboard: [["level", 4]] } });
    await node.advance(2000);
    node.send("set_blackboard", { level: 1 });
    await node.advance(100);
    const { failures } = await why.json(await node.shutDown());
    expect(failures).toMatchObject([{ inputs: { level: 1 }, count: 1 }]);
  });

  it("tells of a run that a signal paused, and that a later process took up", async () => {
    const graph = graphWith({ drive: {} });
    const store = new MemoryDisk().storeFor(graph);
    const options = { graph, store, record: scratch().folder, parameters: { state_file: "state.json" } };
    await recordFor(500, "<Drive/>", options);
    expect((await why(options.record)).text).toMatch(
      /was paused when the node exited.*SHUTDOWN.*resumed\n {2}Drive\n/s,
    );
    graph.kill("/bt_bridge");
    const later = await recordNode("<Drive/>", options);
    await later.advance(3000);
    later.call("resume");
    await later.advance(3000);
    await later.crash();
    expect((await why(options.record)).text).toMatch(
      /^Run 1 of Main, taken up after a restart.*from state_file.*paused: RESTARTED.*was resumed/s,
    );
    expect(await commands.stats.json([options.record])).toMatchObject({ recordings: 2, runs: 1 });
  });

  it("keeps a name from driving the terminal", async () => {
    const node = await recordNode("<AlwaysFailure/>", { parameters: { autostart: false } });
    node.send("run", { id: "\u001b[2J\nRun 9" });
    await node.advance(100);
    expect((await why(await node.shutDown())).text).toMatch(/^Run \ufffd\[2J Run 9 of Main/);
  });
});

describe("a long run", () => {
  /** A round of two goals each second, in which the third Work aborts. */
  function rounds(ms) {
    const graph = graphWith({
      work: (_, index) => ({ durationMs: 480, outcome: index === 2 ? "aborted" : "succeeded" }),
      drive: { durationMs: 480 },
    });
    const round = '<Sequence><ForceSuccess><Work order="1"/></ForceSuccess><Drive/></Sequence>';
    return recordFor(ms, `<KeepRunningUntilFailure>${round}</KeepRunningUntilFailure>`, { graph });
  }

  it("shows an early incident at its time, between folded repeats", async () => {
    const account = accountOf((await why(await rounds(55_000))).text);
    expect(account.length).toBeLessThan(18);
    expect(account.join("\n")).toMatch(
      /2 times, until.*\n2\.5 s {2}Work failed after 0.5 s: ABORTED.* 5\d times, until/s,
    );
  });

  it("shows any moment: what was running, and what came before and after", async () => {
    const file = await rounds(20_000);
    const { stamp } = await why.json(file);
    const { text } = await why(file, { at: String(stamp + 2.8) });
    expect(text).toMatch(
      /2\.8 s into the run, it was running\.\n.*Drive had begun 0\.3 s before\n.*on \/drive is running/,
    );
    expect(text).toMatch(/Work failed after.*2\.8 s {2}<-- the moment.*Drive succeeded/s);
    expect((await why(file, { at: String(stamp + 99) })).text).toContain("That time was not recorded");
  });
});

it("tells where a part is missing, and when a run ended within it", async () => {
  const node = await recordNode('<Sleep msec="3000"/>', { parameters: { record_max_mb: 2 } });
  await node.advance(1000);
  node.nextPart();
  await node.advance(4000);
  node.nextPart();
  await node.advance(1000);
  const [parts] = await findRecordings([await node.shutDown()]);
  for (const { file } of parts.slice(1, -1)) rmSync(file);
  const { text } = await why(node.record);
  expect(text).toMatch(
    /succeeded after 3\.0 s.* 1\.0 s {2}Not recorded for 4\.0 s: part.* 3\.0 s {2}The run succeeded/s,
  );
});

describe("a recording of format 1", () => {
  // The first release wrote it, and gave "ForceFailure failed." as the cause.
  const [first, second] = ["retry.mcap", "retry.part0002.mcap"].map((name) =>
    join(import.meta.dirname, "fixtures", name),
  );

  it("gets the cause that the node would give today, and replays as the same", async () => {
    expect((await why(first)).text).toMatch(/^Cause: Retry\/Fallback\/Work: ABORTED: .*wheel stuck/m);
    expect(await commands.replay.json(first)).toMatchObject({ ok: true, reachedExit: true });
  });

  it("is picked up in mid-run when its first part is gone", async () => {
    const { write } = scratch();
    expect(await why.json(write("rest.mcap", readFileSync(second)))).toMatchObject({
      ...{ run: "1", outcome: "failed", seconds: expect.closeTo(2.9), reason: { code: "ABORTED" } },
      gaps: ["part 1 is missing"],
    });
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
    expect((await why(file)).text).toMatch(
      /It holds 3 runs \(2 failed, 1 succeeded\).*\n.*\n +a .* failed +ScriptCondition: CONDITION_FALSE/,
    );
  });

  it("lists the runs of every recording in a folder, and says that there are several", async () => {
    const { folder } = scratch();
    await recordFor(100, "<AlwaysFailure/>", { record: join(folder, "old.mcap") });
    await recordFor(500, '<Sleep msec="200"/>', { record: join(folder, "new.mcap") });
    expect((await why(folder)).text).toMatch(/new.mcap.* It is one of 2 recordings there\.\n--list/);
    expect((await why(folder, { list: true })).text).toMatch(
      /old.mcap.*\n.*\n +1 +[\d-]+ [\d:]+ +0\.0 s +failed +AlwaysFailure: FAILED.*\n\n.*new.mcap.*\n.*\n +1 .* 0\.2 s +succeeded$/,
    );
    expect((await why.json(folder, { list: true })).runs).toMatchObject([
      { outcome: "failed" },
      { outcome: "succeeded" },
    ]);
  });

  it("takes the start of an id, if only one run has it", async () => {
    const node = await recordNode("<AlwaysSuccess/>", { parameters: { autostart: false } });
    for (const id of ["order-17", "order-28", "12"]) {
      node.send("run", { id });
      await node.advance(100);
    }
    const file = await node.shutDown();
    expect((await why.json(file, { run: "order-1" })).run).toBe("order-17");
    await expect(why(file, { run: "order" })).rejects.toThrow(
      'several runs start with "order", among them order-17, order-28',
    );
    await expect(why(file, { run: "1" })).rejects.toThrow('no run "1"');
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
