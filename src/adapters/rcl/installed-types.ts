import { existsSync, readFileSync } from "node:fs";
import { basename, delimiter, dirname, join, parse } from "node:path";
import type { MessageSchema } from "../../ros/message.js";
import { EndpointError } from "../../ros/transport.js";
import { parseDefinition } from "./definition.js";
import { parseIdl } from "./idl.js";

const GOAL_ID = "unique_identifier_msgs/UUID goal_id";

/** For each kind of interface file, the suffixes of its parts in order. */
const PARTS: Readonly<Record<string, readonly string[]>> = {
  msg: [""],
  srv: ["_Request", "_Response"],
  action: ["_Goal", "_Result", "_Feedback"],
};

/** The messages in which an action's parts travel. `Part` stands for the part that is named first. */
const ENVELOPES: Readonly<Record<string, readonly [part: string, text: string]>> = {
  _SendGoal_Request: ["_Goal", `${GOAL_ID}\nPart goal`],
  _SendGoal_Response: ["", "bool accepted\nbuiltin_interfaces/Time stamp"],
  _GetResult_Request: ["", GOAL_ID],
  _GetResult_Response: ["_Result", "int8 status\nPart result"],
  _FeedbackMessage: ["_Feedback", `${GOAL_ID}\nPart feedback`],
};

/**
 * The interfaces of the sourced ROS, read from their own files when first asked for. Nothing is generated from them,
 * so a package that was installed or rebuilt after bt_bridge needs no further step.
 */
export class InstalledTypes {
  readonly #prefixes = (process.env.AMENT_PREFIX_PATH ?? "").split(delimiter).filter(Boolean);
  readonly #definitions = new Map<string, MessageSchema>();

  describe(type: string): MessageSchema | undefined {
    try {
      return this.definition(type);
    } catch (error) {
      if (error instanceof EndpointError) return undefined;
      throw error;
    }
  }

  /** A message, or a part or envelope of a service or action. Throws an `EndpointError` if there is none. */
  definition(type: string): MessageSchema {
    const definition = this.#definitions.get(type) ?? this.#read(type);
    this.#definitions.set(type, definition);
    return definition;
  }

  /** Its parts. Throws an `EndpointError` unless `type` is an installed interface of that kind, as are all that it names. */
  require(type: string, kind: "msg" | "srv" | "action"): MessageSchema[] {
    if (!new RegExp(`^\\w+/${kind}/[A-Za-z0-9]+$`).test(type)) {
      throw new EndpointError(`"${type}" is not a type that fits here. Write it as package/${kind}/Name.`);
    }
    return (PARTS[kind] ?? []).map((part) => this.definition(type + part));
  }

  #read(type: string): MessageSchema {
    const [, pkg = "", kind = "", name = "", suffix = ""] =
      /^(\w+)\/(msg|srv|action)\/([^\W_]+)(\w*)$/.exec(type) ?? [];
    const envelope = kind === "action" ? ENVELOPES[suffix] : undefined;
    if (envelope) {
      const [part, text] = envelope;
      const resolve = (used: string): MessageSchema =>
        this.definition(used.endsWith("/Part") ? `${pkg}/action/${name}${part}` : used);
      return parseDefinition(type, text, resolve);
    }
    const index = PARTS[kind]?.indexOf(suffix) ?? -1;
    if (index < 0) throw new EndpointError(`"${type}" is not a ROS type. Write it as package/msg/Name.`);
    const file = this.#find(pkg, kind, name);
    const text = readFileSync(file, "utf8");
    const resolve = (used: string): MessageSchema => this.definition(used);
    if (file.endsWith(".idl")) return parseIdl(type, text, resolve);
    return parseDefinition(type, text.split(/^---\s*$/m)[index] ?? "", resolve);
  }

  #find(pkg: string, kind: string, name: string): string {
    const type = `${pkg}/${kind}/${name}`;
    const index = "share/ament_index/resource_index/rosidl_interfaces";
    const prefix = this.#prefixes.find((candidate) => existsSync(join(candidate, index, pkg)));
    if (!prefix) {
      throw new EndpointError(
        `${type} needs the package ${pkg}, which the sourced ROS 2 does not have. ` +
          `Run: sudo apt install ros-${process.env.ROS_DISTRO}-${pkg.replaceAll("_", "-")}\n` +
          "If the package is your own, source the install/setup.bash of its workspace.",
      );
    }
    // The index lists files by their place in the package, which need not be the folder of their kind.
    const listed = readFileSync(join(prefix, index, pkg), "utf8").split("\n");
    const files = [
      ...listed.filter((file) => file.endsWith(`.${kind}`)),
      ...listed.filter((file) => file.endsWith(".idl") && basename(dirname(file)) === kind),
    ];
    const file = files.find((candidate) => parse(candidate).name === name);
    if (file) return join(prefix, "share", pkg, file);
    const known = [...new Set(files.map((candidate) => parse(candidate).name))].join(", ");
    throw new EndpointError(`${type} does not exist. The ${kind} types of ${pkg} are: ${known || "none"}.`);
  }
}

/** Describes the types of the sourced ROS without starting a node. Undefined where no ROS is sourced. */
export function installedTypes(): Promise<((type: string) => MessageSchema | undefined) | undefined> {
  const types = new InstalledTypes();
  return Promise.resolve(process.env.AMENT_PREFIX_PATH ? (type) => types.describe(type) : undefined);
}
