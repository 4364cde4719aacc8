import { randomBytes } from "node:crypto";
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { extract } from "../../src/cli/commands/extract.js";
import { Unread } from "../../src/runtime/lazy-fields.js";
import { serve } from "../runtime/harness.js";
import { printed } from "../testing/support.js";
import { commands, entriesOf, recordFor, recordNode, scratch } from "./support.js";

const { replay } = commands;
const IMAGE = "sensor_msgs/msg/Image";
const FRAME_BYTES = 100_000;
const leaf = (id, outputs) => `${id}: { kind: topic, type: ${IMAGE}, name: camera, max_age: 60, outputs: ${outputs} }`;
const LEAVES = [
  leaf("Width", "{ value: width }"),
  leaf("Whole", "{ value: . }"),
  leaf("Pixel", '{ value: "data[7]" }'),
];
const watching = (id) => `<ReactiveSequence><${id} value="{value}"/><Sleep msec="1000"/></ReactiveSequence>`;
const sizeOf = (folder) => readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

async function recordCamera(body, parameters = {}) {
  const graph = new MemoryGraph();
  const camera = graph.node("/camera");
  camera.open([{ kind: "publisher", name: "/camera", type: IMAGE }]);
  const leaves = scratch().write("camera.yaml", LEAVES.join("\n"));
  const record = scratch().folder;
  const node = await recordNode(body, { graph, record, parameters: { leaves, ...parameters } });
  async function film(frames) {
    for (let frame = 0; frame < frames; frame++) {
      const data = new Uint8Array(randomBytes(FRAME_BYTES)).fill(42, 7, 8);
      camera.send({ kind: "publish", topic: "/camera", message: { width: 1920, data } });
      await node.advance(100);
    }
  }
  await node.advance(100);
  return { ...node, film };
}

describe("the status that a node hears on its own topic", () => {
  const heardTexts = async (file) =>
    (await entriesOf(file))
      .filter(({ input }) => input?.topic === "/bt_bridge/status")
      .map(({ input }) => input.message.data);

  it("is left out if it is the node's own", async () => {
    const texts = await heardTexts(await recordFor(3000, '<Sleep msec="9000"/>'));
    expect(texts.filter((text) => text instanceof Unread).length).toBeGreaterThan(2);
  });

  it("is recorded if it is another's, so that giving way to that one replays", async () => {
    const graph = new MemoryGraph();
    const first = await recordNode('<Sleep msec="60000"/>', { graph });
    await first.advance(5000);
    const second = await recordNode('<Sleep msec="60000"/>', { graph, settleMs: 3000 });
    await second.advance(6000);
    expect(second.runtime.duplicates.mustYield).toBe(true);
    expect(await replay.json(await second.shutDown())).toMatchObject({ ok: true, reachedExit: true });
  });
});

describe("a field that is read a tick after it came", () => {
  it("is recorded when it lies inside another bulky one, or in feedback, and comes out in a test", async () => {
    const graph = new MemoryGraph();
    const type = "nav_msgs/msg/Odometry";
    const base = graph.node("/base");
    base.open([{ kind: "publisher", name: "/odom", type }]);
    serve(graph, "/work", { durationMs: 300, feedback: { left: 3, other: 4 } });
    const leaves = scratch().write(
      "leaves.yaml",
      `Doubt: { kind: topic, type: ${type}, name: odom, wait: true, outputs: { doubt: "pose.covariance[35]" } }
Work: { kind: action, type: test_msgs/action/Fibonacci, name: work, outputs: { left: feedback.left } }`,
    );
    const body = '<Sequence><Doubt doubt="{a}"/><Work left="{b}"/><ScriptCondition code="a + b == 5"/></Sequence>';
    const node = await recordNode(body, { graph, parameters: { leaves } });
    await node.advance(100);
    base.send({ kind: "publish", topic: "/odom", message: { pose: { covariance: new Float64Array(36).fill(2) } } });
    await node.advance(1000);
    expect(node.runtime.status.state).toBe("succeeded");
    await node.shutDown();
    expect(await replay.json(node.record)).toMatchObject({ ok: true, reachedExit: true, notes: [] });
    const fields = (await entriesOf(node.record)).flatMap(({ kind, values }) => (kind === "fields" ? values : []));
    expect([...new Set(fields.map(({ key }) => key))]).toEqual(["pose", "covariance", "left"]);
    const output = join(scratch().folder, "run.test.yaml");
    expect(await printed(() => extract(node.record, { output }))).toMatchObject({ code: 0 });
  });
});

describe("the pixels of a camera", () => {
  it.each(["Width", "Whole"])("are left out if a leaf takes only the %s of each message", async (id) => {
    const node = await recordCamera(watching(id));
    await node.film(12);
    expect(node.runtime.status.state).toBe("succeeded");
    await node.shutDown();
    expect(sizeOf(node.record)).toBeLessThan(FRAME_BYTES / 2);
    expect(await replay.json(node.record)).toMatchObject({ ok: true, reachedExit: true, notes: [] });
    const output = join(scratch().folder, "camera.test.yaml");
    expect(await printed(() => extract(node.record, { output }))).toMatchObject({ code: 0 });
  });

  it("are recorded for the frames in which a leaf reads them, however much later", async () => {
    const node = await recordCamera(`<Sequence><Whole value="{first}"/><Sleep msec="550"/><Pixel value="{pixel}"/>
      <ScriptCondition code="pixel == 42 &amp;&amp; first.data[7] == 42"/></Sequence>`);
    await node.film(12);
    expect(node.runtime.status.state).toBe("succeeded");
    await node.shutDown();
    expect(Math.floor(sizeOf(node.record) / FRAME_BYTES)).toBe(2);
    expect(await replay.json(node.record)).toMatchObject({ ok: true, reachedExit: true, notes: [] });
  });

  it("that came before a checkpoint can be read after it, from each place that held them", async () => {
    const body = `<Fallback>
      <Sequence _skipIf="!again"><Pixel value="{pixel}"/><ScriptCondition code="pixel == first.data[7]"/></Sequence>
      <Whole value="{first}"/></Fallback>`;
    const node = await recordCamera(body, { record_max_mb: 2, blackboard: [["again", false]] });
    await node.film(1);
    node.nextPart();
    node.send("run", { values: { again: true } });
    await node.advance(100);
    expect(node.runtime.runs.blackboard.get("pixel")).toBe(42);
    await node.shutDown();
    rmSync(join(node.record, readdirSync(node.record).sort()[0]));
    expect(await replay.json(node.record)).toMatchObject({ ok: true, startedAt: ["2"], notes: [] });
  });

  it("are said to be missing when an edited tree asks for them", async () => {
    const node = await recordCamera(watching("Width"));
    await node.film(2);
    await node.shutDown();
    const { notes } = await replay.json(node.record, { tree: scratch().tree(watching("Pixel")) });
    expect(notes).toEqual(["The recorded node did not read data there, so the replay found no value."]);
  });
});
