import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { defineLeaf } from "../../src/nodes/define-leaf.js";
import { serve, startNode } from "../runtime/harness.js";

/** A node whose tree is under way, with a scripted `/work`. */
function working(script, { xml = "<Work/>", link, server: serverOptions, ...options } = {}) {
  const graph = new MemoryGraph({ link });
  const server = serve(graph, "/work", script, serverOptions);
  const node = startNode(xml, { graph, ...options });
  node.until(() => server.seen.length > 0);
  return { graph, server, node, open: () => node.runtime.link.ledger.openGoals };
}

const states = (node) => node.of("goal").map(({ goal }) => goal.state);
const troubles = (node) =>
  node.of("goal").flatMap(({ goal }) => (goal.state === "unconfirmed" ? [goal.trouble.code] : []));
const dropping = (kind, count = 1) => {
  let left = count;
  return (packet) => (packet.kind === kind && left-- > 0 ? "drop" : undefined);
};

describe("a halt", () => {
  it.each([200, 5000, 9000])("cancels a goal that is accepted %i ms after it", (acceptAfterMs) => {
    const xml = '<Parallel success_count="1"><Work/><Sleep msec="50"/></Parallel>';
    const { graph, server, node, open } = working({ acceptAfterMs }, { xml });
    graph.advance(acceptAfterMs + 50);
    expect(server.seen).toMatchObject([{ status: "canceled" }]);
    expect([open(), node.runtime.status.state]).toEqual([[], "succeeded"]);
  });

  it("puts its cancel on the wire in the same step, even before the accept", () => {
    const { node } = working({ acceptAfterMs: 500 });
    node.shutDown();
    expect(node.commands("cancelGoal")).toMatchObject([{ goalId: node.commands("sendGoal")[0].goalId }]);
  });

  it("sends nothing for a goal that was requested in the same tick", () => {
    const graph = new MemoryGraph();
    const server = serve(graph, "/work");
    const node = startNode('<Parallel success_count="1"><Work/><AlwaysSuccess/></Parallel>', { graph });
    graph.advance(1000);
    expect([server.seen, states(node)]).toEqual([[], ["queued", "closed"]]);
  });

  it("of the run also cancels a goal that no leaf has released", () => {
    const { graph, server, node } = working({}, { xml: "<Work/>" });
    node.runtime.link.requestGoal({ node: "Forgetful", server: "/work", resource: undefined, message: {} });
    node.until(() => server.live.length === 2);
    node.call("stop");
    graph.advance(100);
    expect(server.live).toEqual([]);
  });

  it("can be repeated, and followed by an exit with code 0", () => {
    const { graph, server, node } = working({ cancelAfterMs: 100 });
    const replies = [node.call("stop"), node.call("stop")];
    node.shutDown();
    graph.advance(200);
    expect(server.seen).toMatchObject([{ status: "canceled" }]);
    expect(replies).toMatchObject([{ success: true }, { success: true }]);
    expect(node.of("exit")).toMatchObject([{ code: 0 }]);
  });

  it("cancels thirty goals at once without overflowing the server's queue", () => {
    let inFlight = 0;
    let most = 0;
    const link = ({ kind }) => {
      inFlight += kind === "cancel" ? 1 : kind === "cancelReply" ? -1 : 0;
      most = Math.max(most, inFlight);
      return 20;
    };
    const { server, node } = working({}, { xml: `<Parallel>${"<Work/>".repeat(30)}</Parallel>`, link });
    node.until(() => server.live.length === 30);
    node.shutDown();
    node.untilState("stopped", 1000);
    expect([server.live, most]).toEqual([[], 9]);
  });
});

