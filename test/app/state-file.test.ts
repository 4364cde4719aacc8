import { mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { describe, expect, it, onTestFinished } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { attach } from "../../src/app/attachments.js";
import { nodeParametersSchema } from "../../src/app/node-parameters.js";
import { startRuntime } from "../../src/app/start-runtime.js";
import { verify } from "../../src/app/state-file.js";
import { decodeState, encodeState } from "../../src/runtime/state-file/format.js";
import { commands, scratch } from "../record/support.js";
import { serve } from "../runtime/harness.js";

const fixture = (name) => fileURLToPath(new URL(`../fixtures/state-file-1/${name}`, import.meta.url));
const SAVED = readFileSync(fixture("saved.state"));

/** The node as `run` starts it, on the in-memory graph and a real disk. */
async function boot(stateFile, given = {}, name = "/bt_bridge") {
  const graph = new MemoryGraph();
  const work = serve(graph, "/work", { durationMs: 1000 });
  const said = [];
  const say = (_level, message) => said.push(message);
  const values = { tree: fixture("tree.xml"), leaves: fixture("leaves.yaml"), state_file: stateFile, ...given };
  const exitCodes = [];
  const observers = [
    (event) => event.kind === "log" && said.push(event.message),
    (event) => event.kind === "exit" && exitCodes.push(event.code),
  ];
  const start = { transport: graph.node(name), parameters: nodeParametersSchema.parse(values), settleMs: 0 };
  const attached = await attach({ ...start, observers }, say);
  onTestFinished(attached.close);
  const runtime = await startRuntime(attached.options);
  /** Virtual time stands still while the disk works, so a slow one changes nothing. */
  async function until(condition) {
    while (!condition()) {
      while (runtime.link.unsavedFromMs !== Infinity) await sleep(1);
      if (graph.nowMs > 60_000) throw new Error(`still ${JSON.stringify(runtime.status)}`);
      graph.advance(20);
    }
  }
  return {
    ...{ graph, runtime, work, said, exitCodes, until },
    reaches: (state) => until(() => runtime.status.state === state),
    call: (service) => runtime.step({ kind: "request", service: `/bt_bridge/${service}`, requestId: 1, request: {} }),
    async shutDown() {
      runtime.step({ kind: "shutdown", cause: "SIGINT.", exitCode: 0 });
      graph.advance(3100);
      await attached.close();
    },
  };
}

describe("a state file on disk", () => {
  it("of format 1 is resumed where it was, and that process replays exactly", async () => {
    const { folder, write } = scratch();
    const record = join(folder, "run.mcap");
    const node = await boot(write("state.json", SAVED), { record });
    const { runs } = node.runtime;
    expect(runs.status).toMatchObject({ state: "paused", reason: { code: "RESTARTED" } });
    node.call("resume");
    await node.reaches("succeeded");
    const values = ["visited", "first", "second", "half"].map((key) => runs.blackboard.get(key));
    expect([values, node.work.seen.length]).toEqual([["abc", "one", "two", 0.5], 3]);
    expect(node.graph.nowMs / 1000).toBeCloseTo(6.5, 0);
    await node.shutDown();
    expect(await commands.replay.json(record)).toMatchObject({ ok: true, reachedExit: true });
    expect((await commands.why(record)).text).toContain("succeeded");
  });

  it("of format 1 holds every field that the built-in nodes remember today", async () => {
    const { folder } = scratch();
    const fresh = await boot(join(folder, "state.json"));
    await fresh.until(() => fresh.work.seen.length === 4);
    const fields = (nodes) => nodes.map(({ uid, memory }) => [uid, Object.keys(memory ?? {}).sort()]);
    expect(fields(fresh.runtime.runs.position?.nodes)).toEqual(fields(decodeState(String(SAVED)).run?.nodes));
  });

  it("is refused wherever it is cut, and whichever byte is changed", () => {
    const isTaken = (bytes) => verify(Buffer.from(bytes).toString()).problem === undefined;
    expect(isTaken(SAVED)).toBe(true);
    expect(
      [...SAVED.keys()].filter((at) => isTaken(SAVED.subarray(0, at)) || isTaken(SAVED.with(at, SAVED[at] ^ 1))),
    ).toEqual([]);
  });

  it.each([
    { what: "empty", bytes: "", why: "is cut short, or is no state file" },
    { what: "cut", bytes: SAVED.subarray(0, -1), why: "is cut short" },
    { what: "edited", bytes: String(SAVED).replace('"one"', '"six"'), why: "is damaged, or has been edited" },
    { what: "made for another tree", bytes: SAVED, tree: "<Work/>", why: "was made for another tree (it has <Seq" },
  ])("that is $what moves nothing, says why, and is kept", async ({ bytes, tree, why }) => {
    const files = scratch();
    const node = await boot(files.write("state.json", bytes), tree && { tree: files.tree(tree) });
    await node.until(() => node.graph.nowMs > 15_000);
    expect([node.runtime.status.state, node.work.seen]).toEqual(["idle", []]);
    expect(node.runtime.status.reason).toMatchObject({ code: "BAD_STATE_FILE", message: expect.stringContaining(why) });
    node.call("start");
    await node.until(() => node.work.seen.length === 1);
    const aside = join(files.folder, readdirSync(files.folder).find((name) => name.includes("refused")) ?? "");
    expect(readFileSync(aside).equals(Buffer.from(bytes))).toBe(true);
    expect(node.said).toContain(`The state file has been set aside as ${aside}.`);
  });

  it("that is another node's is left as it is, and the node exits", async () => {
    const { folder, write } = scratch();
    const file = write("state.json", SAVED);
    const node = await boot(file, {}, "/robot2/bt_bridge");
    await node.until(() => node.exitCodes.length > 0);
    await node.shutDown();
    expect([node.exitCodes, node.work.seen]).toEqual([[2], []]);
    expect(node.said.join()).toContain("belongs to the node /bt_bridge. Give this node a state_file of its own");
    expect([readdirSync(folder), readFileSync(file).equals(SAVED)]).toEqual([["state.json"], true]);
  });

  it.runIf(process.platform === "linux")("is read only once an earlier process has made its last save", async () => {
    const file = scratch().write("state.json", SAVED);
    const first = await boot(file);
    const starting = boot(file, { autostart: false });
    await sleep(200);
    first.call("stop");
    await first.shutDown();
    expect((await starting).runtime.status.state).toBe("idle");
  });

  it.runIf(process.platform === "linux")("that a live process has is left alone by one with another tree", async () => {
    const { folder, write, tree } = scratch();
    const file = write("state.json", SAVED);
    await boot(file);
    await expect(boot(file, { tree: tree("<Work/>") })).rejects.toThrow("another process is using the state file");
    expect([readdirSync(folder).sort(), readFileSync(file).equals(SAVED)]).toEqual([["state.json", "tree.xml"], true]);
  });

  it("that is a folder is neither moved nor replaced", async () => {
    const { folder } = scratch();
    mkdirSync(join(folder, "state"));
    const node = await boot(join(folder, "state"));
    node.call("start");
    await node.reaches("paused");
    expect([readdirSync(folder), node.work.seen]).toEqual([["state"], []]);
  });

  it("is written through a link, and into a folder that does not exist yet", async () => {
    const { folder, write } = scratch();
    symlinkSync(write("real.json", SAVED), join(folder, "link.json"));
    for (const file of ["link.json", "new/state.json"]) {
      const node = await boot(join(folder, file));
      node.call("stop");
      await node.shutDown();
      expect(JSON.parse(readFileSync(join(folder, file), "utf8"))).not.toHaveProperty("run");
    }
    expect(readlinkSync(join(folder, "link.json"))).toBe(join(folder, "real.json"));
  });

  it.runIf(process.platform === "linux")("stays whole when the disk is full, and the run pauses", async () => {
    const file = scratch().write("state.json", SAVED);
    const node = await boot(file);
    symlinkSync("/dev/full", `${file}.tmp`);
    node.call("resume");
    await node.reaches("paused");
    expect(node.runtime.status.reason).toMatchObject({
      code: "STATE_NOT_SAVED",
      message: expect.stringContaining("no space left on device"),
    });
    expect([node.work.seen, readFileSync(file).equals(SAVED)]).toEqual([[], true]);
  });
});

describe("the state's text", () => {
  const { run, ...state } = decodeState(String(SAVED));
  const holding = (value) => ({ ...state, run: { ...run, entries: [{ ...run?.entries[0], key: "k", value }] } });
  const textOf = (saved) => [...encodeState(saved)].join("");

  it("gives back whatever a message can hold", () => {
    const poses = Array.from({ length: 120 }, (_, x) => ({ x, id: 2n ** 63n }));
    const value = {
      poses,
      $key: { 'a"b': [NaN, -0, -Infinity] },
      ranges: new Float32Array([1.5]),
      none: {},
      text: "é\n",
    };
    expect(decodeState(textOf(holding(value)))).toEqual(holding(value));
  });

  it("names a value that it cannot hold, and a format that it cannot read", () => {
    expect(() => textOf(holding({ seen: new Map() }))).toThrow("the value of k.seen is a Map");
    expect(() => decodeState('{"format":2}')).toThrow("has format 2, and this release reads format 1");
  });
});
