import { z } from "zod";
import { qosSettingsSchema } from "../../ros/qos.js";
import { quoted } from "../../xml/diagnostic.js";
import { nameTemplate } from "./name-template.js";
import type { YamlFile } from "./yaml-file.js";
import { knownKeys, seconds } from "./yaml-schema.js";

const kind = z.enum(["action", "service", "publish", "event", "topic"]);
type LeafKind = z.output<typeof kind>;

/** The middle of the name of each kind's ROS type. */
export const TYPE_FOLDERS = { action: "action", service: "srv", publish: "msg", event: "msg", topic: "msg" } as const;

/** A key with nothing after it is an empty map. Its values are checked one by one, where they are used. */
const table = z
  .record(z.string(), z.unknown())
  .nullish()
  .transform((map) => map ?? {});
const limit = seconds
  .refine((value) => value !== 0, "write a time above 0, or .inf for no limit")
  .meta({ type: "number", exclusiveMinimum: 0 });

/** The keys of a leaf's entry. Editors show the descriptions. */
export const KEYS = {
  kind: kind.describe("A topic is a condition on the newest message. An event waits for a message, and uses it once."),
  type: z
    .string("write a ROS type, such as std_srvs/srv/Trigger")
    .describe("The ROS type, such as std_srvs/srv/Trigger."),
  name: nameTemplate.describe("The action, service or topic. One {port} may stand for the whole name or a part."),
  description: z.string().optional().describe("Shown by bt-bridge nodes, and in editors."),
  resource: z
    .string()
    .min(1, "write a name, such as base")
    .optional()
    .describe("Two goals with the same resource do not run at once. Use base for whatever drives."),
  inputs: table.describe("Port: field of the goal, request or message."),
  outputs: table.describe("Port: field. An action's start with result. or feedback."),
  constants: table.describe("Field: fixed value."),
  ports: table.describe("Port: default. It may also declare an input for succeed_if."),
  ignored: z
    .union([z.string().transform((port) => [port]), z.array(z.string())], "write a list of ports")
    .optional()
    .describe("Ports that a tree may set, and that do nothing."),
  enums: z
    .record(z.string(), z.number("write a number"))
    .optional()
    .describe("Name: number, for number ports, constants and succeed_if."),
  repeatable: z
    .boolean()
    .optional()
    .describe("With false, a leaf that a pause or a crash interrupts fails, and does not start over."),
  succeed_if: z
    .union([z.string(), z.boolean().transform(String)], "write a condition, such as fix >= 0")
    .optional()
    .describe("One condition in the script language, over the leaf's ports."),
  timeout: limit.optional().describe("ROS seconds until the leaf fails with TIMEOUT."),
  max_age: limit.optional().describe("ROS seconds after which a message is STALE."),
  wait: z.boolean().optional().describe("Stay RUNNING until the leaf can succeed."),
  queue: z
    .int("write how many messages to keep")
    .min(0, "write a count from 0 up")
    .optional()
    .describe("How many messages are kept while the leaf is not running."),
  qos: knownKeys(qosSettingsSchema.shape)
    .optional()
    .describe("Quality of service. The node's qos_overrides win over it."),
  latched: z.boolean().optional().describe("Keep the message for later subscribers."),
};

type Key = keyof typeof KEYS;

/** The keys that only some kinds take. */
export const KINDS_WITH: Partial<Record<Key, readonly LeafKind[]>> = {
  resource: ["action"],
  inputs: ["action", "service", "publish"],
  constants: ["action", "service", "publish"],
  outputs: ["action", "service", "topic", "event"],
  succeed_if: ["action", "service", "topic", "event"],
  timeout: ["action", "service", "topic", "event"],
  repeatable: ["action", "service", "topic", "event"],
  max_age: ["topic"],
  wait: ["topic"],
  queue: ["event"],
  qos: ["publish", "topic", "event"],
  latched: ["publish"],
};

const anyValues = knownKeys(Object.fromEntries(Object.keys(KEYS).map((key) => [key, z.unknown().optional()])));

/** One leaf's entry. A key whose value was reported as wrong is left out, so that the rest can still be checked. */
export type Declaration = { readonly [Name in Key]?: z.output<(typeof KEYS)[Name]> } & {
  readonly id: string;
  readonly kind: LeafKind;
};

export function readDeclaration(file: YamlFile, id: string, entry: unknown): Declaration | undefined {
  file.check(anyValues, entry, [id]);
  if (typeof entry !== "object" || entry === null || Array.isArray(entry)) return undefined;
  const given = entry as Partial<Record<Key, unknown>>;
  const pairs = Object.entries<z.ZodType>(KEYS).map(([key, schema]) => [
    key,
    file.check(schema, given[key as Key], [id, key]),
  ]);
  const values: { -readonly [Name in Key]?: Declaration[Name] } = Object.fromEntries(pairs);
  const kindOfType = kind.options.findLast((each) => values.type?.includes(`/${TYPE_FOLDERS[each]}/`));
  const leafKind = values.kind ?? kindOfType ?? "action";

  for (const [key, kinds] of Object.entries(KINDS_WITH) as [Key, readonly LeafKind[]][]) {
    if (kinds.includes(leafKind)) continue;
    delete values[key];
    if (values.kind === undefined || given[key] === undefined) continue;
    const fix = key === "inputs" ? "put what succeed_if reads under ports" : `remove it: it is for ${kinds.join(", ")}`;
    file.error({ path: [id, key], isKey: true }, "unknown-key", `a leaf of kind ${leafKind} takes no ${key}`, fix);
  }
  if (leafKind === "topic" && values.timeout !== undefined && !values.wait) {
    const message = "a topic leaf answers at once, so it takes no timeout";
    file.error({ path: [id, "timeout"], isKey: true }, "unknown-key", message, "add wait: true, or use max_age");
  }
  // A type checked against a guess at the kind would be blamed for the guess.
  const type = (values.kind ?? kindOfType) && values.type && fullType(file, id, leafKind, values.type);
  return { ...values, id, kind: leafKind, type };
}

/** `std_msgs/String` is short for `std_msgs/msg/String`, as it is for `ros2 topic`. */
function fullType(file: YamlFile, id: string, leafKind: LeafKind, type: string): string | undefined {
  const wanted = TYPE_FOLDERS[leafKind];
  const [, pkg, folder = wanted, name] = /^(\w+)\/(?:(\w+)\/)?([A-Za-z0-9]+)$/.exec(type) ?? [];
  if (pkg !== undefined && folder === wanted) return `${pkg}/${folder}/${name}`;
  const fix = `write it as ${pkg ?? "package"}/${wanted}/${name ?? "Name"}${pkg ? ", or change the kind" : ""}`;
  file.error({ path: [id, "type"] }, "unknown-type", `${quoted(type)} is not a type for the kind ${leafKind}`, fix);
  return undefined;
}
