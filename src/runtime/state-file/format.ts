/**
 * The format of `state_file`, which docs/missions.md explains. Every later release reads it: a change to a field, or to
 * the `memory` of a built-in node, needs a new version and a reader for each older one.
 */
import { z } from "zod";
import { messageOf } from "../../engine/thrown.js";
import { requirePlainData } from "../../nodes/memory.js";
import { fromJson, toJson } from "../json-codec.js";

const FORMAT_VERSION = 1;
/** Longer lists are encoded in slices of this many items. */
const SLICE = 50;
/** How deep inside a value a long list is looked for, as a path's `poses` is at 1. */
const SLICED_DEPTH = 2;

const fields = z.custom<Record<string, unknown>>((value) => typeof value === "object" && value !== null);
const failure = z.object({ node: z.string(), code: z.string(), message: z.string() });
const count = z.int().min(0);

const node = z.object({
  uid: z.int(),
  state: z.enum(["IDLE", "RUNNING", "SUCCESS", "FAILURE"]),
  memory: fields.optional(),
  endedInPause: z
    .union([z.literal("SUCCESS"), z.object({ code: z.string(), message: z.string().default("") })])
    .optional(),
});

const entry = z.object({
  scope: count,
  key: z.string(),
  value: z.unknown().optional(),
  writes: count,
  exists: z.boolean(),
  isReal: z.boolean(),
});

const run = z.object({
  id: z.union([z.string(), z.number()]),
  /** How many runs there have been, so that the next has a new number. */
  count,
  ticks: count,
  drivenServers: z.array(z.string()).readonly().default([]),
  treeId: z.string(),
  /** Each node's path, ID and attributes, in document order. */
  outline: z.array(z.string()).readonly(),
  failures: z.array(failure).readonly(),
  causes: z
    .array(failure.extend({ uid: z.int() }))
    .readonly()
    .default([]),
  clockMs: z.number(),
  nodes: z.array(node).readonly(),
  entries: z.array(entry).readonly(),
});

const state = z.object({
  /** The full name of the node that wrote it. */
  node: z.string(),
  queues: z.array(z.object({ leaf: z.string(), topic: z.string(), messages: z.array(fields).readonly() })).readonly(),
  /** Absent unless a run is unfinished. */
  run: run.optional(),
});

export type SavedRun = z.output<typeof run>;
export type SavedState = z.output<typeof state>;

/** What keeps a state file from being used. Its message goes on from "The file ...". */
export class StateFileError extends Error {}

/** The text of values that have been encoded before, for each key. A plugin may change one in place, and write it again. */
const encoded = new WeakMap<object, Map<string, { readonly writes: number; readonly pieces: readonly string[] }>>();

/** A state as JSON, in pieces that each take little time, so that a caller can let ticks in between them. */
export function* encodeState({ run, ...others }: SavedState): Generator<string> {
  const head = stringify({ format: FORMAT_VERSION, ...others });
  if (run === undefined) return yield head;
  const { entries, ...rest } = run;
  yield `${head.slice(0, -1)},"run":${stringify(rest).slice(0, -1)},"entries":[`;
  for (const [index, { value, ...about }] of entries.entries()) {
    yield `${index === 0 ? "" : ","}\n${stringify(about).slice(0, -1)}`;
    if (value !== undefined) yield* encodeValue(about, value);
    yield "}";
  }
  yield "]}}";
}

/** Throws a `StateFileError`. */
export function decodeState(text: string): SavedState {
  let json: { format?: unknown };
  try {
    json = fromJson(JSON.parse(text)) as typeof json;
  } catch (error) {
    throw new StateFileError(`is damaged (${messageOf(error)})`);
  }
  if (json?.format !== FORMAT_VERSION) {
    throw new StateFileError(`has format ${json?.format}, and this release reads format ${FORMAT_VERSION}`);
  }
  const { data, error } = state.safeParse(json);
  if (data === undefined) throw new StateFileError(`is damaged at ${error.issues[0]?.path.join(".")}`);
  return data;
}

function* encodeValue({ scope, key, writes }: z.output<typeof entry>, value: unknown): Generator<string> {
  yield ',"value":';
  requirePlainData(value, `the value of ${key}`);
  if (typeof value !== "object" || value === null) return yield stringify(value);
  const byKey = encoded.get(value) ?? new Map();
  const known = byKey.get(`${scope} ${key}`);
  if (known?.writes === writes) return yield* known.pieces;
  const pieces: string[] = [];
  for (const piece of inPieces(value, 0)) {
    pieces.push(piece);
    yield piece;
  }
  encoded.set(value, byKey.set(`${scope} ${key}`, { writes, pieces }));
}

function* inPieces(value: unknown, depth: number): Generator<string> {
  if (Array.isArray(value) && value.length > SLICE) {
    for (let start = 0; start < value.length; start += SLICE) {
      yield (start === 0 ? "[" : ",") + stringify(value.slice(start, start + SLICE)).slice(1, -1);
    }
    yield "]";
  } else if (depth < SLICED_DEPTH && value?.constructor === Object) {
    const given = Object.entries(value).filter(([, field]) => field !== undefined);
    yield "{";
    for (const [index, [key, field]] of given.entries()) {
      yield (index === 0 ? "" : ",") + stringify({ [key]: 0 }).slice(1, -2);
      yield* inPieces(field, depth + 1);
    }
    yield "}";
  } else {
    yield stringify(value);
  }
}

function stringify(value: unknown): string {
  return JSON.stringify(toJson(value));
}
