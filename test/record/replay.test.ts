import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { readParameters } from "../../src/app/node-parameters.js";
import { fallback, sequence } from "../../src/engine/controls/sequence.js";
import { RosLink } from "../../src/runtime/ros-link.js";
import { Runtime } from "../../src/runtime/runtime.js";
import { aborts, poseAt, scriptedNav2 } from "../nav2/navigator/scripted-nav2.js";
import { replanning, TREES } from "../nav2/navigator/trees.js";
import { document, serve } from "../runtime/harness.js";
import { chunksOf, commands, damage, recordFor, recordNode, scratch } from "./support.js";

const { replay, why, stats } = commands;
const MISSION = '<Fallback><Work order="1"/><Sequence><Say text="plan B"/><Drive/></Sequence></Fallback>';
const FOREVER = '<Sleep msec="3600000"/>';

function recordMission() {
  const graph = new MemoryGraph();
  serve(graph, "/work", { durationMs: 200, outcome: "aborted" });
  serve(graph, "/drive", { durationMs: 300 });
  return recordFor(1000, MISSION, { graph });
}

afterEach(() => vi.restoreAllMocks());

describe("a replay finds no difference", () => {
  it("under lost and late packets, refusals, restarts and operators", async () => {
    const tree = `<ReactiveFallback><Sequence><ScriptCondition code="low"/><Dock/></Sequence>
      <Retry num_attempts="3"><Timeout msec="900"><Drive/></Timeout></Retry></ReactiveFallback>`;
    const deed = fc.constantFrom("low", "high", "stop", "start", "reload", "restart", "run");
    const faults = fc.record({
      delays: fc.array(fc.constantFrom(1, 1, 1, 30, 2500, "drop"), { minLength: 5 }),
      cancel: fc.constantFrom("accept", "refuse", "ignore"),
      deeds: fc.array(deed, { minLength: 5, maxLength: 10 }),
    });
    const property = fc.asyncProperty(faults, async ({ delays, cancel, deeds }) => {
      let packets = 0;
      const graph = new MemoryGraph({ link: ({ goalId }) => goalId && delays[packets++ % delays.length] });
      const drive = serve(graph, "/drive", { cancel });
      serve(graph, "/dock", { durationMs: 400 });
      const parameters = { blackboard: [["low", false]], on_finish: "restart" };
      const node = await recordNode(tree, { graph, parameters, settleMs: 300 });
      for (const what of deeds) {
        await node.advance(700);
        if (what === "low" || what === "high") node.send("set_blackboard", { low: what === "low" });
        else if (what === "run") node.send("run", { id: 7 });
        else if (what === "restart") drive.restart();
        else node.call(what);
      }
      expect(await replay.json(await node.shutDown())).toMatchObject({ ok: true, reachedExit: true });
    });
    await fc.assert(property, { seed: 7, numRuns: 12 });
  });

  it("once the files are gone, through reloads of an edited, a broken and a missing tree", async () => {
    const node = await recordNode(FOREVER);
    for (const edit of ['<Say text="hi"/>', "<Broken", undefined, "<AlwaysFailure/>"]) {
      if (edit) node.files.tree(edit);
      else rmSync(node.tree);
      node.call("reload");
      await node.advance(100);
    }
    await node.shutDown();
    for (const name of ["tree.xml", "leaves.yaml"]) rmSync(join(node.files.folder, name));
    expect(await replay.json(node.record)).toMatchObject({ ok: true, reachedExit: true });
    expect(await why.json(node.record)).toMatchObject({ run: "3", outcome: "failed" });
  });

  it("as Nav2's navigator, with a tree that a goal names", async () => {
    const graph = new MemoryGraph();
    scriptedNav2(graph).follow = (_, index) => (index === 0 ? aborts(105) : undefined);
    const behavior_tree = scratch().write("recovering.xml", TREES["recovering.xml"]);
    const trees = { default_nav_to_pose_bt_xml: behavior_tree, default_nav_through_poses_bt_xml: behavior_tree };
    const given = new Map(Object.entries({ navigator: true, autostart_node: true, ...trees }));
    const { tree: _tree, record: _record, ...parameters } = readParameters(given, undefined).parameters;
    const node = await recordNode(replanning(), { graph, name: "/bt_navigator", parameters });
    await node.advance(500);
    const goal = { pose: poseAt(2), behavior_tree };
    node.runtime.step({ kind: "goalRequested", action: "/navigate_to_pose", goalId: "c".repeat(32), goal });
    await node.advance(5000);
    await node.shutDown();
    rmSync(behavior_tree);
    expect(await replay.json(node.record)).toMatchObject({ ok: true, reachedExit: true });
    expect(await why.json(node.record)).toMatchObject({
      outcome: "succeeded",
      treeFile: behavior_tree,
      failures: expect.arrayContaining([expect.objectContaining({ code: "ABORTED" })]),
    });
  });

  it("when only the wording of a reply or a log line has changed", async () => {
    const node = await recordNode(FOREVER);
    await node.advance(100);
    node.call("start");
    await node.shutDown();
    vi.spyOn(Runtime.prototype, "log").mockImplementation(() => {});

    const { send } = RosLink.prototype;
    const reword = vi.spyOn(RosLink.prototype, "send").mockImplementation(function (command) {
      const { response } = command;
      send.call(this, response ? { ...command, response: { ...response, message: "Busy." } } : command);
    });
    expect(await replay.json(node.record)).toMatchObject({ ok: true });
    expect(reword).toHaveBeenCalledWith(expect.objectContaining({ kind: "respond" }));
  });
});

