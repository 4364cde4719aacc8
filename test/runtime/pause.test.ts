import { describe, expect, it } from "vitest";
import { z } from "zod";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { serveScripted } from "../../src/adapters/memory/scripted-service.js";
import { nav2Leaves } from "../../src/nav2/nodes/leaves.js";
import { defineActionLeaf } from "../../src/nodes/action-leaf.js";
import { defineServiceLeaf } from "../../src/nodes/service-leaf.js";
import { MemoryDisk } from "../../src/testing/scenario/memory-disk.js";
import { followPace } from "./follow-pace.js";
import { serve, startNode } from "./harness.js";

const TRIGGER = "std_srvs/srv/Trigger";
const action = { type: "test_msgs/action/Fibonacci" };
const leaves = [
  defineServiceLeaf({ id: "Ask", service: { type: TRIGGER }, server: "ask" }),
  defineServiceLeaf({ id: "Pay", service: { type: TRIGGER }, server: "ask", repeatable: false }),
  defineActionLeaf({ id: "Pour", action, server: "work", repeatable: false, toGoal: () => ({}) }),
  defineActionLeaf({
    id: "Weigh",
    action,
    server: "work",
    outputs: { grams: z.unknown() },
    toGoal: () => ({}),
    onResult: ({ grams }) => ({ grams }),
  }),
];

const statuses = (server) => server.seen.map(({ status }) => status);

function answering(graph, delayMs) {
  const requests = [];
  serveScripted(graph, {
    name: "/ask",
    type: TRIGGER,
    delayMs,
    respond: (request) => ({ success: requests.push(request) > 0 }),
  });
  return requests;
}

/** A node whose `Work` runs for 10 s, one second into its run. */
function working(xml, script = {}, options = {}) {
  const graph = options.graph ?? new MemoryGraph();
  const work = serve(graph, "/work", { durationMs: 10_000, ...script });
  const node = startNode(xml, { graph, leaves, ...options });
  graph.advance(1000);
  return { ...node, work };
}