describe("the resource queue", () => {
  it("holds the next goal on a server until the halted one has ended, and keeps their results apart", () => {
    const xml = '<Fallback><Timeout msec="500"><Work/></Timeout><Work error="{error}"/></Fallback>';
    const script = (_, index) => (index === 0 ? { cancelAfterMs: 300 } : { durationMs: 1000 });
    const { server, node } = working(script, { xml, server: { singleGoal: true } });
    node.untilState("succeeded");
    expect(server.seen).toMatchObject([{ status: "canceled" }, { status: "succeeded" }]);
    expect(node.get("error")).toBe("");
  });

  it("cancels the old branch before the new one leaves, although a reactive node starts the new one first", () => {
    const graph = new MemoryGraph();
    const [drive, dock] = [serve(graph, "/drive", { cancelAfterMs: 200 }), serve(graph, "/dock")];
    const xml = '<ReactiveFallback><Dock _failureIf="!low"/><Drive/></ReactiveFallback>';
    const node = startNode(xml, { graph, parameters: { blackboard: [["low", 0]] } });
    graph.advance(500);
    node.send("set_blackboard", { low: 1 });
    node.until(() => dock.live.length > 0);
    expect(dock.seen[0].receivedAtMs).toBeGreaterThan(drive.seen[0].endedAtMs);
  });

  it("never lets two leaves drive the base at once", () => {
    const graph = new MemoryGraph();
    const dock = serve(graph, "/dock");
    serve(graph, "/drive");
    const node = startNode("<Parallel><Drive/><Dock/></Parallel>", { graph });
    node.untilState("failed");
    expect(node.runtime.status.reason).toMatchObject({ node: "Parallel/Dock", code: "RESOURCE_BUSY" });
    expect(dock.seen).toEqual([]);
  });

  it("fails a goal that has waited 30 s behind one that will not end", () => {
    const { server, node } = working(
      { cancel: "refuse" },
      { xml: '<Fallback><Timeout msec="100"><Work/></Timeout><Work/></Fallback>' },
    );
    expect(node.untilState("failed")).toBeCloseTo(30_100, -2.5);
    expect([node.runtime.status.reason.code, server.seen.length]).toEqual(["RESOURCE_BUSY", 1]);
  });

  it("frees the resource of a goal whose server has left the graph, and goes on reporting it", () => {
    const graph = new MemoryGraph();
    const drive = serve(graph, "/drive");
    serve(graph, "/dock", { durationMs: 10 });
    const node = startNode("<Fallback><Drive/><Dock/></Fallback>", { graph });
    graph.advance(1000);
    drive.kill();
    expect(node.untilState("succeeded")).toBeCloseTo(20_000, -3);
    expect(node.published("/diagnostics").at(-1).status[2]).toMatchObject({
      level: 2,
      message: expect.stringContaining("/drive"),
    });
  });
});

describe("a leaf fails with its own code", () => {
  it.each([
    { code: "REJECTED", script: { reject: true } },
    { code: "ABORTED", script: { durationMs: 10, outcome: "aborted" } },
    { code: "NO_ACCEPT", script: { acceptAfterMs: 3000 } },
    { code: "SERVER_LOST", script: { durationMs: 10 }, link: dropping("result", Infinity) },
  ])("$code", ({ code, script, link }) => {
    const { graph, server, node, open } = working(script, { xml: '<Work error="{error}"/>', link });
    node.untilState("failed");
    expect([node.runtime.status.reason.code, node.get("error")]).toEqual([code, code]);
    expect(node.runtime.status.reason.message).toContain("/work");
    graph.advance(2000);
    expect([server.live, open()]).toEqual([[], []]);
  });

  it("SERVER_ABSENT, but never before the process is 10 s old", () => {
    const node = startNode("<Work/>");
    expect(node.untilState("failed")).toBeCloseTo(10_000, -2);
    expect(node.runtime.status.reason.code).toBe("SERVER_ABSENT");
    node.call("start");
    expect(node.untilState("failed")).toBeCloseTo(5000, -2);
    expect(node.published("/diagnostics").at(-1).status[1]).toMatchObject({ level: 1, message: "/work is absent." });
  });

  it("CANCELED, when someone else cancels", () => {
    const { graph, server, node } = working({});
    const other = graph.node("/rviz");
    other.listen(() => {});
    other.send({ kind: "watchAction", server: "/work" });
    graph.advance(10);
    other.send({ kind: "cancelGoal", server: "/work", goalId: server.live[0].goalId, requestId: 0 });
    node.untilState("failed");
    expect(node.runtime.status.reason.code).toBe("CANCELED");
  });
});

