import { once } from "node:events";
import { createServer, get } from "node:http";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { startMonitor } from "../../src/monitor/live.js";
import { startNode } from "../runtime/harness.js";

export const LOOPBACK = { port: 0, address: "127.0.0.1" };

/** A runtime on the in-memory graph, with a monitor that closes when the test ends. */
export async function startWatched(xml, { port = 0, simulation, ...options } = {}) {
  const monitor = await startMonitor({ ...LOOPBACK, port, simulation });
  onTestFinished(monitor.close);
  return { monitor, node: startNode(xml, { ...options, observers: [monitor.observer] }) };
}

/** A viewer without a browser. Its frames grow as they arrive. */
export async function view(url) {
  const response = await new Promise((resolve, reject) => get(`${url}events`, resolve).on("error", reject));
  const frames = [];
  createInterface({ input: response })
    .on("line", (line) => line.startsWith("data: ") && frames.push(JSON.parse(line.slice(6))))
    .on("error", () => {});
  return { response, frames, closed: new Promise((resolve) => response.on("close", resolve)) };
}

/** Fails twice, each time after 100 ms, and then succeeds. */
export const THIRD_TIME_LUCKY = `
  <Sequence>
    <Script code="tries := 0"/>
    <Retry num_attempts="3">
      <Sequence name="Try">
        <Sleep msec="100"/><Script name="Count" code="tries += 1"/><ScriptCondition name="Lucky" code="tries == 3"/>
      </Sequence>
    </Retry>
  </Sequence>`;

/** A port that was free a moment ago. */
export async function freePort() {
  const server = createServer().listen(0, LOOPBACK.address);
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
