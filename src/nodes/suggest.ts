import { didYouMean } from "../xml/did-you-mean.js";

/** The likeliest of the names, or else all of them. */
export function suggest(name: string, names: readonly string[]): string {
  return didYouMean(name, names) ?? (names.length > 0 ? `choose from ${names.join(", ")}` : "there is none: remove it");
}
