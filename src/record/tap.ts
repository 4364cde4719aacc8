import type { Endpoint, RosEvent, Transport } from "../ros/transport.js";
import { toJson } from "../runtime/json-codec.js";
import { type FieldWatcher, watchEvent } from "../runtime/lazy-fields.js";
import type { TreeFiles } from "../xml/tree-files.js";
import type { Message, Stored } from "./format.js";
import { toMicroseconds } from "./steps.js";

/** Everything that a runtime asks of the outside, besides its inputs. */
export interface World {
  readonly transport: Transport;
  readonly files: TreeFiles;
}

/** How a runtime was started. */
export type Setup = Omit<Stored<"start">, "rosNs" | "steadyMs">;

type Query = Stored<"answer">["query"];

export function describeEndpoint({ kind, name, type }: Endpoint): string {
  return `${kind} ${name} ${type}`;
}

export interface TappedWorld extends World {
  /** What a checkpoint needs in order to build the runtime as it was at its start. */
  repeat(): Pick<Stored<"checkpoint">, "start" | "answers">;
}

interface Sink extends FieldWatcher {
  add(message: Message): void;
}

/**
 * The same world, which also records its first reading of the clocks, each answer that is new or has changed, and which
 * fields of its messages are read. Its steady clock and its ages are in whole microseconds, which take less room.
 */
export function tap({ transport, files }: World, setup: Setup, sink: Sink): TappedWorld {
  const lastAnswers = new Map<string, string>();
  /** Of each file the first, since a checkpoint has its own copy of those that were read later. Else the latest. */
  const answers = new Map<string, Stored<"answer">>();
  let start: Stored<"start"> | undefined;

  /** By topic. The node hears its own status, in its watch for another node of the same name. */
  const lastTexts = new Map<string, string>();

  function isEcho(event: RosEvent): boolean {
    return event.kind === "message" && lastTexts.has(event.topic) && lastTexts.get(event.topic) === event.message.data;
  }

  function note(body: Stored<"answer">): void {
    const key = `${body.query} ${body.about}`;
    const text = JSON.stringify(body);
    if (lastAnswers.get(key) !== text) sink.add({ channel: "answer", body });
    lastAnswers.set(key, text);
    if (body.query !== "read" || !answers.has(key)) answers.set(key, body);
  }

  function ask<Result extends string | object | undefined>(query: Query, about: string, work: () => Result): Result {
    try {
      const result = work();
      note({ query, about, ...(typeof result === "object" ? { schema: { ...result } } : { text: result }) });
      return result;
    } catch (error) {
      note({ query, about, error: (error as Error).message });
      throw error;
    }
  }

  return {
    repeat() {
      lastAnswers.clear();
      return { start: start as Stored<"start">, answers: [...answers.values()] };
    },
    files: {
      read: (path) => ask("read", path, () => files.read(path)),
      packageShare: (name) => ask("packageShare", name, () => files.packageShare(name)),
      list: (folder) => JSON.parse(ask("list", folder, () => JSON.stringify(files.list?.(folder) ?? []))),
    },
    transport: {
      nodeName: transport.nodeName,
      resolve: (name) => ask("resolve", name, () => transport.resolve(name)),
      describe: (type) => ask("describe", type, () => transport.describe(type)),
      open(endpoints) {
        for (const endpoint of endpoints)
          ask("open", describeEndpoint(endpoint), () => void transport.open([endpoint]));
      },
      start: (tickPeriodMs, deliver) =>
        transport.start(tickPeriodMs, (event) => deliver(watchEvent(withShortAge(event), sink, isEcho(event)))),
      send(command) {
        if (command.kind === "publish" && typeof command.message.data === "string") {
          lastTexts.set(command.topic, command.message.data);
        }
        transport.send(command);
      },
      pace: (pace) => transport.pace(pace),
      hasSubscribers: (topic) => transport.hasSubscribers(topic),
      now() {
        const { rosNs, steadyMs } = transport.now();
        const clocks = { rosNs, steadyMs: toMicroseconds(steadyMs) / 1000 };
        if (start) return clocks;
        const parameters = toJson(setup.parameters) as Setup["parameters"];
        start = { ...setup, parameters, rosNs: `${rosNs}`, steadyMs: clocks.steadyMs };
        sink.add({ channel: "start", body: start });
        return clocks;
      },
      close: () => transport.close(),
    },
  };
}

function withShortAge(event: RosEvent): RosEvent {
  return event.kind === "message" && event.ageMs ? { ...event, ageMs: toMicroseconds(event.ageMs) / 1000 } : event;
}
