import { randomBytes } from "node:crypto";
import { copyFileSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { attach } from "../../src/app/attachments.js";
import { nodeParametersSchema } from "../../src/app/node-parameters.js";
import { CHANNELS } from "../../src/record/format.js";
import { PartFiles } from "../../src/record/part-files.js";
import { serve } from "../runtime/harness.js";
import { commands, entriesOf, indexed, PATIENTLY, recordFor, recordNode, scratch } from "./support.js";

const FOREVER = '<Sleep msec="3600000"/>';
const sizeOf = (folder) => readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe("a recording", () => {
  it("gives back what the node's observers heard", async () => {
    const graph = new MemoryGraph();
    serve(graph, "/work", { durationMs: 100, outcome: "aborted" });
    const heard = [];
    const observers = [(event) => heard.push(event)];
    const file = await recordFor(1000, '<Retry num_attempts="2"><Work order="3"/></Retry>', { graph, observers });
    const entries = await entriesOf(file);
    const isEvent = ({ kind }) => !["start", "answer", "input", "command", "partEnd", "goals", "status"].includes(kind);
    const plain = (events) => events.filter(isEvent).map(({ wallMs: _, writtenS: __, ...event }) => event);
    expect(plain(entries)).toEqual(plain(heard));
    expect(new Set(plain(entries).map(({ kind }) => kind)).size).toBeGreaterThan(9);
  });

  it("folds the ticks that repeat themselves, and unfolds them to the same changes at the same times", async () => {
    const graph = new MemoryGraph();
    const heard = [];
    const tree =
      "<ReactiveSequence><AlwaysSuccess/><KeepRunningUntilFailure><AlwaysSuccess/></KeepRunningUntilFailure></ReactiveSequence>";
    const node = await recordNode(tree, { graph, observers: [(event) => heard.push(event)] });
    for (const jumpToS of [2000, 1.8e9, 1.7e9]) {
      await node.advance(1500);
      graph.clock.jumpTo(jumpToS);
    }
    await node.advance(1500);
    const file = await node.shutDown();
    const steps = (events) =>
      events
        .filter(({ kind }) => kind === "input" || kind === "changes")
        .map(({ seq, rosNs, steadyMs, changes, tick, stamp }) =>
          changes ? [changes, tick, stamp] : [seq, rosNs, steadyMs],
        );
    expect(steps(await entriesOf(file))).toEqual(steps(heard));
    expect(heard.filter(({ kind }) => kind === "changes").length).toBeGreaterThan(50);
    const { channelsById, statistics } = await indexed(file);
    const changes = [...channelsById.values()].find(({ topic }) => topic === "/bt_bridge/changes");
    expect(statistics.channelMessageCounts.get(changes.id)).toBeLessThan(6n);
  });

  it("is indexed, and read in the order in which it was written", async () => {
    const node = await recordNode(FOREVER);
    node.noise(300_000);
    await node.advance(1000);
    const reader = await indexed(await node.shutDown());
    let count = 0;
    for await (const { sequence } of reader.readMessages({ validateCrcs: true })) {
      if (sequence === count) count += 1;
    }
    expect(reader.chunkIndexes.length).toBeGreaterThan(1);
    expect(BigInt(count)).toBe(reader.statistics?.messageCount);
  });

  it("has only schemas of the kind that Foxglove accepts", async () => {
    const isPlain = (schema) =>
      schema.type === "object"
        ? Object.values(schema.properties).every(isPlain)
        : schema.type === "array"
          ? schema.items.type !== "array" && isPlain(schema.items)
          : ["string", "number", "integer", "boolean"].includes(schema.type);
    const schemas = Object.values(CHANNELS).map((channel) => z.toJSONSchema(channel, { io: "input" }));
    expect(schemas.filter((schema) => !isPlain(schema))).toEqual([]);
    const stored = [...(await indexed(await recordFor(20, FOREVER))).schemasById.values()];
    expect(stored.length).toBeGreaterThan(5);
    expect(schemas).toEqual(expect.arrayContaining(stored.map(({ data }) => JSON.parse(Buffer.from(data).toString()))));
  });

  it("is on the disk within half a second, without being closed", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    const node = await recordNode(FOREVER);
    node.graph.advance(1010);
    vi.advanceTimersByTime(500);
    await expect
      .poll(() => commands.replay.json(node.record).catch(() => {}), PATIENTLY)
      .toMatchObject({ ok: true, seconds: 1 });
  });

  it("leaves no file when the tree does not load, and deletes no older one to make room", async () => {
    const { folder } = scratch();
    await recordFor(100, FOREVER, { record: folder });
    const before = readdirSync(folder);
    const parameters = { record_max_mb: sizeOf(folder) / 2e6 };
    await expect(recordNode("<Misspelt/>", { record: folder, parameters })).rejects.toThrow("unknown-node");
    expect(readdirSync(folder)).toEqual(before);
  });
});

