import { type Ending, type LeafDefinition, z } from "../../node-api.js";
import { NAV2_ERRORS } from "../releases.js";
import { defineInstantLeaf, isFalse } from "./instant-leaf.js";

const error_code = z.int().optional().describe("The code that a leaf wrote to error_code_id");
const unusedList = z.unknown().optional().describe("Unused, as in Nav2");
const codeList = z.preprocess(
  (raw) =>
    typeof raw === "object"
      ? raw
      : String(raw)
          .replace(/^json:\[|[\];]\s*$/g, "")
          .split(/[;,]/)
          .map(Number),
  z.array(z.int()),
);

export const recoveryConditions = [
  defineRecoveryTest("WouldAControllerRecoveryHelp", [100, 104, 105, 106]),
  defineRecoveryTest("WouldAPlannerRecoveryHelp", [200, 207, 208, 300, 307, 308]),
  defineRecoveryTest("WouldARouteRecoveryHelp", [400, 404, 405]),
  defineRecoveryTest("WouldASmootherRecoveryHelp", [500, 502, 503, 504]),
  defineInstantLeaf({
    id: "AreErrorCodesPresent",
    kind: "condition",
    description: "Succeeds if an error code is one of a list.",
    inputs: { error_code, error_codes_to_check: codeList.describe("The codes, with ; between them") },
    run: ({ error_code, error_codes_to_check }) => judge(error_code, error_codes_to_check, "The list does not have"),
  }),
];

function defineRecoveryTest(id: string, codes: readonly number[]): LeafDefinition {
  return defineInstantLeaf({
    id,
    kind: "condition",
    description: `Succeeds for an error that a recovery may mend: ${codes.join(", ")}.`,
    inputs: { error_code, error_codes_to_check: unusedList },
    run: ({ error_code }) => judge(error_code, codes, "No recovery helps with"),
  });
}

function judge(given: number | undefined, codes: readonly number[], otherwise: string): Ending {
  const code = given ?? 0;
  if (codes.includes(code)) return "SUCCESS";
  return isFalse(`${otherwise} the error code ${code}${NAV2_ERRORS[code] ? ` (${NAV2_ERRORS[code]})` : ""}.`);
}