describe("~/pause and ~/resume", () => {
  it("answers once the goal has ended, runs no halt script, and starts only the running leaf again", () => {
    const node = working(
      `<TryCatch catch_on_halt="true" _onHalted="halted := 1">
         <Script code="begun := begun + 1"/><Work _onHalted="halted := 1"/><Script code="caught := 1"/>
       </TryCatch>`,
      { cancelAfterMs: 500 },
      { parameters: { blackboard: [["begun", 0]] } },
    );
    const reply = node.call("pause");
    expect([reply, node.runtime.status.state]).toEqual([{}, "stopping"]);
    node.graph.advance(600);
    expect(reply).toEqual({ success: true, message: "Paused. Every goal has ended." });
    node.graph.advance(60_000);
    expect(node.published("~/status").at(-1)).toMatchObject({
      state: "paused",
      running: ["TryCatch", "TryCatch/Work"],
      reason: { code: "PAUSED" },
    });
    expect(node.call("resume")).toEqual({ success: true, message: "Resumed run 1." });
    node.untilState("succeeded");
    expect(statuses(node.work)).toEqual(["canceled", "succeeded"]);
    expect(["begun", "halted", "caught"].map(node.get)).toEqual([1, undefined, undefined]);
  });

  it.each([
    ['<Sleep msec="3000"/>', "succeeded"],
    ['<Timeout msec="3000"><Work/></Timeout>', "failed"],
  ])("leaves %s the time that it had left", (xml, state) => {
    const node = working(xml);
    node.call("pause");
    node.graph.advance(60_000);
    node.call("resume");
    expect(Math.abs(node.untilState(state) - 2000)).toBeLessThan(80);
  });

  it("counts the time between the last tick and a pause, so that pauses do not stretch a timer", () => {
    const graph = new MemoryGraph();
    const transport = graph.node("/bt_bridge");
    followPace(graph, transport);
    const node = startNode('<Sleep msec="60000"/>', { graph, transport });
    node.untilState("running");
    let ranMs = 0;
    for (let pauses = 0; pauses < 10; pauses++) {
      node.graph.advance(510);
      node.call("pause");
      ranMs += 510;
      node.graph.advance(1000);
      node.call("resume");
      node.untilState("running");
    }
    // Each pause may lose part of a tick period.
    expect(Math.abs(node.runtime.runs.position?.clockMs - ranMs)).toBeLessThan(10 * 20);
  });

  it("works while simulated time stands still", () => {
    const node = working("<Work/>", {}, { parameters: { use_sim_time: true } });
    node.graph.clock.setRate(0);
    const reply = node.call("pause");
    node.until(() => reply.success);
    expect(node.call("resume").success).toBe(true);
    node.graph.advance(5000);
    expect([node.runtime.status.state, statuses(node.work)]).toEqual(["waiting", ["canceled"]]);
    node.graph.clock.setRate(1);
    node.untilState("succeeded");
  });

  it("takes a goal that succeeds in spite of the cancel for a success, and does not resume before it knows", () => {
    const node = working('<Weigh grams="{grams}"/>', { cancel: "refuse", result: { grams: 7 } });
    const reply = node.call("pause");
    node.graph.advance(4000);
    expect(reply).toMatchObject({ success: false, message: expect.stringContaining("unconfirmed") });
    node.call("resume");
    expect(node.runtime.status.waiting_for).toEqual(["the goal of Weigh on /work to end"]);
    node.untilState("succeeded");
    expect([statuses(node.work), node.get("grams")]).toEqual([["succeeded"], 7]);
  });

  it.each([
    ["during the pause", 5000],
    ["after the resume", 100],
  ])("does not repeat a call whose answer comes %s", (_when, pauseMs) => {
    const graph = new MemoryGraph();
    const requests = answering(graph, 3000);
    const node = working("<Pay/>", {}, { graph });
    node.call("pause");
    graph.advance(pauseMs);
    node.call("resume");
    node.untilState("succeeded");
    expect(requests).toHaveLength(1);
  });

  it("fails a leaf that is not repeatable, and sends nothing", () => {
    const node = working("<Pour/>");
    node.call("pause");
    node.call("resume");
    node.untilState("failed");
    expect([node.runtime.status.reason?.code, statuses(node.work)]).toEqual(["INTERRUPTED", ["canceled"]]);
  });

  it("asks the guards before any goal leaves, and a Debounce does not repeat its old answer", () => {
    const node = working(
      '<ReactiveSequence><Debounce msec="500"><ScriptCondition code="safe"/></Debounce><Work/></ReactiveSequence>',
      {},
      { parameters: { blackboard: [["safe", true]] } },
    );
    node.call("pause");
    node.send("set_blackboard", { safe: false });
    node.call("resume");
    node.untilState("failed");
    expect(statuses(node.work)).toEqual(["canceled"]);
  });

  it("keeps the path when it interrupts Nav2's planner, which a halt would make it clear", () => {
    const graph = new MemoryGraph();
    const path = { header: { frame_id: "map" }, poses: [{ pose: { position: { x: 1 } } }] };
    const planner = serve(graph, "/compute_path_to_pose", { durationMs: 5000 });
    const node = startNode('<ComputePathToPose goal="1;0" path="{path}"/>', {
      graph,
      leaves: nav2Leaves,
      parameters: { blackboard: [["path", path]] },
    });
    node.until(() => planner.seen.length === 1);
    node.call("pause");
    node.untilState("paused");
    expect(node.get("path")).toBe(path);
  });

  it("refuses a reload, and lets a stop or a new run drop the paused one", () => {
    const node = working('<Work _onHalted="halted := 1"/>');
    node.call("pause");
    expect(node.call("reload")).toMatchObject({ success: false, message: expect.stringContaining("is paused") });
    expect(node.call("start")).toEqual({ success: true, message: "2" });
    node.untilState("running");
    expect(node.get("halted")).toBe(1);
    node.call("pause");
    node.call("stop");
    node.untilState("stopped");
    expect([node.call("resume").success, node.call("pause").success]).toEqual([false, false]);
  });

  it("holds the next run of on_finish: restart, and is no end for on_finish: exit", () => {
    const again = working("<Work/>", { durationMs: 500 }, { parameters: { on_finish: "restart" } });
    expect(again.runtime.status.state).toBe("succeeded");
    expect(again.call("pause").success).toBe(true);
    again.graph.advance(5000);
    expect([again.runtime.status.state, again.work.seen.length]).toEqual(["paused", 1]);
    again.call("resume");
    again.until(() => again.work.seen.length === 2);

    const once = working("<Work/>", {}, { parameters: { on_finish: "exit" } });
    once.call("pause");
    once.graph.advance(5000);
    expect(once.of("exit")).toEqual([]);
  });
});