describe("the place of a recording", () => {
  it("is a new name when the file exists", async () => {
    const { write, folder } = scratch();
    const node = await recordNode(FOREVER, { record: write("run.mcap", "precious") });
    await node.shutDown();
    expect(readFileSync(node.record, "utf8")).toBe("precious");
    expect(node.said).toEqual([expect.stringMatching(/^warn: .*exists/), `info: Recording to ${folder}/run-2.mcap`]);
    expect((await commands.replay(join(folder, "run-2.mcap"))).code).toBe(0);
  });

  it.each([
    { record: "ros_log", env: { ROS_LOG_DIR: "~/logs", ROS_HOME: "~/ros" }, folder: "logs/bt_bridge" },
    { record: "ros_log", env: { ROS_LOG_DIR: "", ROS_HOME: "~/ros" }, folder: "ros/log/bt_bridge" },
    { record: "ros_log", env: { ROS_LOG_DIR: "", ROS_HOME: "" }, folder: ".ros/log/bt_bridge" },
    { record: "~/new/runs", env: {}, folder: "new/runs" },
    { record: "~/runs.d/", env: {}, folder: "runs.d" },
  ])("is $folder for $record", async ({ record, env, folder }) => {
    const HOME = scratch().folder;
    for (const [name, value] of Object.entries({ ...env, HOME })) vi.stubEnv(name, value);
    await recordFor(100, FOREVER, { record, name: "/robot1/bt_bridge" });
    expect(readdirSync(join(HOME, folder))).toEqual([expect.stringMatching(/^robot1-bt_bridge_20.*Z_\w{8}\.mcap$/)]);
    expect(await commands.why.json(record)).toMatchObject({ node: "/robot1/bt_bridge" });
  });

  it.each([
    { place: () => join(scratch().write("file.txt", ""), "runs"), cause: "not a directory" },
    { place: () => "/proc/runs/run.mcap", cause: "" },
  ])("does not keep the node from starting when it cannot be written", async ({ place, cause }) => {
    const record = place();
    const parameters = nodeParametersSchema.parse({ tree: "tree.xml", record });
    const given = { transport: new MemoryGraph().node("/bt_bridge"), parameters, settleMs: 0, observers: [] };
    const say = vi.fn();
    expect((await attach(given, say)).options).toBe(given);
    expect(say.mock.calls).toEqual([["error", expect.stringMatching(`without a recording.*${cause}`)]]);
  });
});

