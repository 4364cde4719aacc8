import { setTimeout as sleep } from "node:timers/promises";
import { applyEvent } from "../history/apply-event.js";
import { createHistory } from "../history/history.js";
import { recapOf } from "../history/snapshot.js";
import type { Observer, RuntimeEvent } from "../runtime/events.js";
import type { FieldWatcher } from "../runtime/lazy-fields.js";
import { encodeEvent } from "./encode-event.js";
import type { Header, Message, Stored } from "./format.js";
import { McapEncoder } from "./mcap-encoder.js";
import type { PartStore } from "./part-files.js";
import { StepFolder, toMicroseconds } from "./steps.js";

const FLUSH_MS = 400;
/** Before compression. */
const CHUNK_BYTES = 256 * 1024;
const MAX_QUEUED_BYTES = 32 * 1024 * 1024;
const PARTS_IN_CAP = 10;
/** An hour's worth. A part's index stays in memory until the part ends. */
const CHUNKS_IN_PART = 9000;
/** With the 3 s that goals may take to end, this keeps an exit within the 5 s that `ros2 launch` allows. */
const CLOSE_MS = 1000;

interface RecorderOptions {
  readonly store: PartStore;
  /** Of the first part. */
  readonly header: Header;
  readonly maxBytes: number;
  /** How often it writes, which is what a crash can lose. Each time costs some hundred bytes. */
  readonly flushMs?: number | undefined;
  /** The disk is too slow, and steps are being left out. */
  readonly onGap: () => void;
  /** The recording has ended early, for this reason. */
  readonly onStop: (error: unknown) => void;
}

/**
 * Turns a runtime's events into MCAP. Nothing here waits for the disk: chunks join a bounded queue, and steps that
 * would overfill it become a marked gap. A chunk holds whole steps, so a file that is cut off ends on one.
 */
export class Recorder implements FieldWatcher {
  readonly #options: RecorderOptions;
  readonly #history = createHistory();
  readonly #steps = new StepFolder();
  readonly #timer: NodeJS.Timeout;
  #encoder: McapEncoder;
  #head: Uint8Array | undefined;
  #part = 1;
  #state: "recording" | "dropping" | "stopped" = "recording";
  #hasBegun = false;
  #hasExited = false;
  #needsCheckpoint = false;
  #writing = Promise.resolve();
  #hasFailed = false;
  #queuedBytes = 0;
  #repeatedBytes = 0;
  #steadyToWallMs: number | undefined;
  #wallMs: number;
  #rosNs = 0n;
  #lastFieldId = 0;
  /** The messages up to this id have been recorded already. */
  #recordedFieldId = 0;

  constructor(options: RecorderOptions) {
    this.#options = options;
    this.#wallMs = Date.parse(options.header.started);
    this.#encoder = new McapEncoder(options.header);
    this.#head = this.#encoder.head();
    this.#timer = setInterval(() => this.#attempt(() => this.#flush()), options.flushMs ?? FLUSH_MS).unref();
  }

  readonly observer: Observer = (event) => this.#attempt(() => this.#observe(event));