describe("a replay catches", () => {
  it("a changed engine rule, at its first effect", async () => {
    const file = await recordMission();
    vi.spyOn(fallback, "create").mockImplementation(sequence.create);
    const { code, text } = await replay(file);
    expect(code).toBe(1);
    expect(text).toMatch(/run 1, tick 12.*\n {2}recorded: Fallback\/Sequence goes from IDLE to RUNNING\n/);
  });

  it.each([
    {
      edit: ['order="1"', 'order="2"'],
      difference: {
        tick: 1,
        recorded: "Fallback/Work sends a goal to /work, with goal.order = 1",
        replayed: "Fallback/Work sends a goal to /work, with goal.order = 2",
      },
    },
    {
      edit: ["plan B", "plan C"],
      difference: { tick: 12, replayed: 'the node publishes on /said, with message.data = "plan C"' },
    },
    {
      edit: ['<Work order="1"/>', '<Timeout msec="100"><Work order="1"/></Timeout>'],
      difference: { recorded: "nothing", replayed: "Fallback/Timeout/Work cancels a goal on /work" },
    },
    { edit: ["<Drive/>", "<Drive/><AlwaysFailure/>"], difference: { replayed: "the node ends run 1 as failed" } },
  ])("the edit $edit.1", async ({ edit, difference }) => {
    const tree = scratch().tree(MISSION.replace(...edit));
    expect(await replay.json(await recordMission(), { tree })).toMatchObject({ ok: false, difference });
  });

  it("a tree edited in place, and says what the recording cannot know", async () => {
    const file = await recordMission();
    const tree = file.replace("run.mcap", "tree.xml");
    damage(tree, () => document(MISSION.replace("Drive", "Dock")));
    const { code, text } = await replay(file, { tree });
    expect([code, text]).toEqual([1, expect.stringMatching(/first acts differently.*did not use \/dock/s)]);
  });

  it("an edited tree that is not there, rather than use the recorded or the shipped one of that name", async () => {
    const file = await recordMission();
    const tree = file.replace("run.mcap", "tree.xml");
    rmSync(tree);
    await expect(replay(file, { tree })).rejects.toThrow(`cannot read ${tree}`);
    await expect(replay(file, { tree: "navigate.xml" })).rejects.toThrow("cannot read navigate.xml");
  });

  it("no fault in an edit that changes nodes but no deed", async () => {
    const tree = scratch().tree(`<Sequence name="mission">${MISSION}</Sequence>`);
    const result = await replay.json(await recordMission(), { tree });
    expect(result).toMatchObject({ ok: true, reachedExit: true, nodesDiffer: { tick: 1 } });
  });
});

