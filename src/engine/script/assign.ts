import type { Entry } from "../blackboard.js";
import { TickError } from "../tick-error.js";
import { asPlainNumber, showValue } from "../values.js";
import { asScriptValue, type Enums, toNumber } from "./operators.js";

/**
 * Writes to an entry that has a value, keeping its kind: an integer refuses a fraction, and text refuses a number.
 * Gives the stored value as a script would read it.
 */
export function overwrite(entry: Entry, key: string, value: unknown, enums: Enums): unknown {
  const held = entry.value;
  if (typeof held === "number" && typeof value === "number" && (entry.isReal || Number.isInteger(value))) {
    entry.value = value;
    entry.writes++;
    return value;
  }
  convertAndWrite(entry, key, value, enums);
  return asScriptValue(entry.value);
}

function convertAndWrite(entry: Entry, key: string, value: unknown, enums: Enums): void {
  const held = entry.value;
  if (typeof asPlainNumber(held) === "number" && typeof value !== "bigint") {
    const number = toNumber(value, enums);
    // A long integer may have been put in a key that began as a real.
    const isReal = entry.isReal || typeof held === "bigint";
    if (!isReal && !Number.isInteger(number)) {
      throw new TickError(`"${key}" holds an integer and cannot take ${number}. Start it as a real, such as 1.0`);
    }
    entry.write(typeof held === "boolean" && (number === 0 || number === 1) ? number === 1 : number, isReal);
  } else if (typeof held === "string" && typeof value !== "string") {
    throw new TickError(`"${key}" holds text and cannot take ${showValue(value)}`);
  } else {
    entry.write(value);
  }
}