  /**
   * Call it once the events of a step have been heard. In each later part, and after a gap, it asks for a checkpoint
   * until there is one.
   */
  afterStep(checkpoint: () => Stored<"checkpoint"> | undefined): void {
    if (this.#hasExited) return;
    this.#attempt(() => {
      this.#endStep();
      const body = this.#needsCheckpoint && this.#state === "recording" ? checkpoint() : undefined;
      if (body === undefined) return;
      this.#needsCheckpoint = false;
      this.#repeat([{ channel: "checkpoint", body }]);
    });
  }

  /** Records something that is not an event. */
  add({ channel, body }: Message): void {
    if (this.#state !== "recording") return;
    this.#writeSteps();
    this.#write(channel, JSON.stringify(body));
  }

  nextId(): number {
    return ++this.#lastFieldId;
  }

  onRead(id: number, key: string, value: unknown): void {
    if (id > this.#recordedFieldId || this.#state !== "recording") return;
    this.#attempt(() => this.#steps.addField(id, key, value));
    // The value may have unread fields of its own.
    this.#recordedFieldId = this.#lastFieldId;
  }

  /** Writes what is left and the index, or gives up on a disk that does not answer. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    if (this.#hasBegun) {
      this.#attempt(() => {
        if (this.#state === "dropping") this.#resume();
        this.#endPart();
      });
    }
    this.#state = "stopped";
    const closed = this.#writing.then(() => this.#options.store.close()).catch((error) => this.#fail(error));
    const isLate = await Promise.race([closed, sleep(CLOSE_MS, true, { ref: false })]);
    if (isLate) this.#options.onStop(new Error("the disk is too slow, and its end may be lost"));
  }

  #observe(event: RuntimeEvent): void {
    this.#hasBegun = true;
    this.#hasExited ||= event.kind === "exit";
    if (event.kind === "input") {
      this.#beginStep(event);
    } else if (this.#state === "recording" && !(event.kind === "changes" && this.#steps.foldChanges(event))) {
      const message = encodeEvent(event);
      if (message) this.add(message);
    }
    applyEvent(this.#history, event, undefined, this.#wallMs);
  }

  #beginStep(event: RuntimeEvent & { kind: "input" }): void {
    if (!this.#steps.fits(event)) this.#writeSteps();
    // The steady clock keeps log times in order when the system's is set.
    this.#steadyToWallMs ??= Math.max(this.#wallMs, Date.now()) - event.steadyMs;
    this.#wallMs = event.steadyMs + this.#steadyToWallMs;
    this.#rosNs = event.rosNs;
    this.#recordedFieldId = this.#lastFieldId;
    if (this.#state === "recording") this.#steps.addStep(event);
  }

  #endStep(): void {
    if (this.#state === "dropping") {
      if (this.#queuedBytes === 0) this.#resume();
      return;
    }
    const partBytes = this.#options.maxBytes / PARTS_IN_CAP;
    const encoder = this.#encoder;
    if (encoder.heldBytes + this.#steps.bytes >= Math.min(CHUNK_BYTES, partBytes)) this.#flush();
    if (encoder.chunkBytes - this.#repeatedBytes >= partBytes || encoder.chunkCount >= CHUNKS_IN_PART) this.#rotate();
    if (this.#queuedBytes > MAX_QUEUED_BYTES) {
      this.add({ channel: "gap", body: { why: "the disk could not keep up" } });
      this.#state = "dropping";
      this.#options.onGap();
    }
  }

  #resume(): void {
    this.#state = "recording";
    this.#needsCheckpoint = true;
    const messages = recapOf(this.#history).flatMap((event) => encodeEvent(event) ?? []);
    this.#repeat(messages.map((message) => ({ ...message, body: { ...message.body, recap: true } }) as Message));
  }

  /** What is only said again does not count towards a part's size, or under a small cap it would fill each at once. */
  #repeat(messages: readonly Message[]): void {
    this.#flush();
    const before = this.#encoder.chunkBytes;
    for (const message of messages) this.add(message);
    this.#flush();
    this.#repeatedBytes += this.#encoder.chunkBytes - before;
  }

  #rotate(): void {
    this.#endPart();
    const part = ++this.#part;
    this.#enqueue(() => this.#options.store.begin(part));
    this.#encoder = new McapEncoder({ ...this.#options.header, part });
    this.#head = this.#encoder.head();
    this.#repeatedBytes = 0;
    this.#resume();
  }

  #endPart(): void {
    this.#flush();
    this.#append(this.#encoder.tail());
  }

  #writeSteps(): void {
    const json = this.#steps.take();
    if (json !== undefined) this.#write("steps", json);
  }

  #write(channel: Message["channel"], json: string): void {
    this.#encoder.add(channel, json, BigInt(toMicroseconds(this.#wallMs)) * 1000n, this.#rosNs);
  }

  #flush(): void {
    if (!this.#hasBegun) return;
    if (this.#head) this.#append(this.#head);
    this.#head = undefined;
    this.#writeSteps();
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

  #attempt(work: () => void): void {
    if (this.#state === "stopped") return;
    try {
      work();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    if (!this.#hasFailed) this.#options.onStop(error);
    this.#hasFailed = true;
    this.#state = "stopped";
  }
}