describe("plugins", () => {
  const library = fileURLToPath(new URL("../../src/index.ts", import.meta.url));
  const plugin = `import { definePublishLeaf } from ${JSON.stringify(library)};
    export default definePublishLeaf({
      id: "Beep", message: { type: "std_msgs/msg/String" }, topic: "beep", toMessage: () => ({ data: "beep" }) });`;

  it("are loaded only when the user names them, and a changed one is said", async () => {
    const original = scratch().write("beep.mjs", plugin);
    const file = await recordFor(100, "<Beep/>", { parameters: { plugins: [original] } });
    await expect(replay(file)).rejects.toThrow(/unknown-node.*had the plugin .*beep\.mjs.*--plugin/s);
    const moved = scratch().write("moved.mjs", plugin);
    expect(await replay.json(file, { plugin: [moved] })).toMatchObject({ ok: true, notes: [] });
    const changed = scratch().write("beep.mjs", plugin.replace('data: "beep"', 'data: "boop"'));
    expect(await replay.json(file, { plugin: [changed] })).toMatchObject({
      ok: false,
      notes: [`The plugin ${changed} has changed since the recording.`],
    });
  });
});

describe("a file that is not whole", () => {
  /** Four chunks, of a second each. */
  async function recordChunks() {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    const node = await recordNode(FOREVER);
    for (let second = 0; second < 4; second++) {
      vi.advanceTimersByTime(second && 400);
      await node.advance(1000);
    }
    const file = await node.shutDown();
    vi.useRealTimers();
    return { file, bytes: readFileSync(file), chunks: await chunksOf(file) };
  }

  it("replays up to its last complete chunk wherever it is cut off", async () => {
    const { bytes, chunks } = await recordChunks();
    const { write } = scratch();
    for (const second of [1, 2, 3]) {
      const result = await replay.json(write("cut.mcap", bytes.subarray(0, chunks[second].dataEnd - 1)));
      expect(result).toMatchObject({ ok: true, reachedExit: false, seconds: second });
    }
  });

  it("stops at a damaged chunk", async () => {
    const { file, chunks } = await recordChunks();
    damage(file, (bytes) => void bytes.write("tock", chunks[2].dataEnd - 20));
    const { code, text } = await replay(file);
    expect([code, text]).toEqual([2, expect.stringMatching(/No difference.* 2.0 s.*cannot be replayed: .*damaged/s)]);
  });

  it.each([1, 3])("is damaged, and shows no difference, if chunk %i is gone without a trace", async (index) => {
    const { file, chunks } = await recordChunks();
    damage(file, (bytes) => Buffer.concat([bytes.subarray(0, chunks[index].start), bytes.subarray(chunks[index].end)]));
    const gap = expect.stringMatching(/is damaged .*are missing/);
    expect(await replay.json(file)).toMatchObject({ ok: false, difference: null, seconds: index, gap });
  });

  it("stops at a missing part", async () => {
    const node = await recordNode(FOREVER, { parameters: { record_max_mb: 0.5 } });
    for (let part = 0; part < 2; part++) node.nextPart();
    const file = await node.shutDown();
    rmSync(file.replace(".mcap", ".part0002.mcap"));
    expect(await replay.json(file)).toMatchObject({ ok: false, difference: null, gap: "part 2 is missing" });
  });
});

describe.each([
  { name: "replay", command: replay },
  { name: "replay --monitor", command: (file) => replay(file, { monitor: 0 }) },
  { name: "why", command: why },
  { name: "stats", command: (file) => stats([file]) },
])("$name rejects", ({ command }) => {
  it("a newer format, as a file or in a folder", async () => {
    const file = await recordFor(20, FOREVER);
    damage(file, (bytes) => void bytes.write("3", bytes.indexOf("format") + "format".length + 4));
    await expect(command(file)).rejects.toThrow(/has format 3, and this release reads up to format 2\. Use bt-bridge/);
    await expect(command(join(file, ".."))).rejects.toThrow("has format 3");
  });

  it.each([
    { says: "ends before its first step", change: (bytes) => bytes.subarray(0, 1000) },
    { says: "is damaged", change: (bytes) => void bytes.write("tock", 1000) },
  ])("a file that $says, and so has nothing to read", async ({ says, change }) => {
    const file = await recordFor(20, FOREVER);
    damage(file, change);
    await expect(command(file)).rejects.toThrow(new RegExp(`run.mcap ${says}.*copy it again`));
  });

  it("what is not a recording", async () => {
    const { folder, write, tree } = scratch();
    await expect(command(folder)).rejects.toThrow("holds no recording");
    await expect(command(join(folder, "absent.mcap"))).rejects.toThrow("cannot read");
    await expect(command(write("empty.mcap", ""))).rejects.toThrow("is not a recording");
    await expect(command(tree(FOREVER))).rejects.toThrow("is not a recording");
  });
});
