import { randomBytes } from "node:crypto";
import { encode } from "@msgpack/msgpack";
import { applyEvent } from "../../history/apply-event.js";
import { createHistory, type NodeRecord } from "../../history/history.js";
import type { Observer, StatusChange } from "../../runtime/events.js";
import { type Instance, instancesOf } from "./instances.js";
import { writeTreeXml } from "./tree-xml.js";

const PROTOCOL = 2;
const HEADER_BYTES = 6;
const MAX_NODES = 0xffff;
const TRANSITIONS_KEPT = 1000;
const CODES = { IDLE: 0, RUNNING: 1, SUCCESS: 2, FAILURE: 3 } as const;
/** A status reply gives an idle node this plus the code that it had before. */
const WAS = 10;

type Part = Uint8Array | string;

/** A request that gets the protocol's error reply. */
class Refusal extends Error {}

/** Answers Groot2's requests from the model of the run, as BehaviorTree.CPP's publisher does, but with no hooks. */
export class Publisher {
  #uuid = randomBytes(16);
  #instances: Instance[] = [];
  #xml: string | undefined;
  readonly #history = createHistory();
  #recordingSinceMs: number | undefined;
  #transitions: { micros: number; uid: number; code: number }[] = [];

  readonly observer: Observer = (event) => {
    applyEvent(this.#history, event);
    if (event.kind === "changes") this.#record(event.changes);
    if (event.kind !== "tree") return;
    // A new id is how a client learns that it must ask for the tree again.
    this.#uuid = randomBytes(16);
    this.#instances = instancesOf(event.treeId, event.root);
    this.#xml = undefined;
    this.#transitions = [];
  };

  /** Every request gets exactly one reply, or the socket would stall. */
  reply([header, payload]: readonly Buffer[]): Part[] {
    try {
      if (header?.length !== HEADER_BYTES) throw new Refusal("wrong request header");
      const body = this.#answer(header.toString("latin1", 1, 2), payload?.toString());
      return [Buffer.concat([Uint8Array.of(PROTOCOL), header.subarray(1), this.#uuid]), ...body];
    } catch (error) {
      return ["error", error instanceof Refusal ? error.message : `internal error: ${error}`];
    }
  }

  #answer(letter: string, payload: string | undefined): Part[] {
    if (this.#instances.length === 0) throw new Refusal("no tree is loaded yet");
    if (this.#history.nodes.length > MAX_NODES) throw new Refusal(`Groot2's protocol holds at most ${MAX_NODES} nodes`);
    switch (letter) {
      case "T":
        this.#xml ??= writeTreeXml(this.#instances);
        return [this.#xml];
      case "S":
        return [this.#statuses()];
      case "B":
        if (payload === undefined) throw new Refusal("the names of the blackboards are missing");
        return [encode(this.#blackboards(new Set(payload.split(";"))))];
      case "r":
        return this.#toggleRecording(payload);
      case "t":
        return [this.#drainTransitions()];
      case "D":
        return ["[]"];
      case "A":
      case "X":
        return [];
      case "I":
      case "R":
      case "U":
        throw new Refusal("bt_bridge has no breakpoints or hooks: a paused tree could not cancel its goals");
      default:
        throw new Refusal("request not recognized");
    }
  }

  #record(changes: readonly StatusChange[]): void {
    if (this.#recordingSinceMs === undefined) return;
    const micros = Math.round((performance.now() - this.#recordingSinceMs) * 1000);
    const latest = changes.map(({ uid, status }) => ({ micros, uid, code: CODES[status] }));
    this.#transitions = this.#transitions.concat(latest).slice(-TRANSITIONS_KEPT);
  }

  #statuses(): Buffer {
    const nodes = this.#instances.flatMap((instance) => instance.nodes);
    const records = Buffer.alloc(3 * nodes.length);
    nodes.forEach(({ uid }, index) => {
      records.writeUInt16LE(uid, 3 * index);
      const { state, previous } = this.#history.nodes[uid - 1] as NodeRecord;
      records.writeUInt8(state === "IDLE" && previous !== "IDLE" ? WAS + CODES[previous] : CODES[state], 3 * index + 2);
    });
    return records;
  }

  #toggleRecording(payload: string | undefined): Part[] {
    if (payload === "stop") {
      this.#recordingSinceMs = undefined;
      return [];
    }
    if (payload !== "start") throw new Refusal('expected "start" or "stop"');
    this.#recordingSinceMs = performance.now();
    this.#transitions = [];
    return [String(Date.now() * 1000)];
  }

  #drainTransitions(): Buffer {
    const records = Buffer.alloc(9 * this.#transitions.length);
    this.#transitions.splice(0).forEach(({ micros, uid, code }, index) => {
      records.writeUIntLE(micros, 9 * index, 6);
      records.writeUInt16LE(uid, 9 * index + 6);
      records.writeUInt8(code, 9 * index + 8);
    });
    return records;
  }

  /** Null stands for an empty blackboard, and for no match at all. */
  #blackboards(names: ReadonlySet<string>): object | null {
    const scopes = new Map(
      this.#instances.map(({ caller }) => [caller ? `${caller.path}/` : "", [] as [string, unknown][]]),
    );
    for (const [key, value] of Object.entries(this.#history.blackboard?.values ?? {})) {
      const prefix = key.slice(0, key.lastIndexOf("/") + 1);
      const scope = scopes.has(prefix) ? prefix : "";
      scopes.get(scope)?.push([key.slice(scope.length), value]);
    }
    const entriesOf = (scope: string): object | null => {
      const entries = scopes.get(scope) ?? [];
      return entries.length === 0 ? null : Object.fromEntries(entries);
    };
    const found = this.#instances.flatMap(({ treeId, fullPath, caller }) => {
      if (!names.has(fullPath || treeId)) return [];
      if (caller === undefined) return [[treeId, entriesOf("")]];
      return [
        ["ROOT", entriesOf("")],
        [fullPath, entriesOf(`${caller.path}/`)],
      ];
    });
    return found.length === 0 ? null : Object.fromEntries(found);
  }
}
