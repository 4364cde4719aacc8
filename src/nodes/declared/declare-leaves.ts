import { z } from "zod";
import type { Message } from "../../ros/message.js";
import type { Transport } from "../../ros/transport.js";
import { quoted } from "../../xml/diagnostic.js";
import { defineActionLeaf } from "../action-leaf.js";
import type { LeafDefinition } from "../define-leaf.js";
import { defineEventLeaf } from "../event-leaf.js";
import type { Shape } from "../leaf.js";
import { reservedId } from "../leaf-names.js";
import { definePublishLeaf } from "../publish-leaf.js";
import { DEFAULT_TIMEOUT_S, defineServiceLeaf } from "../service-leaf.js";
import { defineTopicLeaf } from "../topic-leaf.js";
import { readCondition } from "./condition.js";
import { type Declaration, readDeclaration } from "./declaration.js";
import type { PoseReader } from "./field-value.js";
import { Mapping, type Parts } from "./mapping.js";
import { portIn } from "./name-template.js";
import { markUnusedPorts } from "./unused-ports.js";
import type { YamlFile } from "./yaml-file.js";

interface DeclareOptions {
  readonly describe: Transport["describe"];
  readonly poses: PoseReader;
}

type Values = Readonly<Record<string, unknown>>;

const DEFAULT_MAX_AGE_S = 5;
/** Every ROS 2 has this type, so its absence means that no type is known at all. */
const ALWAYS_INSTALLED = "builtin_interfaces/msg/Time";
const SUFFIXES = {
  action: { sent: "_Goal", answer: "_Result", feedback: "_Feedback" },
  service: { sent: "_Request", answer: "_Response" },
  publish: { sent: "" },
  topic: { answer: "" },
  event: { answer: "" },
} as const;

const entries = z.record(z.string(), z.unknown(), "write each leaf as its ID, a colon, and its keys indented below");

/**
 * The leaves that a file declares. Its mistakes go to the file. A leaf with a mistake is still given, as far as it can
 * be read, so that the trees that use it can be checked in the same run.
 */
export function declareLeaves(file: YamlFile, options: DeclareOptions): LeafDefinition[] {
  if (file.data === undefined) return [];
  return Object.entries(file.check(entries, file.data, []) ?? {}).flatMap(([id, entry]) => {
    const problem = reservedId(id);
    const place = { path: [id], isKey: true };
    if (problem) file.error(place, "bad-id", `a leaf cannot be named ${quoted(id)}: ${problem}`, "rename it");
    const leaf = readDeclaration(file, id, entry);
    if (leaf === undefined) return [];
    const mapping = new Mapping(file, leaf, describeParts(file, leaf, options.describe), options.poses);
    const definition = define(file, { ...leaf, id }, mapping);
    return problem ? [] : [definition];
  });
}

function describeParts(file: YamlFile, { id, kind, type }: Declaration, describe: Transport["describe"]): Parts {
  const suffixes: Partial<Record<keyof Parts, string>> = SUFFIXES[kind];
  const [sent, answer, feedback] = [suffixes.sent, suffixes.answer, suffixes.feedback].map((suffix) =>
    type && suffix !== undefined ? describe(type + suffix) : undefined,
  );
  if (type !== undefined && !sent && !answer) {
    const place = { path: [id, "type"] };
    const [pkg = ""] = type.split("/");
    if (describe(ALWAYS_INSTALLED)) {
      const fix = [
        `check its spelling against: ros2 interface package ${pkg}`,
        `if the package is missing: sudo apt install ros-$ROS_DISTRO-${pkg.replaceAll("_", "-")}`,
        "if it is your own, source the install/setup.bash of its workspace",
      ];
      file.error(place, "unknown-type", `the type ${type} is not installed`, fix.join("\n"));
    } else {
      const message = `${type} and its fields could not be verified without ROS`;
      file.warn(place, "unverified-type", message, "source your ROS 2 workspace, and check again");
    }
  }
  return { sent, answer, feedback };
}

function define(file: YamlFile, leaf: Declaration, mapping: Mapping): LeafDefinition {
  const { id, kind, type = "unknown", name = "unknown", wait } = leaf;
  const inputs = markUnusedPorts(file, leaf, mapping);
  const namePort = portIn(name);
  const fixedName = namePort === undefined ? name : undefined;
  const outputs = mapping.outputPorts;
  const basics = {
    id,
    description: leaf.description?.trim() ?? `The ${type} ${name}.`,
    inputs,
    outputs,
    namePort,
    repeatable: leaf.repeatable,
  };
  const condition = readCondition(file, leaf, mapping);
  const onAnswer = (answer: Message): Values => mapping.extract("answer", answer);
  const succeedIf =
    condition &&
    ((answer: Message, read: Values, feedback?: Message) =>
      condition({ ...read, ...mapping.extract("feedback", feedback), ...onAnswer(answer) }));

  /** Lets a tree override a time, unless the leaf has a port of that name for something else. */
  function timePort(port: string, declaredS: number, description: string): (read: Values) => number {
    if (Object.hasOwn(inputs, port) || Object.hasOwn(outputs, port)) return () => declaredS;
    const schema = z.number().positive();
    inputs[port] = (declaredS === Infinity ? schema.optional() : schema.default(declaredS)).describe(description);
    return (read) => (read[port] as number | undefined) ?? declaredS;
  }
  const timeout = (defaultS: number): ((read: Values) => number) =>
    timePort("timeout", leaf.timeout ?? defaultS, "Seconds until the leaf gives up");

  switch (kind) {
    case "action":
      return defineActionLeaf<Shape, Shape>({
        ...basics,
        action: { type },
        server: fixedName,
        resource: leaf.resource,
        timeoutS: timeout(Infinity),
        toGoal: mapping.compose,
        onFeedback: (feedback) => mapping.extract("feedback", feedback),
        onResult: onAnswer,
        onAborted: onAnswer,
        succeedIf,
      });
    case "service":
      return defineServiceLeaf<Shape, Shape>({
        ...basics,
        service: { type },
        server: fixedName,
        timeoutS: timeout(DEFAULT_TIMEOUT_S),
        toRequest: mapping.compose,
        onResponse: onAnswer,
        succeedIf,
      });
    case "publish":
      return definePublishLeaf<Shape>({
        ...basics,
        message: { type },
        topic: fixedName,
        qos: leaf.qos,
        latched: leaf.latched,
        toMessage: mapping.compose,
      });
    case "event":
      return defineEventLeaf<Shape, Shape>({
        ...basics,
        message: { type },
        topic: fixedName,
        qos: leaf.qos,
        queue: leaf.queue,
        timeoutS: timeout(Infinity),
        onMessage: onAnswer,
        succeedIf,
      });
    case "topic":
      return defineTopicLeaf<Shape, Shape>({
        ...basics,
        message: { type },
        topic: fixedName,
        qos: leaf.qos,
        wait,
        maxAgeS: timePort("max_age", leaf.max_age ?? DEFAULT_MAX_AGE_S, "Seconds after which a message is stale"),
        timeoutS: wait ? timeout(Infinity) : undefined,
        onMessage: onAnswer,
        succeedIf,
      });
  }
}
