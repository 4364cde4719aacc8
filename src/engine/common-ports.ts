import { z } from "zod";
import { input, type Port } from "./ports.js";
import type { TickResult } from "./status.js";

/** A time on the tree's clock. */
export function millisecondsPort(description: string): Port<number> {
  return input(z.int().min(0).meta({ description, typeName: "unsigned int" }));
}

/** A number of rounds, where -1 means no limit. */
export function limitPort(description: string): Port<number> {
  return input(z.int().describe(`${description}; -1 for no limit`));
}

/** A result for the node to return. */
export function resultPort(fallback: TickResult, description: string): Port<TickResult> {
  const results = z.enum(["SUCCESS", "FAILURE", "RUNNING", "SKIPPED"]);
  return input(results.default(fallback).meta({ description, typeName: "NodeStatus", lenient: true }));
}

export function scriptPort(description: string): Port<string> {
  return input(z.string().meta({ description, role: "script", required: "load" }));
}

export const watchedEntryPort = input(
  z
    .unknown()
    .refine((key) => key !== "", "it must name a key")
    .meta({ description: "The key to watch, with or without braces", role: "key", required: "load" }),
);
