import { createHash } from "node:crypto";
import { type FileHandle, mkdir, open, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { StoreEvent } from "../runtime/events.js";
import { encodeState, type SavedState } from "../runtime/state-file/format.js";
import type { StateStore } from "../runtime/state-file/store.js";
import { describeFileError } from "./files.js";
import { lockFile } from "./lock-file.js";
import type { Say } from "./start-recording.js";
import { UserError } from "./user-error.js";

/** The file is one JSON object, whose last field is the hash of all that comes before it. */
const LAST_FIELD = /,\n"sha256":"([0-9a-f]{64})"\}\s*$/;
/** How long encoding may keep the thread before it lets a tick in. */
const TURN_MS = 0.3;
/** Goals have had 3 s to end by now, and `ros2 launch` escalates after 5. */
const CLOSE_MS = 1500;
/** Time for a process that has been told to exit to make its last save. */
const HANDOVER_MS = 6000;

type Found = Omit<StoreEvent & { kind: "stateRead" }, "kind">;

/** `state_file` on a disk. Each save goes to a file beside it, which is synced and then renamed over it. */
export class StateFile implements StateStore {
  readonly #path: string;
  readonly #found: Found;
  readonly #say: Say;
  readonly #unlock: () => void;
  #deliver: (event: StoreEvent) => void = () => {};
  #next: { readonly number: number; readonly state: SavedState } | undefined;
  #work: Promise<void> = Promise.resolve();
  #isInTheWay = false;
  #problem: string | undefined;

  private constructor(path: string, found: Found, say: Say, unlock: () => void) {
    this.#unlock = unlock;
    this.#path = path;
    this.#found = found;
    this.#say = say;
  }

  /** Reads the file, if there is one, once no other process has it. Throws a `UserError` if one keeps it. */
  static async open(path: string, say: Say): Promise<StateFile> {
    const folder = await realpath(dirname(path)).catch(() => dirname(path));
    // Renaming over a link would leave its target behind.
    const target = await realpath(path).catch(() => resolve(folder, basename(path)));
    const unlock = await lockFile(target, HANDOVER_MS);
    if (unlock === undefined)
      throw new UserError(
        `another process is using the state file ${path}. Stop it, or give this node a state_file of its own`,
      );
    return new StateFile(target, await read(target), say, unlock);
  }

  start(deliver: (event: StoreEvent) => void): void {
    this.#deliver = deliver;
    deliver({ kind: "stateRead", ...this.#found });
  }

  save(number: number, state: SavedState): void {
    if (this.#next === undefined) this.#work = this.#work.then(() => this.#saveNewest());
    this.#next = { number, state };
  }

  setAside(): void {
    this.#isInTheWay = true;
    this.#work = this.#moveAside().catch((error) =>
      this.#say("error", `${this.#path} cannot be set aside, and is left as it is: ${describeFileError(error)}.`),
    );
  }

  /** Waits for the last save, which the runtime is no longer there to hear of. */
  async close(): Promise<void> {
    const late = sleep(CLOSE_MS, "the disk does not answer", { ref: false });
    const problem = await Promise.race([this.#work.then(() => this.#problem), late]);
    if (problem) this.#say("error", `The state file ${this.#path} is out of date: ${problem}.`);
    this.#unlock();
  }

  async #saveNewest(): Promise<void> {
    await nextTurn();
    if (this.#next === undefined) return;
    const { number, state } = this.#next;
    this.#next = undefined;
    this.#problem = await this.#write(state).then(() => undefined, describeFileError);
    this.#deliver({ kind: "stateSaved", number, problem: this.#problem });
  }

  async #write(state: SavedState): Promise<void> {
    if (this.#isInTheWay) await this.#moveAside();
    const chunks = await encode(state);
    const folder = dirname(this.#path);
    const fresh = `${this.#path}.tmp`;
    await mkdir(folder, { recursive: true });
    try {
      await synced(fresh, "w", (file) => writeFile(file, chunks));
      await rename(fresh, this.#path);
    } catch (error) {
      await rm(fresh, { force: true });
      throw error;
    }
    // Until its folder is synced, a power cut can undo the rename.
    await synced(folder, "r", async () => {});
  }

  async #moveAside(): Promise<void> {
    const found = await stat(this.#path).catch(() => undefined);
    if (found?.isFile() === false) throw new Error("it is not a plain file");
    if (found) {
      const aside = `${this.#path}.refused-${new Date().toISOString().replaceAll(":", "-")}`;
      await rename(this.#path, aside);
      this.#say("warn", `The state file has been set aside as ${aside}.`);
    }
    this.#isInTheWay = false;
  }
}

async function read(path: string): Promise<Found> {
  try {
    if (!(await stat(path)).isFile()) return { problem: "is not a plain file" };
    return verify(await readFile(path, "utf8"));
  } catch (error) {
    const isAbsent = (error as NodeJS.ErrnoException).code === "ENOENT";
    return isAbsent ? {} : { problem: `cannot be read (${describeFileError(error)})` };
  }
}

/** The state in a file's text, if that is whole. */
export function verify(text: string): Found {
  const last = LAST_FIELD.exec(text);
  if (last === null) return { problem: "is cut short, or is no state file" };
  const body = text.slice(0, last.index);
  const isWhole = createHash("sha256").update(body).digest("hex") === last[1];
  return isWhole ? { text: `${body}}` } : { problem: "is damaged, or has been edited" };
}

async function encode(state: SavedState): Promise<Buffer[]> {
  const hash = createHash("sha256");
  const chunks: Buffer[] = [];
  let text = "";
  let turnEndsMs = performance.now() + TURN_MS;
  const add = (chunk: Buffer): void => {
    hash.update(chunk);
    chunks.push(chunk);
  };
  for (const piece of encodeState(state)) {
    if (performance.now() >= turnEndsMs || text.length > 50_000) {
      add(Buffer.from(text));
      text = "";
      await nextTurn();
      turnEndsMs = performance.now() + TURN_MS;
    }
    text += piece;
  }
  add(Buffer.from(text.slice(0, -1)));
  return [...chunks, Buffer.from(`,\n"sha256":"${hash.digest("hex")}"}`)];
}

async function synced(path: string, flags: string, work: (file: FileHandle) => Promise<void>): Promise<void> {
  const file = await open(path, flags);
  try {
    await work(file);
    await file.sync();
  } finally {
    await file.close();
  }
}
