import { vi } from "vitest";

/** Long enough for discovery on a machine that is busy with other things. */
const PATIENCE_MS = 45_000;

/** Waits until `read` gives something truthy, and returns that. */
export function until<Value>(read: () => Value) {
  return vi.waitUntil(read, { timeout: PATIENCE_MS, interval: 20 });
}
