import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { serveScripted } from "../../src/adapters/memory/scripted-service.js";
import { readParameters } from "../../src/app/node-parameters.js";
import { extract } from "../../src/cli/commands/extract.js";
import { poseAt, scriptedNav2 } from "../nav2/navigator/scripted-nav2.js";
import { replanning, TREES } from "../nav2/navigator/trees.js";
import { serve } from "../runtime/harness.js";
import { printed } from "../testing/support.js";
import { commands, entriesOf, recordNode, scratch } from "./support.js";

const { replay } = commands;
/** Room for eight parts that noise has ended. */
const CAP = { record_max_mb: 0.5 };

const partsIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".mcap"))
    .sort()
    .map((name) => join(folder, name));

/** Deletes one part after the other, and expects what is left to replay from its first run on. Gives how often it did. */
async function expectEveryTailToReplay({ files: { folder } }, options = {}) {
  let replays = 0;
  for (const file of partsIn(folder).slice(0, -1)) {
    rmSync(file);
    const entries = await entriesOf(folder);
    const first = entries.find(({ kind }) => kind === "runStarted");
    if (first === undefined) break;
    const result = await replay.json(folder, options);
    expect(result).toMatchObject({ difference: null, ok: true, reachedExit: true });
    expect(result.startedAt).toHaveLength(1);
    const inputs = entries.filter(({ kind }) => kind === "input");
    expect(result.inputs).toBeGreaterThanOrEqual(inputs.filter(({ wallMs }) => wallMs > first.wallMs).length);
    replays += 1;
  }
  return replays;
}

/** A double of `state_file`, on a disk that takes a while. */
function slowStore(graph) {
  let deliver;
  return {
    start(given) {
      deliver = given;
      deliver({ kind: "stateRead" });
    },
    save: (number) => graph.after(45, () => deliver({ kind: "stateSaved", number })),
  };
}

describe("a replay without the first parts is exact", () => {
  it("under late packets, refusals, restarts, queued events, pauses, stalls, reloads and a state file", async () => {
    const tree = (order) => `<ReactiveFallback>
      <Sequence><Low/><Dock/></Sequence>
      <Sequence _stopOnCancel="true">
        <Script code="passes += 1"/><Timeout msec="500"><NextOrder order="{order}"/></Timeout><Say text="{order}"/>
        <Parallel success_count="-1"><Work order="{passes}"/><Drive/></Parallel><Work order="${order}"/>
      </Sequence>
    </ReactiveFallback>`;
    const deeds = ["low", "high", "order", "order", "run", "run", "stop", "pause", "resume", "start", "edit", "break"];
    const faults = fc.record({
      delays: fc.array(fc.constantFrom(1, 1, 1, 30, 900, "drop"), { minLength: 5 }),
      cancel: fc.constantFrom("accept", "accept", "refuse", "ignore"),
      hasStateFile: fc.boolean(),
      parts: fc.array(fc.array(fc.constantFrom(...deeds, "restart", "stall"), { minLength: 2, maxLength: 4 }), {
        minLength: 4,
        maxLength: 4,
      }),
    });
    let replays = 0;
    const property = fc.asyncProperty(faults, async ({ delays, cancel, hasStateFile, parts }) => {
      let packets = 0;
      const graph = new MemoryGraph({ link: ({ goalId }) => goalId && delays[packets++ % delays.length] });
      const drive = serve(graph, "/drive", { cancel, durationMs: 900 });
      serve(graph, "/dock", { durationMs: 400 });
      serve(graph, "/work", { durationMs: 200 });
      const respond = () => ({ current_state: { id: 3 } });
      serveScripted(graph, { name: "/base/get_state", type: "lifecycle_msgs/srv/GetState", respond });
      const node = await recordNode(tree(0), {
        graph,
        settleMs: 300,
        store: slowStore(graph),
        parameters: {
          ...CAP,
          blackboard: [["passes", 0]],
          on_finish: "restart",
          wait_for_active: hasStateFile ? [] : ["/base"],
          state_file: hasStateFile ? "state.json" : "",
        },
      });
      const hear = (topic, data) => node.runtime.step({ kind: "message", topic, message: { data } });
      hear("/low", false);
      for (const [index, part] of parts.entries()) {
        for (const what of part) {
          hear("/orders", `before ${what} ${index}`);
          await node.advance(350);
          if (what === "low" || what === "high") hear("/low", what === "low");
          else if (what === "order") hear("/orders", `order ${index}`);
          else if (what === "run") node.send("run", {});
          else if (what === "restart") drive.restart();
          else if (what === "stall") node.runtime.step({ kind: "stalled", stalledMs: 4000 });
          else if (what === "edit" || what === "break") node.files.tree(what === "edit" ? tree(index + 1) : "<Broken");
          else node.call(what);
          if (what === "edit" || what === "break") node.call("reload");
        }
        node.nextPart();
      }
      node.send("run", {});
      await node.advance(2000);
      await node.shutDown();
      replays += await expectEveryTailToReplay(node);
    });
    await fc.assert(property, { seed: 11, numRuns: 8, endOnFailure: true });
    expect(replays).toBeGreaterThan(24);
  }, 240_000);

  it("as Nav2's navigator, with goals that replace each other, a cancel, a named tree and a goal in the past", async () => {
    const graph = new MemoryGraph();
    scriptedNav2(graph);
    const recovering = scratch().write("recovering.xml", TREES["recovering.xml"]);
    const trees = { default_nav_to_pose_bt_xml: recovering, default_nav_through_poses_bt_xml: recovering };
    const given = new Map(Object.entries({ navigator: true, autostart_node: true, ...trees }));
    const { tree: _tree, record: _record, ...parameters } = readParameters(given, undefined).parameters;
    const node = await recordNode(replanning(), {
      graph,
      name: "/bt_navigator",
      parameters: { ...parameters, ...CAP },
    });
    const action = "/navigate_to_pose";
    const ask = (id, goal) => node.runtime.step({ kind: "goalRequested", action, goalId: id.repeat(32), goal });
    const click = (x) => node.runtime.step({ kind: "message", topic: "/goal_pose", message: poseAt(x) });
    await node.advance(500);
    click(1);
    await node.advance(1500);
    ask("a", { pose: poseAt(9), behavior_tree: recovering });
    await node.advance(1500);
    node.nextPart();
    node.runtime.step({ kind: "cancelRequested", action, goalId: "a".repeat(32) });
    ask("b", { pose: poseAt(0), behavior_tree: recovering });
    ask("c", { pose: poseAt(1), behavior_tree: recovering });
    node.nextPart();
    await node.advance(3000);
    node.nextPart();
    ask("d", { pose: poseAt(1, 0, { frame: "base_link", sec: 1006 }) });
    await node.advance(300);
    ask("e", { pose: poseAt(1, 0, { frame: "base_link", sec: 1003 }) });
    await node.advance(4000);
    click(2);
    await node.advance(3000);
    await node.shutDown();
    const results = (await entriesOf(node.record)).filter(({ command }) => command?.kind === "finishGoal");
    expect(results.map(({ command }) => command.status).join(" ")).toBe(
      "succeeded aborted canceled succeeded aborted succeeded succeeded",
    );
    rmSync(recovering);
    expect(await expectEveryTailToReplay(node)).toBe(3);
  });

  it("with a plugin's shared state, if the plugin adds it to checkpoints", async () => {
    const library = JSON.stringify(fileURLToPath(new URL("../../src/index.ts", import.meta.url)));
    const source = (saves) => `import { defineLeaf } from ${library};
      function turns(context) {
        const state = { count: 0 };
        if (${saves}) context.checkpoint("turns", () => state, (saved) => Object.assign(state, saved));
        return state;
      }
      export default defineLeaf({ id: "EveryOther", kind: "condition",
        create: (leaf) => () => (leaf.shared(turns).count++ % 2 ? "SUCCESS" : { code: "NOT_NOW", message: "" }) });`;
    const { write } = scratch();
    const [saving, forgetful] = [write("saving.mjs", source(true)), write("forgetful.mjs", source(false))];
    const node = await recordNode("<EveryOther/>", { parameters: { ...CAP, plugins: [saving] } });
    await node.advance(100);
    node.nextPart();
    node.call("start");
    await node.advance(100);
    await node.shutDown();
    expect(await expectEveryTailToReplay(node, { plugin: [saving] })).toBe(1);
    const { code, text } = await replay(node.files.folder, { plugin: [forgetful] });
    expect([code, text]).toEqual([1, expect.stringContaining("A plugin's shared state is empty at a checkpoint")]);
  });
});

