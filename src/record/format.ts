/**
 * The recording format, which docs/recording.md explains. Every later release reads it, so it is spelt out here and
 * not derived from the runtime's types. A reader ignores channels and fields that it does not know, so adding one
 * needs no new version; changing or removing one does, along with a reader for each older version.
 */
import { z } from "zod";
import { failure, goal, snapshotFields } from "../history/snapshot.js";

export const FORMAT_VERSION = 2;
export const HEADER_NAME = "bt_bridge";
export const TOPIC_PREFIX = "/bt_bridge/";

/** The MCAP metadata record that opens every part. Its values are stored as text. */
export const headerSchema = z.object({
  format: z.coerce.number(),
  /** Of the bt-bridge that wrote it. */
  version: z.string(),
  node: z.string(),
  process: z.string(),
  /** When the process started, which is the same in each of its parts. */
  started: z.iso.datetime(),
  part: z.coerce.number().int().positive(),
});

export type Header = z.output<typeof headerSchema>;

// Foxglove accepts one plain type for each field: no null, no union and no recursion.
const anyObject = z.looseObject({});
const tagged = z.looseObject({ kind: z.string() });
const clocks = { rosNs: z.string().regex(/^-?\d+$/), steadyMs: z.number() };
const moment = { run: z.string().optional(), tick: z.int(), stamp: z.number(), recap: z.boolean().optional() };
const nodeFailure = failure.extend({ ...moment, uid: z.int(), isCondition: z.boolean(), inputs: anyObject.optional() });
const OUTCOMES = ["succeeded", "failed", "stopped", "error"] as const;

const node = z.object({
  uid: z.int(),
  /** 0 for the root. */
  parent: z.int(),
  id: z.string(),
  name: z.string(),
  path: z.string(),
  kind: z.enum(["action", "condition", "control", "decorator", "subtree"]),
  ports: z.array(z.object({ name: z.string(), value: z.string() })),
});

const start = z.object({
  ...clocks,
  settleMs: z.number(),
  parameters: anyObject,
  plugins: z.array(z.object({ file: z.string(), sha256: z.string() })),
});

const answer = z.object({
  query: z.enum(["resolve", "describe", "open", "read", "packageShare", "list"]),
  about: z.string(),
  text: z.string().optional(),
  schema: anyObject.optional(),
  error: z.string().optional(),
});

/** The message on each channel. */
export const CHANNELS = {
  start,
  answer,
  /** All that a replay needs to start here, as a run waits for its first tick. `runtime` is its `Checkpoint`. */
  checkpoint: z.object({
    runId: z.string(),
    steadyMs: z.number(),
    start,
    answers: z.array(answer),
    runtime: anyObject,
  }),
  /** Only in format 1, which has no `steps`. */
  input: z.object({ seq: z.int(), ...clocks, input: tagged }),
  /** A stretch of steps. `seq` and the clocks are those of the first. */
  steps: z.object({
    seq: z.int(),
    ...clocks,
    /** A letter for each: `t` for a tick, `r` for one with the changes in `repeats`, `w` for the watchdog, or `i`. */
    kinds: z.string(),
    /** For each, the steady time since the one before, and how much more ROS time than that has passed. */
    steadyUs: z.array(z.number()),
    driftNs: z.array(z.number()),
    /** `tick` is the number of the first `r`. */
    repeats: z.object({ run: moment.run, tick: z.int(), changes: z.string() }).optional(),
    /** What earlier inputs left out as `$unread`, and has now been read. Each also has a `value`. */
    fields: z.array(z.looseObject({ id: z.int(), key: z.string() })).optional(),
    /** One for each `i`. */
    inputs: z.array(tagged).optional(),
  }),
  gap: z.object({ why: z.string() }),
  command: z.object({ ...moment, command: tagged }),
  tree: z.object({ ...moment, file: z.string(), treeId: z.string(), nodes: z.array(node).min(1) }),
  runRequested: z.object(moment),
  runTakenOver: z.object({ ...moment, id: z.string() }),
  runRefused: z.object({ ...moment, id: z.string(), reason: failure }),
  runStarted: z.object({ ...moment, isRestored: z.literal(true).optional() }),
  runPaused: z.object({ ...moment, reason: failure }),
  runResumed: z.object(moment),
  runContinued: z.object(moment),
  snapshot: z.object({ ...moment, ...snapshotFields }),
  runEnded: z.object({ ...moment, outcome: z.enum(OUTCOMES), reason: failure.optional() }),
  /** Each change is a uid and the initials of the state before and after, such as `3IR`, with spaces between. */
  changes: z.object({ ...moment, changes: z.string() }),
  failure: nodeFailure,
  failureUpdated: nodeFailure.extend({ isAgain: z.literal(true).optional() }),
  attempt: z.object({ ...moment, uid: z.int(), node: z.string(), attempt: z.number(), of: z.number() }),
  goal: z.object({ ...moment, goal }),
  status: z.object({
    ...moment,
    state: z.enum(["idle", "waiting", "running", "paused", "stopping", ...OUTCOMES]),
    waiting_for: z.array(z.string()),
    running: z.array(z.string()),
    failures: z.array(failure),
    reason: failure.optional(),
  }),
  blackboard: z.object({ ...moment, values: anyObject, omittedKeys: z.int().optional() }),
  /** Only in format 1. */
  goals: z.object({ ...moment, goals: z.array(goal) }),
  log: z.object({ ...moment, level: z.enum(["info", "warn", "error"]), message: z.string() }),
  exit: z.object({ ...moment, code: z.int() }),
};

export type Channel = keyof typeof CHANNELS;
export type Stored<Name extends Channel> = z.output<(typeof CHANNELS)[Name]>;

/** One message, with the name of its channel. */
export type Message = { [Name in Channel]: { readonly channel: Name; readonly body: Stored<Name> } }[Channel];
