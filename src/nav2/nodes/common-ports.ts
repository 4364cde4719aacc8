import { type Message, type NodeContext, z } from "../../node-api.js";

export const serverTimeoutPort = z.number().optional().describe("Milliseconds to wait for an answer, at least 1000");

/** Nav2's recoveries count themselves under this key, with no port. A port lets `check` and the palette show it. */
export const recoveryCountPorts = {
  number_recoveries: z
    .number()
    .optional()
    .meta({ defaultText: "{@number_recoveries}", description: "The count of recoveries, to which it adds one" }),
};

export function countRecovery({ number_recoveries = 0 }: Message, leaf: Pick<NodeContext, "write">): void {
  leaf.write({ number_recoveries: Number(number_recoveries) + 1 });
}

/** A text that may be left out. As in Nav2, a key that has no value reads as empty. */
export const optionalText = z.string().optional();

/** A port that names a plugin of the server. */
export function pluginPort(plugin: string): z.ZodOptional<z.ZodString> {
  return optionalText.describe(`Nav2's ${plugin}, if it has several`);
}

export const framePorts = {
  global_frame: optionalText.describe("The parameter global_frame, unless given"),
  robot_base_frame: optionalText.describe("The parameter robot_base_frame, unless given"),
};

/** An output. It takes lists as they are, where `posesPort` would add to them. */
export const posesOutput = z.unknown().meta({ typeName: "poses" });
