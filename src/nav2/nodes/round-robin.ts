import { roundRobin } from "../../engine/builtins.js";
import type { LeafDefinition } from "../../nodes/define-leaf.js";
import type { LeafHost } from "../../nodes/host.js";
import { roundRobinWraps } from "../releases.js";

/** RoundRobin as the installed Nav2 has it. */
export function installedRoundRobin(describe: LeafHost["describe"]): LeafDefinition {
  return roundRobin({ wrapsByDefault: roundRobinWraps({ describe }), rewindsAfterRecovery: true });
}
