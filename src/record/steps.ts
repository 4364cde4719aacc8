/** The channel `steps`, which holds a stretch of steps in one message. */
import { areSameChanges, type RuntimeEvent, type StatusChange } from "../runtime/events.js";
import { toJson } from "../runtime/json-codec.js";
import { usedFields } from "../runtime/lazy-fields.js";
import { encodeChanges } from "./encode-event.js";
import type { Message, Stored } from "./format.js";

const KINDS = { tick: "t", watchdog: "w", repeat: "r", other: "i" } as const;
/** About what a step with no input takes. */
const STEP_BYTES = 12;

type InputEvent = RuntimeEvent & { kind: "input" };

/** Gathers steps, until something else must be written or the chunk ends. */
export class StepFolder {
  /** About how large the message would be. */
  bytes = 0;
  #first: InputEvent | undefined;
  #last: InputEvent | undefined;
  #kinds: string[] = [];
  #steadyUs: number[] = [];
  #driftNs: number[] = [];
  #inputs: string[] = [];
  #fields: string[] = [];
  #repeated: (RuntimeEvent & { kind: "changes" }) | undefined;
  /** The number that the latest tick must have, if it repeats too. */
  #tick = 0;
  #lastChanges: readonly StatusChange[] = [];

  /** Whether the step can follow the others. After a leap of the clock, a number could not hold the difference. */
  fits({ rosNs }: InputEvent): boolean {
    return this.#last === undefined || Math.abs(Number(rosNs - this.#last.rosNs)) < 2 ** 52;
  }

  /** Its steady time must be whole microseconds. */
  addStep(event: InputEvent): void {
    const { kind } = event.input;
    const last = this.#last ?? event;
    const steadyUs = toMicroseconds(event.steadyMs) - toMicroseconds(last.steadyMs);
    this.#first ??= event;
    this.#last = event;
    this.#steadyUs.push(steadyUs);
    this.#driftNs.push(Number(event.rosNs - last.rosNs) - steadyUs * 1000);
    this.bytes += STEP_BYTES;
    if (kind === "tick") this.#tick += 1;
    if (kind === "tick" || kind === "watchdog") {
      this.#kinds.push(KINDS[kind]);
    } else {
      this.#kinds.push(KINDS.other);
      this.#inputs.push(this.#encode(event.input));
    }
  }

  /** A field that was read after its message had been recorded. */
  addField(id: number, key: string, value: unknown): void {
    this.#fields.push(this.#encode({ id, key, value }));
  }

  /** Takes the changes of the latest step if they only repeat those of the tick before, as a reactive tree's do. */
  foldChanges(event: RuntimeEvent & { kind: "changes" }): boolean {
    const isRepeat = areSameChanges(event.changes, this.#lastChanges);
    this.#lastChanges = event.changes;
    if (!isRepeat || this.#kinds.at(-1) !== KINDS.tick) return false;
    if (this.#repeated && (event.tick !== this.#tick || event.run !== this.#repeated.run)) return false;
    this.#repeated ??= event;
    this.#tick = event.tick;
    this.#kinds[this.#kinds.length - 1] = KINDS.repeat;
    return true;
  }

  /** The message as JSON, if there are steps. Each input was encoded as it came, so that no one step pays for all. */
  take(): string | undefined {
    if (this.#first === undefined) return undefined;
    const { seq, rosNs, steadyMs } = this.#first;
    const repeated = this.#repeated;
    const rest: Omit<Stored<"steps">, "inputs" | "fields"> = {
      seq,
      rosNs: String(rosNs),
      steadyMs,
      kinds: this.#kinds.join(""),
      steadyUs: this.#steadyUs,
      driftNs: this.#driftNs,
      repeats: repeated && { run: repeated.run?.toString(), tick: repeated.tick, changes: encodeChanges(repeated) },
    };
    const list = (name: string, items: string[]): string => (items.length > 0 ? `,"${name}":[${items.join()}]` : "");
    const text = `${JSON.stringify(rest).slice(0, -1)}${list("fields", this.#fields)}${list("inputs", this.#inputs)}}`;
    this.#first = this.#last = this.#repeated = undefined;
    [this.#kinds, this.#steadyUs, this.#driftNs, this.#inputs, this.#fields] = [[], [], [], [], []];
    this.bytes = 0;
    return text;
  }

  #encode(value: unknown): string {
    const text = JSON.stringify(toJson(value, usedFields));
    this.bytes += text.length;
    return text;
  }
}

/** One step or its changes, as format 1 has them, with its ROS time and how long before the last step it was. */
interface Unfolded {
  readonly message: Message;
  readonly stamp: number;
  readonly earlierMs: number;
}

export function* unfoldSteps(body: Stored<"steps">, withInputs: boolean): Generator<Unfolded> {
  const { kinds, steadyUs, driftNs, inputs = [], repeats } = body;
  let us = toMicroseconds(body.steadyMs);
  const lastUs = steadyUs.reduce((sum, each) => sum + each, us);
  let rosNs = BigInt(body.rosNs);
  let tick: number | undefined;
  let nextInput = 0;
  for (let index = 0; index < kinds.length; index++) {
    const kind = kinds[index];
    const passedUs = steadyUs[index] as number;
    us += passedUs;
    rosNs += BigInt(passedUs * 1000 + (driftNs[index] as number));
    const isTick = kind === KINDS.tick || kind === KINDS.repeat;
    if (isTick && tick !== undefined) tick += 1;
    const time = { stamp: Number(rosNs) / 1e9, earlierMs: (lastUs - us) / 1000 };
    if (withInputs) {
      const input = kind === KINDS.other ? inputs[nextInput++] : { kind: isTick ? "tick" : "watchdog" };
      if (input === undefined) throw new Error("a step has no input");
      const step = { seq: body.seq + index, rosNs: String(rosNs), steadyMs: us / 1000, input };
      yield { message: { channel: "input", body: step }, ...time };
    }
    if (kind !== KINDS.repeat || repeats === undefined) continue;
    tick ??= repeats.tick;
    yield { message: { channel: "changes", body: { ...repeats, tick, stamp: time.stamp } }, ...time };
  }
}

export function toMicroseconds(ms: number): number {
  return Math.round(ms * 1000);
}