describe("a server that dies or hangs", () => {
  it.each([
    { fault: "killed", withinMs: 6000, act: ({ server }) => server.kill() },
    { fault: "frozen", withinMs: 6000, act: ({ server, graph }) => graph.freeze(server.nodeName) },
    { fault: "restarted", withinMs: 100, act: ({ server }) => server.restart() },
  ])("fails its leaf within $withinMs ms of being $fault", ({ withinMs, act }) => {
    const world = working({});
    world.graph.advance(2500);
    act(world);
    world.node.untilState("failed", withinMs);
    expect(world.node.runtime.status.reason).toMatchObject({
      code: "SERVER_LOST",
      message: expect.stringContaining("/work"),
    });
  });

  it("gets a cancel as soon as it thaws", () => {
    const { graph, server, node, open } = working({});
    graph.advance(500);
    graph.freeze(server.nodeName);
    node.untilState("failed");
    graph.thaw(server.nodeName);
    graph.advance(100);
    expect([server.seen[0].status, open()]).toEqual(["canceled", []]);
  });

  it("serves a retry after its restart, and the old goal is never sent again", () => {
    const script = (_, index) => (index === 0 ? {} : { durationMs: 3000 });
    const { graph, server, node } = working(script, { xml: '<Retry num_attempts="2"><Work/></Retry>' });
    graph.advance(500);
    server.restart();
    node.untilState("succeeded");
    expect(server.seen).toMatchObject([{ status: "lost" }, { status: "succeeded" }]);
    expect(server.seen[1].goalId).not.toBe(server.seen[0].goalId);
  });
});

describe("a healthy server is never blamed", { timeout: 60_000 }, () => {
  it.each([
    { when: "silent for an hour", durationMs: 3_600_000, singleThreaded: false },
    { when: "single-threaded and busy for 30 s", durationMs: 30_000, singleThreaded: true },
  ])("when it is $when", ({ durationMs, singleThreaded }) => {
    const { graph, node } = working(
      { durationMs },
      { server: { singleThreaded }, observers: [], parameters: { tick_rate_hz: 5 } },
    );
    graph.advance(durationMs + 500);
    expect(node.runtime.status.state).toBe("succeeded");
  });

  it("when 1,000 accepts take up to 300 ms, and one that never comes fails only its own leaf", () => {
    const script = (_, index) => ({ acceptAfterMs: index === 1000 ? Infinity : (index * 37) % 301, durationMs: 1 });
    const xml = `<Sequence><Repeat num_cycles="1000"><Work/></Repeat>
      <Fallback><Work name="lost"/><Script code="recovered := 1"/></Fallback></Sequence>`;
    const { node } = working(script, { xml, observers: [] });
    node.untilState("succeeded", 400_000);
    expect(node.runtime.status.failures).toMatchObject([{ node: "Sequence/Fallback/lost", code: "NO_ACCEPT" }]);
    expect(node.get("recovered")).toBe(1);
  });

  it.each(["goalReply", "result", "status"])("when one %s is lost", (kind) => {
    const { node } = working({ durationMs: 100 }, { link: dropping(kind) });
    node.untilState("succeeded", 2000);
    expect(troubles(node)).toEqual([]);
  });

  it("when this node stalled while its answer was on the way", () => {
    const { graph, node } = working({ acceptAfterMs: 2550, durationMs: 100 });
    graph.freeze("/bt_bridge");
    graph.advance(2500);
    graph.thaw("/bt_bridge");
    node.untilState("succeeded");
    expect(troubles(node)).toEqual([]);
  });

  it("when it restarted before it had answered, since the goal may have reached the new one", () => {
    const { node } = working({ acceptAfterMs: 500, durationMs: 100 });
    node.runtime.step({ kind: "server", server: "/work", up: true, instances: ["its successor"] });
    node.untilState("succeeded", 1000);
    expect(troubles(node)).toEqual([]);
  });

  it("for silence in time that this node spent stalled", () => {
    let isCut = false;
    const { graph, node } = working({}, { link: ({ kind }) => (isCut && kind === "cancelReply" ? "drop" : undefined) });
    graph.advance(1200);
    isCut = true;
    for (let stall = 0; stall < 6; stall++) {
      graph.freeze("/bt_bridge");
      graph.advance(2000);
      graph.thaw("/bt_bridge");
      graph.advance(300);
    }
    expect(troubles(node)).toEqual([]);
    graph.advance(5000);
    expect(troubles(node)).toEqual(["SERVER_LOST"]);
  });

  it("when this node is the one that stalled", () => {
    const { graph, node } = working({ durationMs: 10_000 });
    graph.advance(2000);
    graph.freeze("/bt_bridge");
    graph.advance(7000);
    graph.thaw("/bt_bridge");
    node.untilState("succeeded");
    expect(troubles(node)).toEqual([]);
  });
});