describe("state_file", () => {
  /** Starts one process after another on one graph and one disk. */
  function robot(script = {}, diskMs = 0) {
    const graph = new MemoryGraph();
    const disk = new MemoryDisk();
    const work = serve(graph, "/work", { durationMs: 10_000, ...script });
    const saves = [];
    let transport;
    function boot(xml, parameters = {}, wrap = (store) => store) {
      transport?.kill();
      transport = graph.node("/bt_bridge");
      const inner = disk.storeFor(transport, diskMs);
      const store = wrap({ ...inner, save: (...args) => saves.push(graph.nowMs) && inner.save(...args) });
      const options = { graph, transport, store, leaves, settleMs: 100 };
      return startNode(xml, { ...options, parameters: { state_file: "state.json", ...parameters } });
    }
    return { graph, disk, work, saves, boot };
  }

  it("comes up paused whatever autostart says, with its counts, values and timers, and cancels the leftover", () => {
    const { graph, work, boot } = robot({ durationMs: 1000 });
    const xml = `<Timeout msec="60000"><Repeat num_cycles="3"><Work _onSuccess="done += 1"/></Repeat></Timeout>`;
    boot(xml, { blackboard: [["done", 0]] }).until(() => work.seen.length === 3);
    const node = boot(xml, { blackboard: [["done", 0]] });
    expect(node.runtime.status).toMatchObject({ state: "paused", reason: { code: "RESTARTED" } });
    expect(node.runtime.status.running.at(-1)).toBe("Timeout/Repeat/Work");
    graph.advance(120_000);
    expect(statuses(work)).toEqual(["succeeded", "succeeded", "canceled"]);
    node.call("resume");
    node.untilState("succeeded");
    expect([node.get("done"), work.seen.length]).toEqual([3, 4]);
    graph.advance(100);
    expect(boot(xml, { autostart: false, blackboard: [["done", 0]] }).runtime.status.state).toBe("idle");
  });

  it("sends no goal or call before the end of the leaf before it is on disk", () => {
    const { graph, disk, work, boot } = robot({ durationMs: 1000 }, 700);
    const requests = answering(graph, 100);
    const node = boot("<Sequence><Work/><Ask/><Work/></Sequence>");
    const position = () => JSON.parse(disk.text ?? "").run.nodes[0].memory.position;
    node.until(() => requests.length === 1);
    expect(position()).toBe(1);
    node.until(() => work.seen.length === 2);
    expect(position()).toBe(2);
  });

  it("lets no call of a guard that waited for the disk leave during a pause", () => {
    const { graph, work, boot } = robot({}, 700);
    const requests = answering(graph, 10);
    const node = boot("<ReactiveSequence><Ask/><Work/></ReactiveSequence>");
    node.until(() => requests.length === 1);
    graph.advance(300);
    node.call("pause");
    graph.advance(3000);
    expect([requests.length, work.seen]).toEqual([1, []]);
  });

  it.each(["Pay", "Pour"])("holds %s back while a twin keeps it from saving, and until it has saved", (leaf) => {
    const { graph, disk, work, boot } = robot({}, 700);
    const requests = answering(graph, 100);
    const node = boot(`<Sequence><Sleep msec="2000"/><${leaf}/></Sequence>`);
    graph.advance(1500);
    const twin = { process: "0123456789abcdef", uptime: 500, exiting: true };
    node.runtime.step({ kind: "message", topic: "/bt_bridge/status", message: { data: JSON.stringify(twin) } });
    node.until(() => requests.length + work.seen.length === 1);
    expect(JSON.parse(disk.text ?? "").run.nodes[0].memory.position).toBe(1);
  });

  it.each([
    { kind: "shutdown", cause: "SIGTERM.", exitCode: 0 },
    { kind: "stalled", stalledMs: 4000 },
  ])("pauses in place of ending on $kind, and keeps a success that came during the cancel", (input) => {
    const { graph, work, boot } = robot({ durationMs: 2000, cancel: "ignore" });
    const first = boot("<Work/>");
    graph.advance(1000);
    first.runtime.step(input);
    graph.advance(2000);
    expect([first.runtime.status.state, first.of("runEnded")]).toEqual(["paused", []]);
    const second = boot("<Work/>");
    expect(second.runtime.status).toMatchObject({ state: "paused", running: [] });
    second.call("resume");
    second.untilState("succeeded");
    expect(statuses(work)).toEqual(["succeeded"]);
  });

  it.each([
    { leaf: "Ask", by: "a signal, and answered in time", answerMs: 2000, state: "succeeded", calls: 1 },
    { leaf: "Ask", by: "a signal, and not answered in time", answerMs: 4500, state: "failed", calls: 1 },
    { leaf: "Ask", by: "a crash", answerMs: 2000, state: "succeeded", calls: 2 },
    { leaf: "Pay", by: "a crash", answerMs: 2000, state: "failed", calls: 1 },
  ])("after $leaf was cut off by $by, has called $calls times", ({ leaf, by, answerMs, state, calls }) => {
    const { graph, boot } = robot();
    const requests = answering(graph, answerMs);
    const first = boot(`<${leaf}/>`);
    graph.advance(1000);
    if (by !== "a crash") {
      first.shutDown();
      first.until(() => first.of("exit").length > 0);
      graph.advance(10);
    }
    const second = boot(`<${leaf}/>`);
    second.call("resume");
    second.untilState(state);
    expect(requests).toHaveLength(calls);
  });

  it("writes once a second while nothing but guards and the clock move, and not at all during a pause", () => {
    const { graph, saves, boot } = robot({ durationMs: Infinity });
    const node = boot(`<ReactiveSequence><Debounce msec="100"><Inverter><AlwaysFailure/></Inverter></Debounce>
      <Retry num_attempts="2" current_attempt="{attempt}"><Work/></Retry></ReactiveSequence>`);
    graph.advance(1000);
    saves.length = 0;
    graph.advance(10_000);
    expect(saves).toHaveLength(10);
    node.call("pause");
    graph.advance(1000);
    saves.length = 0;
    graph.advance(10_000);
    expect(saves).toEqual([]);
  });

  it.each([
    ["<Sequence><Work/><Drive/></Sequence>", "it has nothing where this one has <Drive> at Sequence/Drive"],
    ['<Sequence><Work server_name="other"/></Sequence>', 'this one has <Work server_name="other">'],
    ['<root BTCPP_format="4"><BehaviorTree ID="Other"><Work/></BehaviorTree></root>', "made for the tree Main"],
  ])("moves nothing for the edited tree %s", (xml, why) => {
    const { graph, work, boot } = robot();
    boot("<Sequence><Work/></Sequence>").until(() => work.seen.length === 1);
    const node = boot(xml, { on_finish: "restart" });
    graph.advance(20_000);
    expect(node.runtime.status).toMatchObject({ state: "idle", reason: { code: "BAD_STATE_FILE" } });
    expect([node.logs("error")[0], statuses(work)]).toEqual([expect.stringContaining(why), ["canceled"]]);
    expect(node.published("/diagnostics").at(-1).status.at(-1)).toMatchObject({ level: 2 });
    expect(node.call("start").success).toBe(true);
  });

  it("pauses each later run too while the disk fails, before it sends anything", () => {
    const { graph, work, boot } = robot({ durationMs: 1000 });
    const node = boot("<Work/>", { on_finish: "restart" }, (store) => ({ ...store, save() {} }));
    node.untilState("paused");
    node.call("resume");
    graph.advance(30_000);
    expect([node.runtime.runs.id, node.runtime.status.reason?.code]).toEqual(["2", "STATE_NOT_SAVED"]);
    expect(statuses(work)).toEqual(["succeeded"]);
  });

  it("still gives way to a person's goal between two of its own, after a restart", () => {
    const { graph, boot } = robot();
    const drive = serve(graph, "/drive", { durationMs: 500 });
    const xml = '<Sequence _stopOnCancel="true"><Drive/><Sleep msec="9000"/><Drive/></Sequence>';
    boot(xml);
    graph.advance(2000);
    const node = boot(xml);
    node.call("resume");
    graph.advance(1000);
    const goals = [{ goalId: "f".repeat(32), status: "executing" }];
    node.runtime.step({ kind: "goalStatuses", server: "/drive", goals });
    node.untilState("stopped");
    expect([node.runtime.status.reason?.code, drive.seen.length]).toEqual(["CANCELED", 1]);
  });

  it("pauses when the disk does not answer, goes on without it when told to, and says when it is back", () => {
    const { graph, work, boot } = robot();
    let isHung = true;
    const node = boot("<Work/>", {}, (store) => ({ ...store, save: (...args) => isHung || store.save(...args) }));
    node.untilState("paused");
    expect([node.runtime.status.reason?.code, work.seen]).toEqual(["STATE_NOT_SAVED", []]);
    node.call("resume");
    node.until(() => work.seen.length === 1);
    isHung = false;
    graph.advance(1100);
    expect(node.logs("info")).toContain("The state file state.json is being saved again.");
  });
});
