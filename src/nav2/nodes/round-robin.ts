import { roundRobin } from "../../engine/builtins.js";
import type { LeafDefinition } from "../../nodes/define-leaf.js";
import type { LeafHost } from "../../nodes/host.js";
import { FOLLOW_PATH } from "../interfaces.js";

/**
 * RoundRobin as the installed Nav2 has it. Up to Kilted it always wraps around. The later releases, which do so only
 * when asked, are known by a field that they added to FollowPath.
 */
export function installedRoundRobin(describe: LeafHost["describe"]): LeafDefinition {
  const wrapsByDefault = describe(`${FOLLOW_PATH}_Goal`)?.fields.path_handler_id === undefined;
  return roundRobin({ wrapsByDefault, rewindsAfterRecovery: true });
}