describe("a cancel that does not take", () => {
  it.each([
    { cancel: "refuse", code: "CANCEL_REFUSED" },
    { cancel: "ignore", code: "CANCEL_IGNORED" },
  ])("is reported as $code, and repeated until the goal ends", ({ cancel, code }) => {
    const { graph, node, open } = working({ cancel, durationMs: 10_000 });
    graph.advance(100);
    const reply = node.call("stop");
    graph.advance(5000);
    expect(reply).toMatchObject({ success: false, message: expect.stringContaining("the goal of Work on /work") });
    expect(node.published("~/goals").at(-1).goals).toMatchObject([{ state: "unconfirmed", trouble: { code } }]);
    expect(node.commands("cancelGoal").length).toBeGreaterThan(18);
    graph.advance(5000);
    expect(open()).toEqual([]);
  });

  it("closes a goal that never arrived only once the server has denied it for 5 s", () => {
    const graph = new MemoryGraph({ link: dropping("goal") });
    serve(graph, "/work");
    const node = startNode("<Work/>", { graph });
    expect(node.until(() => states(node).at(-1) === "closed")).toBeCloseTo(7300, -2.8);
    expect(states(node)).toEqual(["queued", "sent", "unconfirmed", "closed"]);
  });
});

describe("an exit", () => {
  const Throws = defineLeaf({
    id: "Throws",
    create: () => () => {
      throw new Error("a bug");
    },
  });

  it("follows a leaf that throws, which no Fallback can hide, only after the goals have ended", () => {
    const xml =
      '<Fallback><Parallel><Work/><Delay delay_msec="200"><Throws/></Delay></Parallel><AlwaysSuccess/></Fallback>';
    const { server, node } = working({}, { xml, leaves: [Throws], parameters: { on_finish: "exit" } });
    node.until(() => node.of("exit").length > 0);
    expect(node.published("~/status").at(-1)).toMatchObject({
      state: "error",
      reason: { node: "Fallback/Parallel/Delay/Throws", code: "EXCEPTION", message: "a bug" },
    });
    expect([server.seen[0].status, node.of("exit")[0].code]).toEqual(["canceled", 1]);
  });

  it("comes after 3 s, with code 3 and the goal's name, if the server is dead", () => {
    const { graph, server, node } = working({});
    graph.advance(100);
    server.kill();
    node.shutDown();
    expect(node.until(() => node.of("exit").length > 0)).toBeCloseTo(3025, -2);
    expect(node.of("exit")[0].code).toBe(3);
    expect(node.logs("error")).toEqual([expect.stringContaining("the goal of Work on /work")]);
  });
});

