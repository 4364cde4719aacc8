import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { McapIndexedReader, TempBuffer } from "@mcap/core";
import { onTestFinished, vi } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { nodeParametersSchema } from "../../src/app/node-parameters.js";
import { startRecording } from "../../src/app/start-recording.js";
import { startRuntime } from "../../src/app/start-runtime.js";
import { replay } from "../../src/cli/commands/replay.js";
import { stats } from "../../src/cli/commands/stats.js";
import { why } from "../../src/cli/commands/why.js";
import { findRecordings } from "../../src/record/find-recordings.js";
import { readRecording } from "../../src/record/read-recording.js";
import { decompressHandlers } from "../../src/record/zstd.js";
import { document } from "../runtime/harness.js";

// These tests write and read real files, which takes long on a busy machine.
vi.setConfig({ testTimeout: 60_000 });
export const PATIENTLY = { timeout: 20_000 };

const action = (id) => `${id}: { kind: action, type: test_msgs/action/Fibonacci, name: ${id.toLowerCase()}`;
const LEAVES = `
${action("Work")}, inputs: { order: order } }
${action("Drive")}, resource: base }
${action("Dock")}, resource: base }
Say: { kind: publish, type: std_msgs/msg/String, name: said, inputs: { text: data } }
Low: { kind: topic, type: std_msgs/msg/Bool, name: low, max_age: 600, outputs: { is_low: data }, succeed_if: is_low }
NextOrder: { kind: event, type: std_msgs/msg/String, name: orders, queue: 3, outputs: { order: data } }
`;

/** A folder that goes when the test ends. `write` gives the file's path. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "bt-bridge-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const write = (name, content) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  return { folder, write, tree: (body, name = "tree.xml") => write(name, document(body)) };
}

/** The node as `run` starts it, with a recording, on the in-memory graph. */
export async function recordNode(body, options = {}) {
  const { graph = new MemoryGraph(), name = "/bt_bridge", parameters = {} } = options;
  const files = scratch();
  const record = options.record ?? join(files.folder, "run.mcap");
  const tree = files.tree(body);
  const said = [];
  const recording = await startRecording(
    {
      transport: graph.node(name),
      parameters: nodeParametersSchema.parse({
        ...{ tree, record, leaves: files.write("leaves.yaml", LEAVES) },
        ...parameters,
      }),
      store: parameters.state_file ? options.store : undefined,
      settleMs: options.settleMs ?? 0,
      observers: options.observers ?? [],
    },
    (level, message) => said.push(`${level}: ${message}`),
  );
  onTestFinished(recording.close);
  const runtime = await startRuntime(recording.options).catch(async (error) => {
    await recording.close();
    throw error;
  });
  const noise = (bytes) =>
    runtime.step({ kind: "response", requestId: -1, response: { data: randomBytes(bytes).toString("base64") } });
  return {
    ...{ graph, runtime, record, tree, files, said },
    send: (topic, json) =>
      runtime.step({ kind: "message", topic: `${name}/${topic}`, message: { data: JSON.stringify(json) } }),
    call: (service) => runtime.step({ kind: "request", service: `${name}/${service}`, requestId: 1, request: {} }),
    /** Lets the files be written as virtual time passes. */
    async advance(ms) {
      for (let left = ms; left > 0; left -= 1000) {
        graph.advance(Math.min(left, 1000));
        await setImmediate();
      }
    },
    /** Records an answer to no call, of this many bytes that do not compress. */
    noise,
    /** Ends the current part, with a tenth of `record_max_mb` of noise. */
    nextPart: () => noise(runtime.parameters.record_max_mb * 1e5),
    async shutDown() {
      runtime.step({ kind: "shutdown", cause: "SIGINT.", exitCode: 0 });
      graph.advance(3100);
      await recording.close();
      return record;
    },
    /** The node never exits, but what it had recorded is kept. */
    async crash() {
      graph.kill(name);
      await recording.close();
      return record;
    },
  };
}

/** Runs a tree for a while, and gives the recording. */
export async function recordFor(ms, body, options = {}) {
  const node = await recordNode(body, options);
  await node.advance(ms);
  return node.shutDown();
}

export async function entriesOf(place) {
  const entries = [];
  for (const recording of await findRecordings([place])) {
    for await (const entry of readRecording(recording)) entries.push(entry);
  }
  return entries;
}

export function damage(file, change) {
  const bytes = readFileSync(file);
  writeFileSync(file, change(bytes) ?? bytes);
}

/** Where each chunk of a closed file lies, with its message indexes. */
export async function chunksOf(file) {
  return (await indexed(file)).chunkIndexes.map(({ chunkStartOffset, chunkLength, messageIndexLength }) => ({
    start: Number(chunkStartOffset),
    dataEnd: Number(chunkStartOffset + chunkLength),
    end: Number(chunkStartOffset + chunkLength + messageIndexLength),
  }));
}

export function indexed(file) {
  return McapIndexedReader.Initialize({ readable: new TempBuffer(readFileSync(file)), decompressHandlers });
}

function printing(command) {
  const call = async (target, options) => {
    const log = vi.spyOn(console, "log").mockImplementation(() => {});
    try {
      return { code: await command(target, options), text: log.mock.calls.join("\n") };
    } finally {
      log.mockRestore();
    }
  };
  const json = async (target, options = {}) => JSON.parse((await call(target, { ...options, json: true })).text);
  return Object.assign((target, options = {}) => call(target, options), { json });
}

/** Each gives its exit code and text, and its `json` gives what `--json` prints. */
export const commands = { replay: printing(replay), why: printing(why), stats: printing(stats) };
