import type { MessageSchema } from "../ros/message.js";
import { expandName } from "../ros/names.js";
import { RecentMap } from "../ros/recent-map.js";
import { type Clocks, type Endpoint, EndpointError, type RosEvent, type Transport } from "../ros/transport.js";
import { reviveFields } from "../runtime/lazy-fields.js";
import type { TreeFiles } from "../xml/tree-files.js";
import type { LateField } from "./decode-message.js";
import type { Stored } from "./format.js";
import { describeEndpoint } from "./tap.js";

type Answer = Stored<"answer">;

/** Those that an edited tree never reads would pile up. */
const FIELDS_KEPT = 4096;

/**
 * The transport and the files, as a recording remembers them. Answers are looked up by their question and not by
 * their order, so that a later release or an edited tree may ask other things.
 */
export class RecordedWorld implements Transport, TreeFiles {
  readonly nodeName: string;
  clocks: Clocks = { rosNs: 0n, steadyMs: 0 };
  /** What the replay has opened and the recorded node had not, so that nothing was heard from there. */
  readonly unrecorded: Endpoint[] = [];
  /** The names of the fields that the replay has read and the recorded node had not. */
  readonly unrecordedFields = new Set<string>();
  readonly #answers = new Map<string, Answer>();
  readonly #fields = new RecentMap<string, unknown>(FIELDS_KEPT);

  constructor(nodeName: string) {
    this.nodeName = nodeName;
  }

  learn(answer: Answer): void {
    this.#answers.set(`${answer.query} ${answer.about}`, answer);
  }

  learnField({ id, key, value }: LateField): void {
    this.#fields.set(`${id} ${key}`, value);
  }

  /** Lets the fields that were left out of recorded messages be read, once they have been learnt. */
  revive<Value>(recorded: Value): Value {
    // A checkpoint has a copy of a message for each place that held it.
    const found = new Map<string, unknown>();
    return reviveFields(recorded, (id, key) => {
      const field = `${id} ${key}`;
      if (this.#fields.has(field)) found.set(field, this.#fields.take(field));
      if (!found.has(field)) this.unrecordedFields.add(key);
      return found.get(field);
    });
  }

  read(path: string): string {
    const text = this.#recall("read", path, Error)?.text;
    if (text === undefined) throw new Error(`the recording does not hold the file ${path}`);
    return text;
  }

  packageShare(name: string): string | undefined {
    return this.#recall("packageShare", name, Error)?.text;
  }

  list(folder: string): string[] {
    return JSON.parse(this.#recall("list", folder, Error)?.text ?? "[]");
  }

  resolve(name: string): string {
    return this.#recall("resolve", name, EndpointError)?.text ?? expandName(this.nodeName, name);
  }

  describe(type: string): MessageSchema | undefined {
    return this.#recall("describe", type, EndpointError)?.schema as MessageSchema | undefined;
  }

  open(endpoints: readonly Endpoint[]): void {
    for (const endpoint of endpoints) {
      if (!this.#recall("open", describeEndpoint(endpoint), EndpointError)) this.unrecorded.push(endpoint);
    }
  }

  /** The replay steps the runtime itself, since a shutdown is an input too. */
  start(_tickPeriodMs: number, _deliver: (event: RosEvent) => void): void {}

  send(): void {}

  pace(): void {}

  hasSubscribers(): boolean {
    return false;
  }

  now(): Clocks {
    return this.clocks;
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  #recall(query: Answer["query"], about: string, Failure: new (message: string) => Error): Answer | undefined {
    const answer = this.#answers.get(`${query} ${about}`);
    if (answer?.error !== undefined) throw new Failure(answer.error);
    return answer;
  }
}
