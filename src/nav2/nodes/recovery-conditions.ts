import { z } from "zod";
import { defineLeaf, type LeafDefinition } from "../../nodes/define-leaf.js";
import { NAV2_ERRORS } from "../releases.js";

export const WouldAControllerRecoveryHelp = defineCodeTest("WouldAControllerRecoveryHelp", [100, 104, 105, 106]);
export const WouldAPlannerRecoveryHelp = defineCodeTest("WouldAPlannerRecoveryHelp", [200, 207, 208, 300, 307, 308]);

function defineCodeTest(id: string, codes: readonly number[]): LeafDefinition {
  return defineLeaf({
    id,
    kind: "condition",
    description: `Succeeds for an error that a recovery may mend: ${codes.join(", ")}.`,
    inputs: { error_code: z.int().optional().describe("The code that a leaf wrote to error_code_id") },
    create: (leaf) => () => {
      const { error_code: code = 0 } = leaf.read();
      if (codes.includes(code)) return "SUCCESS";
      const meaning = NAV2_ERRORS[code] ? ` (${NAV2_ERRORS[code]})` : "";
      return { code: "CONDITION_FALSE", message: `No recovery helps with the error code ${code}${meaning}.` };
    },
  });
}