describe("after a crash", () => {
  it("the next process cancels the leftover on any server before it sends a goal, and leaves others' goals alone", () => {
    const { graph, server } = working({ cancelAfterMs: 500 });
    const drive = serve(graph, "/drive");
    const neighbour = startNode('<Work server_name="/work"/>', { graph, name: "/robot3/bt_bridge" });
    graph.advance(100);
    graph.kill("/bt_bridge");
    const node = startNode("<Drive/>", { graph, settleMs: 3000 });
    node.until(() => drive.live.length > 0);
    expect(server.seen).toMatchObject([{ status: "canceled" }, { status: "executing", cancels: 0 }]);
    expect(drive.seen[0].receivedAtMs).toBeGreaterThan(server.seen[0].endedAtMs);
    expect([troubles(node), neighbour.runtime.status.state]).toEqual([["LEFTOVER"], "running"]);
  });

  it.each(["stop", "exit"])("an early %s waits for the leftover to be cancelled", (how) => {
    const { graph, server } = working({ cancelAfterMs: 200 });
    graph.advance(100);
    graph.kill("/bt_bridge");
    const node = startNode("<Work/>", { graph, settleMs: 3000 });
    graph.advance(500);
    const reply = how === "stop" ? node.call("stop") : node.shutDown();
    node.until(() => reply?.message ?? node.of("exit")[0]);
    expect(server.seen).toMatchObject([{ status: "canceled" }]);
    expect(reply?.success ?? node.of("exit")[0].code === 0).toBe(true);
  });

  it("a twin that is stopped before it has heard the live node cancels nothing", () => {
    const { graph, server } = working({}, { link: ({ kind }) => (kind === "message" ? 2000 : undefined) });
    graph.advance(5000);
    const twin = startNode("<Work/>", { graph, settleMs: 3000 });
    graph.advance(500);
    twin.shutDown();
    graph.advance(4000);
    expect([server.seen[0].status, twin.of("exit")[0].code]).toEqual(["executing", 0]);
  });

  it("a leftover that is discovered late is still cancelled", () => {
    let slow = false;
    const { graph, server } = working({}, { link: ({ kind }) => (slow && kind === "status" ? 8000 : undefined) });
    graph.advance(100);
    graph.kill("/bt_bridge");
    slow = true;
    const node = startNode('<Sleep msec="60000"/>', { graph, settleMs: 3000 });
    expect(node.until(() => server.live.length === 0)).toBeGreaterThan(8000);
  });

  it("a second live node of the same name gives way, and cancels nothing", () => {
    const { graph, server, node } = working({});
    graph.advance(5000);
    const twin = startNode("<Work/>", { graph, settleMs: 3000 });
    graph.advance(10_000);
    expect(twin.of("exit")).toMatchObject([{ code: 2 }]);
    expect(twin.logs("error")).toEqual([expect.stringContaining("Another /bt_bridge is running")]);
    expect([server.seen.map(({ status }) => status), node.runtime.status.state]).toEqual([["executing"], "running"]);
  });
});

it("ten nodes in ten namespaces never touch each other's goals, on a server that is killed and restarted", () => {
  const graph = new MemoryGraph();
  const server = serve(graph, "/work", { durationMs: 2000 });
  const nodes = Array.from({ length: 10 }, (_, index) => {
    const xml = `<Repeat num_cycles="-1"><ForceSuccess><Timeout msec="${300 * (index + 1)}"><Work server_name="/work"/></Timeout></ForceSuccess></Repeat>`;
    return startNode(xml, { graph, name: `/robot${index}/bt_bridge` });
  });
  graph.advance(5000);
  server.restart();
  graph.advance(15_000);
  for (const node of nodes) {
    const own = node.commands("sendGoal").map(({ goalId }) => goalId.slice(0, 24));
    expect(own.length).toBeGreaterThan(5);
    expect(new Set([...own, ...node.commands("cancelGoal").map(({ goalId }) => goalId.slice(0, 24))]).size).toBe(1);
  }
});
