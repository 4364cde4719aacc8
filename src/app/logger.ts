import { setTimeout as sleep } from "node:timers/promises";
import { destination, pino } from "pino";
import type { Connection } from "../adapters/rcl/connect.js";
import type { LogLevel } from "../runtime/events.js";
import { printable } from "../xml/diagnostic.js";

const MAX_BUFFER_BYTES = 4 * 1024 * 1024;
const FLUSH_MS = 300;

export interface Log {
  /** `fields` go into a JSON line beside the message. */
  say(level: LogLevel, message: string, fields?: object): void;
  /** Writes what is left, or gives up if nobody is reading. */
  close(): Promise<void>;
}

/** Logs to stderr, as readable lines on a terminal and JSON lines anywhere else. Trouble also goes to `/rosout`. */
export async function openLog(node: Pick<Connection, "isLogged" | "rosout">): Promise<Log> {
  // Asynchronous and bounded, because a full pipe or a paused terminal must not hold up a cancel.
  const stream = destination({ fd: 2, sync: false, maxLength: MAX_BUFFER_BYTES });
  let isOpen = true;
  const abandon = (): void => {
    if (isOpen) stream.destroy();
    isOpen = false;
  };
  // After SIGHUP the terminal is gone, and the drain must go on without it.
  stream.on("error", abandon);
  const format = process.stderr.isTTY ? await readableFormat() : (line: string): string => line;
  const logger = pino({ base: undefined }, { write: (line: string) => isOpen && stream.write(format(line)) });
  return {
    say(level, message, fields = {}) {
      if (!node.isLogged(level)) return;
      logger[level](fields, message);
      if (level !== "info") node.rosout(level, message);
    },
    async close() {
      if (!isOpen) return;
      const closed = new Promise((resolve) => stream.once("close", resolve));
      isOpen = false;
      stream.end();
      await Promise.race([closed, sleep(FLUSH_MS)]);
      stream.destroy();
    },
  };
}

async function readableFormat(): Promise<(line: string) => string> {
  const { prettyFactory } = await import("pino-pretty");
  return prettyFactory({
    hideObject: true,
    translateTime: "SYS:HH:MM:ss.l",
    messageFormat: ({ msg }) => String(msg).split("\n").map(printable).join("\n"),
  });
}
