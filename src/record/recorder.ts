import { setTimeout as sleep } from "node:timers/promises";
import type { Clocks } from "../ros/transport.js";
import type { Observer } from "../runtime/events.js";
import { encodeEvent } from "./encode-event.js";
import type { Header, Message } from "./format.js";
import { McapEncoder } from "./mcap-encoder.js";
import type { PartStore } from "./part-files.js";
import { Recap } from "./recap.js";

const FLUSH_MS = 400;
const CHUNK_BYTES = 256 * 1024;
const MAX_QUEUED_BYTES = 32 * 1024 * 1024;
const PARTS_IN_CAP = 10;
/** With the 3 s that goals may take to end, this keeps an exit within the 5 s that `ros2 launch` allows. */
const CLOSE_MS = 1000;

interface RecorderOptions {
  readonly store: PartStore;
  /** Of the first part. */
  readonly header: Header;
  readonly maxBytes: number;
  /** The disk is too slow, and steps are being left out. */
  readonly onGap: () => void;
  /** The recording has ended early, for this reason. */
  readonly onStop: (error: unknown) => void;
}

/**
 * Turns a runtime's events into MCAP. Nothing here waits for the disk: chunks join a bounded queue, and steps that
 * would overfill it become a marked gap. A chunk holds whole steps, so a file that is cut off ends on one.
 */
export class Recorder {
  readonly #options: RecorderOptions;
  readonly #recap = new Recap();
  readonly #timer: NodeJS.Timeout;
  #encoder: McapEncoder;
  #head: Uint8Array | undefined;
  #part = 1;
  #state: "recording" | "dropping" | "stopped" = "recording";
  #hasBegun = false;
  #writing = Promise.resolve();
  #hasFailed = false;
  #queuedBytes = 0;
  #steadyToWallMs: number | undefined;
  #wallNs: bigint;
  #rosNs = 0n;

  constructor(options: RecorderOptions) {
    this.#options = options;
    this.#wallNs = BigInt(Date.parse(options.header.started)) * 1_000_000n;
    this.#encoder = new McapEncoder(options.header);
    this.#head = this.#encoder.head();
    this.#timer = setInterval(() => this.#flush(), FLUSH_MS).unref();
  }

  readonly observer: Observer = (event) => {
    if (this.#state === "stopped") return;
    try {
      if (event.kind === "input") this.#beginStep(event);
      this.#hasBegun = true;
      this.#recap.observe(event);
      const message = this.#state === "recording" && encodeEvent(event);
      if (message) this.add(message);
    } catch (error) {
      this.#fail(error);
    }
  };

  /** Records something that is not an event. */
  add(message: Message): void {
    if (this.#state === "recording") this.#encoder.add(message, this.#wallNs, this.#rosNs);
  }

  /** Writes what is left and the index, or gives up on a disk that does not answer. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    if (this.#hasBegun && this.#state !== "stopped") {
      if (this.#state === "dropping") this.#resume();
      this.#flush();
      this.#append(this.#encoder.tail());
    }
    this.#state = "stopped";
    const closed = this.#writing.then(() => this.#options.store.close()).catch((error) => this.#fail(error));
    const isLate = await Promise.race([closed, sleep(CLOSE_MS, true, { ref: false })]);
    if (isLate) this.#options.onStop(new Error("the disk is too slow, and its end may be lost"));
  }

  #beginStep({ rosNs, steadyMs }: Clocks): void {
    // The steady clock keeps log times in order when the system's is set.
    this.#steadyToWallMs ??= Number(this.#wallNs / 1_000_000n) - steadyMs;
    const partBytes = this.#options.maxBytes / PARTS_IN_CAP;
    const { size, heldBytes } = this.#encoder;
    if (heldBytes > 0 && size + heldBytes >= partBytes) this.#rotate();
    else if (heldBytes >= CHUNK_BYTES) this.#flush();
    this.#wallNs = BigInt(Math.round((steadyMs + this.#steadyToWallMs) * 1000)) * 1000n;
    this.#rosNs = rosNs;
    if (this.#state === "dropping" && this.#queuedBytes === 0) this.#resume();
    if (this.#state === "recording" && this.#queuedBytes > MAX_QUEUED_BYTES) {
      this.add({ channel: "gap", body: { why: "the disk could not keep up" } });
      this.#state = "dropping";
      this.#options.onGap();
    }
  }

  #resume(): void {
    this.#state = "recording";
    for (const message of this.#recap.messages()) this.add(message);
  }

  #rotate(): void {
    this.#flush();
    this.#append(this.#encoder.tail());
    const part = ++this.#part;
    this.#enqueue(() => this.#options.store.begin(part));
    this.#encoder = new McapEncoder({ ...this.#options.header, part });
    this.#head = this.#encoder.head();
    for (const message of this.#recap.messages()) this.add(message);
  }

  #flush(): void {
    if (!this.#hasBegun || this.#state === "stopped") return;
    if (this.#head) this.#append(this.#head);
    this.#head = undefined;
    if (this.#encoder.heldBytes > 0) this.#append(this.#encoder.chunk());
  }

  #append(bytes: Uint8Array): void {
    this.#queuedBytes += bytes.length;
    this.#enqueue(async () => {
      await this.#options.store.append(bytes);
      this.#queuedBytes -= bytes.length;
    });
  }

  #enqueue(work: () => Promise<void>): void {
    this.#writing = this.#writing.then(() => (this.#hasFailed ? undefined : work())).catch((e) => this.#fail(e));
  }

  #fail(error: unknown): void {
    if (!this.#hasFailed) this.#options.onStop(error);
    this.#hasFailed = true;
    this.#state = "stopped";
  }
}