describe("of three parts with a run in each", () => {
  const MISSION = '<Sequence><Inverter><Low/></Inverter><Work order="1"/></Sequence>';

  async function recordRuns() {
    const graph = new MemoryGraph();
    serve(graph, "/work", { durationMs: 200 });
    const node = await recordNode(MISSION, { graph, parameters: CAP });
    node.runtime.step({ kind: "message", topic: "/low", message: { data: false } });
    for (let run = 1; run <= 3; run++) {
      await node.advance(1000);
      if (run < 3) node.nextPart();
      if (run < 3) node.call("start");
    }
    await node.shutDown();
    return { ...node.files, parts: partsIn(node.files.folder) };
  }

  it("the last two replay, say where they started, and catch an edited tree", async () => {
    const { folder, parts, tree } = await recordRuns();
    rmSync(parts[0]);
    const { code, text } = await replay(folder);
    expect([code, text]).toEqual([0, expect.stringMatching(/^No difference .* 2\.0 s .*\nIt started at run 2, /)]);
    for (const name of ["tree.xml", "other.xml"]) {
      const edited = tree(MISSION.replace('order="1"', 'order="2"'), name);
      expect(await replay.json(folder, { tree: edited })).toMatchObject({
        difference: { run: "2", replayed: expect.stringContaining("goal.order = 2") },
      });
    }
  });

  it("the first and the last replay, and the gap is still reported", async () => {
    const { folder, parts } = await recordRuns();
    rmSync(parts[1]);
    expect(await replay.json(folder)).toMatchObject({
      ...{ ok: false, difference: null, gap: "part 2 is missing" },
      ...{ startedAt: ["3"], seconds: 2, reachedExit: true },
    });
  });

  it("the last gives a test that passes, with the message and the server from before it", async () => {
    const { folder, parts } = await recordRuns();
    for (const part of parts.slice(0, 2)) rmSync(part);
    const output = join(folder, "run.test.yaml");
    expect(await printed(() => extract(folder, { output }))).toMatchObject({
      code: 0,
      text: expect.stringMatching(/Wrote run 3.*It passes/),
    });
    expect(readFileSync(output, "utf8")).toMatch(/work/);
    const earlier = join(folder, "earlier.yaml");
    await expect(extract(folder, { output: earlier, run: "2" })).rejects.toThrow("began in a part that is gone");
    expect(existsSync(earlier)).toBe(false);
  });
});
