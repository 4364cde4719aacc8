import { test } from "vitest";
import { Rig } from "./bare-rig.js";

export { type BridgeOptions, Rig } from "./bare-rig.js";

/** `it`, with a `rig` that is cleared away afterwards. A failed test prints what its processes said. */
export const it = test.extend<{ rig: Rig }>({
  rig: async ({ task, onTestFailed }, use) => {
    const rig = new Rig();
    onTestFailed(() => console.error(`${task.name}\n${rig.transcript}`));
    await use(rig);
    await rig.end();
  },
});
