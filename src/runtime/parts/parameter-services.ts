import type { Message } from "../../ros/message.js";
import { toStamp } from "../../ros/time.js";
import { didYouMean } from "../../xml/did-you-mean.js";
import { fromParameterValue, toParameterValue } from "../parameter-value.js";
import type { Core, Part, PartFactory } from "../part.js";
import { warnOfSlips } from "./input-topics.js";

export const BLACKBOARD_PREFIX = "blackboard.";

/** Some parameters that can be set while the node runs. */
export interface WritableParameters {
  /** Those that `ros2 param list` shows. */
  names(): Iterable<string>;
  owns(name: string): boolean;
  /** The value in force. */
  get(name: string): unknown;
  /** Gives the reason to refuse the value, or else the function that puts it in force. Null asks to unset it. */
  prepare(name: string, value: unknown): string | (() => void);
}

/** The `SharedState` to which a part adds its own: `link.shared(writableParameters).push(...)`. */
export function writableParameters(): WritableParameters[] {
  return [];
}

interface Parameter {
  readonly name: string;
  readonly value: Message;
}

/** ROS's parameter services. `readOnly` holds the values that were read at start, by dotted name. */
export function parameterServices(readOnly: Readonly<Record<string, unknown>>): PartFactory {
  return (core): Part => {
    const { link } = core;
    const fixed = new Map(Object.entries(readOnly).filter(([, value]) => value !== undefined));
    const writable = link.shared(writableParameters);
    writable.push(blackboardParameters(core));
    const events = link.open({
      kind: "publisher",
      type: "rcl_interfaces/msg/ParameterEvent",
      name: "/parameter_events",
      latched: false,
    });

    const ownerOf = (name: string): WritableParameters | undefined => writable.find((owner) => owner.owns(name));
    const allNames = (): string[] => [
      ...new Set([...fixed.keys(), ...writable.flatMap((owner) => [...owner.names()])]),
    ];

    function read(name: string): ReturnType<typeof toParameterValue> {
      const owner = ownerOf(name);
      return toParameterValue(owner ? owner.get(name) : fixed.get(name));
    }

    function describe(name: string): Message {
      const { type } = read(name);
      if (ownerOf(name)) return { name, type, dynamic_typing: true };
      return fixed.has(name) ? { name, type, description: "Read at start.", read_only: true } : { name };
    }

    function prepare({ name, value }: Parameter): string | (() => void) {
      if (core.isExiting) return "The node is shutting down.";
      const owner = ownerOf(name);
      if (owner) return owner.prepare(name, fromParameterValue(value));
      if (fixed.has(name)) return `"${name}" is read only at start. Restart the node to change it.`;
      return `There is no parameter "${name}": ${didYouMean(name, allNames()) ?? `to write a key, set ${BLACKBOARD_PREFIX}KEY`}`;
    }

    /** Sets all of them or none. */
    function set(parameters: readonly Parameter[]): Message {
      const changes = parameters.map(prepare);
      const refusals = changes.filter((change) => typeof change === "string");
      if (refusals.length > 0) return { successful: false, reason: refusals.join(" ") };
      const wasSet = parameters.map(({ name }) => read(name).type > 0);
      for (const change of changes) if (typeof change === "function") change();
      const message = {
        stamp: toStamp(link.nowS),
        node: link.nodeName,
        new_parameters: parameters.filter(({ value }, index) => value.type && !wasSet[index]),
        changed_parameters: parameters.filter(({ value }, index) => value.type && wasSet[index]),
        deleted_parameters: parameters.filter(({ value }, index) => !value.type && wasSet[index]),
      };
      link.send({ kind: "publish", topic: events, message });
      return { successful: true, reason: "" };
    }

    const names = (request: Message): string[] => request.names as string[];
    const given = (request: Message): Parameter[] => request.parameters as Parameter[];
    const services: [name: string, type: string, answer: (request: Message) => Message][] = [
      ["list_parameters", "ListParameters", (request) => ({ result: list(allNames(), request) })],
      ["get_parameters", "GetParameters", (request) => ({ values: names(request).map(read) })],
      [
        "get_parameter_types",
        "GetParameterTypes",
        (request) => ({ types: names(request).map((name) => read(name).type) }),
      ],
      ["describe_parameters", "DescribeParameters", (request) => ({ descriptors: names(request).map(describe) })],
      ["set_parameters", "SetParameters", (request) => ({ results: given(request).map((one) => set([one])) })],
      ["set_parameters_atomically", "SetParametersAtomically", (request) => ({ result: set(given(request)) })],
    ];
    const answers = new Map(
      services.map(([name, type, answer]) => [
        link.open({ kind: "serviceServer", type: `rcl_interfaces/srv/${type}`, name: `~/${name}` }),
        answer,
      ]),
    );

    return {
      handle(event) {
        if (event.kind !== "request") return;
        const response = answers.get(event.service)?.(event.request);
        if (response) link.send({ kind: "respond", requestId: event.requestId, response, isReport: true });
      },
    };
  };
}

/** `blackboard.KEY`. Any key can be read and set. Those that were given as parameters are listed. */
function blackboardParameters(core: Core): WritableParameters {
  const { runs, parameters } = core;
  const given = new Set(parameters.blackboard.map(([key]) => key));
  const keyOf = (name: string): string => name.slice(BLACKBOARD_PREFIX.length);
  return {
    names: () => [...given].filter((key) => runs.blackboard.has(key)).map((key) => BLACKBOARD_PREFIX + key),
    owns: (name) => name.startsWith(BLACKBOARD_PREFIX),
    get: (name) => runs.blackboard.get(keyOf(name)),
    prepare(name, value) {
      const key = keyOf(name);
      if (key === "") return `Name a key, as in ${BLACKBOARD_PREFIX}speed.`;
      return () => {
        given.add(key);
        runs.write([[key, value]]);
        warnOfSlips(core, [key]);
      };
    },
  };
}

/** By rclcpp's rules. `depth` counts the parts of a name below its prefix, and 0 is no limit. */
function list(all: readonly string[], request: Message): Message {
  const prefixes = request.prefixes as string[];
  const depth = Number(request.depth) || Infinity;
  const isWithin = (name: string, prefix: string): boolean =>
    name.startsWith(prefix) && name.slice(prefix.length).split(".").length <= depth;
  const names = all.filter((name) =>
    prefixes.length === 0
      ? isWithin(name, "")
      : prefixes.some((prefix) => name === prefix || isWithin(name, `${prefix}.`)),
  );
  const parents = names.filter((name) => name.includes(".")).map((name) => name.slice(0, name.lastIndexOf(".")));
  return { names, prefixes: [...new Set(parents)] };
}
