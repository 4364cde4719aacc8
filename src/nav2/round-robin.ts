import { roundRobin } from "../engine/builtins.js";
import type { NodeManifest } from "../engine/manifest.js";
import { type InstalledTypes, roundRobinWraps } from "./releases.js";

/** The engine's RoundRobin, as the installed Nav2 has it. */
export function installedRoundRobin(describe: InstalledTypes["describe"]): NodeManifest {
  return roundRobin({ wrapsByDefault: roundRobinWraps({ describe }), rewindsAfterRecovery: true });
}
