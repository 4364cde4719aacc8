import { z } from "zod";
import type { Message } from "../../ros/message.js";

const DEFAULT_TIMEOUT_MS = 2000;
const MIN_TIMEOUT_MS = 1000;

export const serverTimeoutPort = z.number().optional().describe("Milliseconds to wait for an answer, at least 1000");

/** Trees often ask for Nav2's 10 or 20 ms, which healthy servers miss on a busy computer. */
export function answerLimitMs(serverTimeout: number | undefined): number {
  return Math.max(MIN_TIMEOUT_MS, serverTimeout ?? DEFAULT_TIMEOUT_MS);
}

/** Nav2's recoveries count themselves under this key, with no port. A port lets `check` and the palette show it. */
export const recoveryCountPorts = {
  number_recoveries: z
    .number()
    .optional()
    .meta({ defaultText: "{@number_recoveries}", description: "The count of recoveries, to which it adds one" }),
};

/** A port that names a plugin of the server. As in Nav2, a key that has no value reads as empty. */
export function pluginPort(plugin: string): z.ZodOptional<z.ZodString> {
  return z.string().optional().describe(`Nav2's ${plugin}, if it has several`);
}

export const framePorts = {
  global_frame: z.string().optional().describe("The parameter global_frame, unless given"),
  robot_base_frame: z.string().optional().describe("The parameter robot_base_frame, unless given"),
};

/** Leaves out the fields of ports that a tree does not give, since an earlier release of Nav2 may not have them. */
export function givenFields(message: Message): Message {
  return Object.fromEntries(Object.entries(message).filter(([, value]) => value !== undefined));
}
