import { readFileSync } from "node:fs";
import { decode } from "@msgpack/msgpack";
import { describe, expect, it, onTestFinished } from "vitest";
import { Request } from "zeromq";
import { z } from "zod";
import { Publisher } from "../../src/monitor/groot2/publisher.js";
import { startGroot2 } from "../../src/monitor/groot2/server.js";
import { defineActionLeaf } from "../../src/nodes/action-leaf.js";
import { document, serve, startNode } from "../runtime/harness.js";
import { LOOPBACK } from "./support.js";

const RECORDED = new URL("../fixtures/groot2/frames.jsonl", import.meta.url);

const header = (letter) => Buffer.from([2, letter.charCodeAt(0), 9, 8, 7, 6]);
const records = (bytes, size) =>
  Array.from({ length: bytes.length / size }, (_, index) => {
    const end = (index + 1) * size;
    return [bytes.readUInt16LE(end - 3), bytes[end - 1]];
  });

/** A runtime, and a ZeroMQ client that stands in for Groot2. */
async function start(xml, options = {}) {
  const server = await startGroot2(LOOPBACK);
  const client = new Request({ linger: 0 });
  onTestFinished(async () => {
    await server.close();
    client.close();
  });
  client.connect(`tcp://127.0.0.1:${server.port}`);
  const exchange = (parts) => client.send(parts).then(() => client.receive());
  const ask = (letter, ...payload) => exchange([header(letter), ...payload]);
  const node = startNode(xml, { ...options, observers: [server.observer] });
  return { server, node, exchange, ask, body: async (...request) => (await ask(...request))[1] };
}

const NESTED = `<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main"><Parallel><SubTree ID="Outer" name="a"/><SubTree ID="Outer" name="Main"/></Parallel></BehaviorTree>
  <BehaviorTree ID="Outer"><SubTree ID="Inner"/></BehaviorTree>
  <BehaviorTree ID="Inner"><Sequence name="&lt;b&gt;"><Script code="own := 7"/><Work/></Sequence></BehaviorTree>
</root>`;

describe("the Groot2 server", { timeout: 30_000 }, () => {
  it("gives each use of a subtree a path and a blackboard of its own", async () => {
    const { node, body } = await start(NESTED, { parameters: { blackboard: [["big", 2n ** 40n]] } });
    node.graph.advance(300);
    const xml = String(await body("T"));
    const paths = [...xml.matchAll(/<BehaviorTree ID="\w+" _fullpath="(.*?)"/g)].map(([, path]) => path);
    expect(paths).toEqual(["", "a", "a/Inner::3", "Main::7", "Main::7/Inner::8"]);
    expect(xml).toContain('<Sequence name="&lt;b&gt;" _uid="4">');
    expect(xml).toContain('<Action ID="Work"/>');
    expect(decode(await body("B", "a;Main::7/Inner::8"))).toEqual({
      ROOT: { big: 2 ** 40 },
      a: null,
      [paths[4]]: { own: 7 },
    });
    expect(decode(await body("B", "nothing"))).toBeNull();
    expect(records(await body("S"), 3).map(([uid]) => uid)).toEqual([1, 2, 7, 3, 4, 5, 6, 8, 9, 10, 11]);
  });

  it("shows how an idle node ended, and changes its id with the tree", async () => {
    const { node, ask, body } = await start("<Fallback><AlwaysFailure/><Work/></Fallback>");
    node.graph.advance(100);
    expect(records(await body("S"), 3).flat()).toEqual([1, 1, 2, 3, 3, 1]);
    node.call("stop");
    const [before, statuses] = await ask("S");
    expect(records(statuses, 3).flat()).toEqual([1, 11, 2, 13, 3, 11]);
    node.files["tree.xml"] = document("<Work/>");
    node.call("reload");
    const [after] = await ask("S");
    expect([after.length, after.subarray(0, 6)]).toEqual([22, header("S")]);
    expect(after).not.toEqual(before);
  });

  it("keeps the newest 1,000 transitions", async () => {
    const { node, body } = await start("<ReactiveSequence><AlwaysSuccess/><Sleep msec='90000'/></ReactiveSequence>");
    await body("r", "start");
    node.graph.advance(20_000);
    expect([(await body("t")).length, (await body("t")).length]).toEqual([9000, 0]);
  });

  it("refuses breakpoints and malformed requests, and goes on serving", async () => {
    const { ask, exchange, body } = await start("<Work/>");
    for (const letter of "IRU") expect((await ask(letter, "{}")).join()).toMatch(/^error,.*no breakpoints/);
    for (const parts of [[""], ["too long a header"], [header("?")], [header("B")], [header("r"), "maybe"]]) {
      expect(String((await exchange(parts))[0])).toBe("error");
    }
    expect(String(await body("D"))).toBe("[]");
  });

  it("refuses a tree whose uids do not fit the protocol", () => {
    const publisher = new Publisher();
    const leaf = { kind: "action", children: [] };
    publisher.observer({ kind: "tree", treeId: "Main", root: { ...leaf, children: Array(0xffff).fill(leaf) } });
    expect(publisher.reply([header("T")]).join()).toMatch(/^error,.*65535 nodes/);
  });

  it("says that a port is in use", async () => {
    const { server } = await start("<Work/>");
    await expect(startGroot2({ ...LOOPBACK, port: server.port })).rejects.toThrow(`${server.port}: the port is in use`);
  });

  it("replies as BehaviorTree.CPP's publisher was recorded to", async () => {
    const [{ xml }, ...steps] = readFileSync(RECORDED, "utf8").trim().split("\n").map(JSON.parse);
    const Move = defineActionLeaf({
      id: "Move",
      action: { type: "test_msgs/action/Fibonacci" },
      server: "move",
      inputs: { goal: z.string() },
      toGoal: () => ({}),
    });
    const { node, exchange } = await start(xml.replace("<Ready/>", '<AlwaysSuccess name="Ready"/>'), {
      leaves: [Move],
    });
    const mover = serve(node.graph, "/move");
    const trees = (text) => String(text).split("<TreeNodesModel>")[0].replace("<AlwaysSuccess ", "<Ready ");
    // Within one tick, BehaviorTree.CPP resets a SubTree's child just before the SubTree finishes, and we just after.
    const byNode = (bytes) => records(bytes, 9).sort(([a], [b]) => a - b);
    const comparable = { T: trees, B: (bytes) => decode(bytes), t: byNode, r: (text) => text.length };
    // The stretch in which hooks are set is left out, since this server refuses them.
    const indexOf = (letter) => steps.findIndex(({ type }) => type === letter);
    const served = [...steps.slice(0, indexOf("I")), steps[indexOf("X")], ...steps.slice(indexOf("A"))];
    const compared = [];
    for (const { kind, status, type, request, reply } of served) {
      if (kind === "tick_finished") {
        if (status === "SUCCESS") mover.finish(mover.live[0].goalId, "succeeded");
        node.graph.advance(300);
        continue;
      }
      const fromHex = (parts) => parts.map((part) => Buffer.from(part ?? "", "hex"));
      const meaning = ([head, ...body]) => [
        head.length,
        head.subarray(0, 6),
        // An error's wording is free, and is not in the recording.
        ...(String(head) === "error" ? [body.length] : body.map(comparable[type] ?? ((part) => part))),
      ];
      expect(meaning(await exchange(fromHex(request))), type).toEqual(meaning(fromHex(reply)));
      compared.push(type);
    }
    expect(compared.join("")).toBe("TSrSBSttrXADRBZ");
  });
});
