import { request } from "node:http";
import { hostname } from "node:os";
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { startMonitor } from "../../src/monitor/live.js";
import { MonitorError } from "../../src/monitor/monitor-error.js";
import { serveRecording } from "../../src/monitor/recording.js";
import { buildPage } from "./build-page.js";
import { LOOPBACK, startWatched, view } from "./support.js";

const SLEEP = '<Sleep msec="900000"/>';
const until = (condition) => vi.waitUntil(condition, { timeout: 20_000 });

function statusOf(url, options) {
  return new Promise((resolve, reject) => {
    request(url, options, (response) => resolve(response.destroy().statusCode))
      .on("error", reject)
      .end();
  });
}

beforeAll(buildPage, 120_000);

describe("the monitor's server", { timeout: 30_000 }, () => {
  it("serves its page under a policy that allows no other origin", async () => {
    const { monitor } = await startWatched(SLEEP);
    const response = await fetch(monitor.url);
    expect(await response.text()).toContain("<title>bt_bridge</title>");
    expect(response.headers.get("content-security-policy")).toMatch(/^default-src 'none';[^*:]*$/);
  });

  it.each([
    ["localhost:8080", 200],
    ["127.0.0.1", 200],
    ["[::1]:1", 200],
    [hostname().toUpperCase(), 200],
    ["other.example", 403],
    ["localhost.other.example:80", 403],
    ["127.0.0.1.other.example", 403],
  ])("answers the Host %s with %i", async (host, status) => {
    const { monitor } = await startWatched(SLEEP);
    for (const path of ["", "events"]) expect(await statusOf(monitor.url + path, { headers: { host } })).toBe(status);
  });

  it("is read-only, and serves nothing but its page", async () => {
    const { monitor } = await startWatched(SLEEP);
    expect(await statusOf(monitor.url, { method: "POST" })).toBe(405);
    for (const path of ["/../../package.json", "/monitor/live.js", "//", "/%"]) {
      expect(await statusOf(monitor.url, { path })).toBe(404);
    }
  });

  it("says that a port is in use", async () => {
    const { monitor } = await startWatched(SLEEP);
    const port = Number(new URL(monitor.url).port);
    for (const start of [startMonitor, serveRecording]) {
      const error = await start({ ...LOOPBACK, port, events: [] }).catch((error) => error);
      expect(error).toBeInstanceOf(MonitorError);
      expect(error.message).toContain(`127.0.0.1:${port}: the port is in use`);
    }
  });

  it("sends everything once, and then a heartbeat while nothing changes", async () => {
    const { monitor, node } = await startWatched(SLEEP);
    node.graph.advance(200);
    const { frames } = await view(monitor.url);
    await until(() => frames.length >= 2);
    expect(frames[0]).toMatchObject({ isWhole: true, tree: { treeId: "Main" }, nodes: [{ standing: "running" }] });
    expect(frames[1]).toMatchObject({ isWhole: false, nodes: [], lines: [] });
    expect(frames[1]).not.toHaveProperty("tree");
  });

  it("queues nothing for a viewer that has stopped reading, and brings it up to date when it reads again", async () => {
    const { monitor } = await startWatched(SLEEP);
    const [slow, quick] = [await view(monitor.url), await view(monitor.url)];
    slow.response.pause();
    const newest = ({ frames }) => frames.findLast((frame) => frame.blackboard)?.blackboard[0].json;
    // Far more than the sockets' own buffers hold.
    const bulk = "x".repeat(4_000_000);
    for (let count = 1; count <= 12; count++) {
      monitor.observer({ kind: "blackboard", values: { count, bulk }, run: null, tick: 0, stamp: 0 });
      await until(() => newest(quick) === String(count));
    }
    slow.response.resume();
    await until(() => newest(slow) === "12");
    expect(slow.frames.filter((frame) => frame.blackboard).length).toBeLessThan(8);
  });

  it("turns away a seventeenth viewer until one leaves", async () => {
    const { monitor } = await startWatched(SLEEP);
    const viewers = await Promise.all(Array.from({ length: 16 }, () => view(monitor.url)));
    expect(await statusOf(`${monitor.url}events`, {})).toBe(503);
    viewers[0].response.destroy();
    await until(async () => (await statusOf(`${monitor.url}events`, {})) === 200);
  });

  it("tells its viewers of the exit, and does not wait for them", async () => {
    const { monitor, node } = await startWatched(SLEEP);
    const { frames, closed } = await view(monitor.url);
    node.shutDown();
    await monitor.close();
    await closed;
    expect(frames.at(-1)).toMatchObject({ exitCode: 0, status: { state: "stopped" } });
  });

  it("refuses a time in a recording that is no number", async () => {
    const server = await serveRecording({ ...LOOPBACK, events: [] });
    onTestFinished(server.close);
    expect(await statusOf(`${server.url}frame?at=soon`, {})).toBe(400);
  });
});
