import { setTimeout as sleep } from "node:timers/promises";

/** Long enough for discovery on a machine that is busy with other things. */
const PATIENCE_MS = 45_000;

/** Waits until `read` gives something truthy, and returns that. Unlike vitest's own, it works in a benchmark too. */
export async function until<Value>(read: () => Value) {
  for (const endMs = performance.now() + PATIENCE_MS; ; await sleep(20)) {
    const value = await read();
    if (value) return value as Exclude<NonNullable<Awaited<Value>>, false>;
    if (performance.now() > endMs) throw new Error(`Timed out waiting for ${read}`);
  }
}
