import { z } from "zod";
import { showValue } from "../engine/values.js";
import { names, parametersSchema } from "../runtime/parameters.js";
import { didYouMean } from "../xml/did-you-mean.js";
import { findTree } from "./files.js";
import { UserError } from "./user-error.js";

const BLACKBOARD = "blackboard.";
/** ROS gives these to every node. */
const FROM_ROS = /^(qos_overrides\.|start_type_description_service$)/;

/** 0 is off. */
const port = z.int().min(0).max(65535).default(0);

export const nodeParametersSchema = parametersSchema.extend({
  leaves: names.default([]),
  plugins: names.default([]),
  record: z.string().default(""),
  record_max_mb: z.number().positive().default(500),
  monitor_port: port,
  groot2_port: port,
  bind_address: z.string().min(1).default("127.0.0.1"),
});

export type NodeParameters = z.output<typeof nodeParametersSchema>;

/** Checks what ROS was given for this node. `tree` is the command line's, which wins. Throws a `UserError`. */
export function readParameters(
  given: ReadonlyMap<string, unknown>,
  tree: string | undefined,
): { parameters: NodeParameters; warnings: string[] } {
  const pairs = [...given];
  const values = {
    ...Object.fromEntries(pairs),
    ...(tree !== undefined && { tree }),
    blackboard: pairs
      .filter(([name]) => name.startsWith(BLACKBOARD))
      .map(([name, value]) => [name.slice(BLACKBOARD.length), value]),
  };
  if (!values.tree) {
    throw new UserError(
      'no tree was given. Name an XML file, as in "bt-bridge run navigate.xml", or set the parameter "tree"',
    );
  }
  const { data, error } = nodeParametersSchema.safeParse(values);
  if (data === undefined) {
    const problems = error.issues.map(({ path: [name], message }) => {
      return `the parameter "${String(name)}" cannot be ${showValue(given.get(String(name)))}. ${message}`;
    });
    throw new UserError(problems.join("\n"));
  }
  // Not an error, because a section for "/**" can hold other nodes' parameters too.
  const known = Object.keys(nodeParametersSchema.shape).filter((name) => name !== "blackboard");
  const warnings = [...given.keys()]
    .filter((name) => !known.includes(name) && !name.startsWith(BLACKBOARD) && !FROM_ROS.test(name))
    .map(
      (name) =>
        `The parameter "${name}" is unknown and has no effect: ${didYouMean(name, known) ?? `for an initial value, write ${BLACKBOARD}KEY`}`,
    );
  return { parameters: { ...data, tree: findTree(data.tree) }, warnings };
}

/** As `ros2 param` should show them. */
export function flattenParameters({ blackboard, ...others }: NodeParameters): Record<string, unknown> {
  return { ...others, ...Object.fromEntries(blackboard.map(([key, value]) => [BLACKBOARD + key, value])) };
}