describe("the size cap", () => {
  const parameters = { record_max_mb: 0.5 };

  it("splits a recording into parts that replay as one, from any of them", async () => {
    const node = await recordNode(FOREVER, { parameters });
    await node.advance(7000);
    node.nextPart();
    await node.advance(8000);
    await node.shutDown();
    const second = join(node.files.folder, "run.part0002.mcap");
    expect(await commands.replay.json(second)).toMatchObject({ ok: true, seconds: 15, reachedExit: true });
    expect((await entriesOf(second)).filter(({ kind }) => kind === "tree")).toHaveLength(1);
    expect((await indexed(second)).statistics?.messageCount).toBeGreaterThan(0n);
  });

  it("does not start part after part for a state that is larger than one", async () => {
    const values = Array.from({ length: 20 }, (_, index) => [`key_${index}`, randomBytes(3000).toString("base64")]);
    const node = await recordNode(FOREVER, { parameters: { ...parameters, blackboard: values } });
    await node.advance(5000);
    await node.shutDown();
    expect(readdirSync(node.files.folder).filter((name) => name.endsWith(".mcap"))).toHaveLength(2);
  });

  it("deletes this node's oldest parts and nothing else, and the rest can still be explained", async () => {
    const { folder, write } = scratch();
    await recordFor(100, FOREVER, { record: folder });
    const [oldest] = readdirSync(folder);
    copyFileSync(join(folder, oldest), join(folder, "keep.mcap"));
    await recordFor(100, FOREVER, { record: folder, name: "/bt_bridge_2" });
    await recordFor(100, FOREVER, { record: join(folder, "named.mcap") });
    write("bag.mcap", "not ours");
    const others = readdirSync(folder).filter((name) => name !== oldest);
    const othersBytes = sizeOf(folder) - statSync(join(folder, oldest)).size;

    const tree = `<Retry num_attempts="3">${FOREVER}</Retry>`;
    const node = await recordNode(tree, { record: folder, parameters });
    for (let part = 0; part < 12; part++) {
      await node.advance(5000);
      node.nextPart();
    }
    await node.crash();
    expect(readdirSync(folder)).toEqual(expect.arrayContaining(others));
    expect(existsSync(join(folder, oldest))).toBe(false);
    expect(sizeOf(folder) - othersBytes).toBeLessThanOrEqual(500_000);
    expect(sizeOf(folder) - othersBytes).toBeGreaterThan(400_000);
    expect(await commands.why.json(folder)).toMatchObject({
      outcome: "unfinished",
      seconds: expect.closeTo(60, 1),
      running: ["Retry/Sleep"],
      retries: [{ attempt: 1, of: 3 }],
      gaps: [expect.stringMatching(/^parts 1 to \d+ are missing/)],
    });
    await expect(commands.replay(folder)).rejects.toThrow(/no run begins in the parts that are left.*record_max_mb/);
  });
});

describe("on a double of a disk", () => {
  it("that is full, the recording stops, says so once, and the tree runs on", async () => {
    const node = await recordNode('<Sleep msec="9000"/>');
    await node.advance(3000);
    node.noise(300_000);
    await expect.poll(() => commands.replay.json(node.record).catch(() => {}), PATIENTLY).toMatchObject({ ok: true });
    vi.spyOn(PartFiles.prototype, "append").mockRejectedValue(Object.assign(new Error(), { errno: -28 }));
    await node.advance(6100);
    expect(node.runtime.status.state).toBe("succeeded");
    await node.shutDown();
    expect(node.said.slice(1)).toEqual([expect.stringMatching(/^error: .*has stopped: no space left on device/)]);
    expect(await commands.replay.json(node.record)).toMatchObject({ ok: true, reachedExit: false });
  });

  it("that stalls, steps go on, the queue is bounded and the gap is marked", async () => {
    const { append } = PartFiles.prototype;
    let wake;
    const stall = new Promise((resolve) => {
      wake = resolve;
    });
    let written = 0;
    const appending = vi.spyOn(PartFiles.prototype, "append").mockImplementation(async function (bytes) {
      await stall;
      await append.call(this, bytes);
      written += bytes.length;
    });
    const node = await recordNode('<Sleep msec="3000"/>');
    const message = { data: "x".repeat(5 * 2 ** 20) };
    for (let count = 0; count < 20; count++) node.runtime.step({ kind: "message", topic: "/camera", message });
    await node.advance(1000);
    expect(node.said.slice(1)).toEqual([expect.stringMatching(/^warn: The disk cannot keep up/)]);
    wake();
    await expect.poll(() => written, PATIENTLY).toBeGreaterThan(32 * 2 ** 20);
    await expect.poll(() => appending.mock.settledResults.at(-1)?.type, PATIENTLY).toBe("fulfilled");
    await node.advance(3000);
    await node.shutDown();
    expect(written).toBeLessThan(36 * 2 ** 20);
    const { code, text } = await commands.replay(node.record);
    expect([code, text]).toEqual([
      2,
      expect.stringContaining("The rest cannot be replayed: the disk could not keep up"),
    ]);
    expect(await commands.why.json(node.record)).toMatchObject({ outcome: "succeeded", tree: "Main" });
  });
});
