import { randomBytes } from "node:crypto";
import { createInterface } from "node:readline";
import { connect } from "../../src/adapters/rcl/connect.js";
import { parametersSchema } from "../../src/runtime/parameters.js";
import { Runtime } from "../../src/runtime/runtime.js";
import { Child } from "../ros/support/child.js";
import { document } from "../runtime/harness.js";

/** Starts peer.py in one of its roles. `lines` grows as it speaks. */
export function startPeer(...args: string[]) {
  const child = new Child("python3", ["-B", `${import.meta.dirname}/peer.py`, ...args], process.env);
  const lines = [];
  createInterface({ input: child.process.stdout }).on(
    "line",
    (text) => text.startsWith("{") && lines.push(JSON.parse(text)),
  );
  return Object.assign(child, { lines });
}

/** Runs a tree to its end on the real adapter, inside this process so that its leaves can take times. */
export async function runOnRos(body: string, leaves, tickRateHz: number, observer = (_event) => {}) {
  const { transport } = await connect([], (error) => console.error(error));
  const code = await new Promise((resolve) => {
    new Runtime({
      transport,
      parameters: parametersSchema.parse({ tree: "tree.xml", tick_rate_hz: tickRateHz, on_finish: "exit" }),
      processId: randomBytes(8).toString("hex"),
      settleMs: 3000,
      files: { read: () => document(body), packageShare: () => undefined },
      leaves: () => ({ leaves, diagnostics: [] }),
      observers: [observer, (event) => event.kind === "exit" && resolve(event.code)],
    });
  });
  await transport.close();
  if (code !== 0) throw new Error(`the node exited with code ${code}`);
}
