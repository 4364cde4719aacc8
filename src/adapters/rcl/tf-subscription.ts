import type { Message } from "../../ros/message.js";
import { aligned, CDR_HEADER_BYTES } from "./cdr-numbers.js";
import { readCdr } from "./cdr-reader.js";
import { qos } from "./qos.js";
import type { Handle } from "./rclnodejs.js";
import type { RosNode } from "./ros-node.js";
import type { Struct } from "./struct.js";
import { ageOf, createReader, type OnMessage, type Sampled } from "./subscription.js";

/** Room for what a busy robot sends between two samples of an idle node. */
const DEPTH = 500;
/** As tf2's buffer. */
const KEPT_MS = 10_000;
/** For when ROS time stands still. */
const MAX_SAMPLES = 100;
/** Transforms this far apart are close enough to interpolate between. */
const SPACING_NS = 100_000_000;
const FIRST_TRANSFORM_AT = CDR_HEADER_BYTES + 4;
const STAMP_BYTES = 8;
/** A translation and a rotation. */
const TRANSFORM_BYTES = 56;

/**
 * `/tf`, of which each sample keeps ten messages a second for each set of frames, and always the newest. Its reader is
 * best-effort, which hears every publisher.
 */
export class TfSubscription implements Sampled {
  readonly #reader: Handle;
  readonly #struct: Struct;
  readonly #onMessage: OnMessage;
  #samples: { readonly heardMs: number; readonly messages: readonly Buffer[] }[] = [];

  constructor(node: RosNode, topic: string, type: string, onMessage: OnMessage) {
    this.#reader = createReader(node, topic, type, qos("bestEffort", DEPTH));
    this.#struct = node.struct(type);
    this.#onMessage = onMessage;
  }

  hold(nowMs: number): void {
    const newest = new Map<string, Buffer>();
    for (let count = 0; count < DEPTH; count++) {
      const cdr = this.#struct.takeCdr(this.#reader);
      if (cdr === undefined) break;
      const frames = framesOf(cdr);
      if (frames) newest.set(`${frames}${spanOf(cdr)}`, cdr);
    }
    if (newest.size === 0) return;
    this.#samples = this.#samples.slice(-MAX_SAMPLES).filter(({ heardMs }) => ageOf(heardMs, nowMs) <= KEPT_MS);
    this.#samples.push({ heardMs: nowMs, messages: [...newest.values()] });
  }

  deliver(nowMs: number): void {
    for (const { heardMs, messages } of this.#samples.splice(0)) {
      const transforms = messages.flatMap((cdr) => readCdr(this.#struct.schema, cdr).transforms as Message[]);
      this.#onMessage({ transforms }, ageOf(heardMs, nowMs));
    }
  }
}

/** Which tenth of a second the message's first stamp is in. */
function spanOf(cdr: Buffer): string {
  return `${cdr.readInt32LE(FIRST_TRANSFORM_AT)}.${Math.floor(cdr.readUInt32LE(FIRST_TRANSFORM_AT + 4) / SPACING_NS)}`;
}

/** The frames that an encoded `tf2_msgs/TFMessage` names, as one text. It is empty if the bytes are no such message. */
function framesOf(cdr: Buffer): string {
  let frames = "";
  let at = FIRST_TRANSFORM_AT;
  for (let left = cdr.length < at ? 0 : cdr.readUInt32LE(CDR_HEADER_BYTES); left > 0; left--) {
    at += STAMP_BYTES;
    for (let names = 0; names < 2; names++) {
      const start = aligned(at, 4) + 4;
      if (start > cdr.length) return "";
      at = start + cdr.readUInt32LE(start - 4);
      frames += cdr.toString("latin1", start, at);
    }
    at = aligned(at, 8) + TRANSFORM_BYTES;
  }
  return at > cdr.length ? "" : frames;
}
