import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const RETRY_MS = 50;

/**
 * Takes a path for this process, and gives what releases it, or undefined if another still has it after `waitMs`.
 * The lock is a name in Linux's abstract socket space: it needs no disk, and the kernel frees it however its holder ends.
 */
export async function lockFile(path: string, waitMs: number): Promise<(() => void) | undefined> {
  if (process.platform !== "linux") return () => {};
  const name = `\0bt-bridge-${createHash("sha256").update(path).digest("hex")}`;
  for (const endMs = performance.now() + waitMs; ; await sleep(RETRY_MS)) {
    const server = createServer((socket) => socket.destroy()).unref();
    try {
      await once(server.listen(name), "listening");
      return () => void server.close();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
      if (performance.now() >= endMs) return undefined;
    }
  }
}
