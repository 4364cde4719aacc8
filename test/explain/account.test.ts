import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Account, lastLine } from "../../src/explain/account.js";

/** Each letter is a line, a second after the last. A capital is trouble. */
function accountOf(letters) {
  const account = new Account();
  for (const [atS, key] of [...letters].entries()) {
    account.add({ key, text: key, details: [], atS, dateMs: 0, isTrouble: /[A-Z]/.test(key) });
  }
  return account.entries;
}

const spell = (entries) =>
  entries
    .map(({ last, count }) => `${Array.isArray(last) ? `(${spell(last)})` : last.text}${count > 1 ? count : ""}`)
    .join("");

describe("an account", () => {
  it.each([
    ["abc", "abc"],
    ["aaab", "a3b"],
    ["abababX", "(ab)3X"],
    ["ababXabab", "(ab)2X(ab)2"],
    ["aabaaabab", "(ab)3"],
    ["abbabbbabb", "(ab2)3"],
    ["ababcabababc", "((ab)3c)2"],
  ])("folds %s to %s", (letters, folded) => {
    expect(spell(accountOf(letters))).toBe(folded);
  });

  it("stays short and in order, and keeps its last line and a rare trouble, whatever happens", () => {
    const routine = fc.string({ unit: fc.constantFrom(..."abcdefgh"), minLength: 100, maxLength: 300 });
    const holds = fc.property(routine, routine, (before, after) => {
      const entries = accountOf(`${before}X${after}`);
      const times = entries.map(({ firstS }) => firstS);
      expect(entries.length).toBeLessThanOrEqual(60);
      expect(times).toEqual(times.toSorted((a, b) => a - b));
      expect(entries.find(({ key }) => key === "X").firstS).toBe(before.length);
      expect(lastLine(entries.at(-1)).atS).toBe(before.length + after.length);
    });
    fc.assert(holds, { numRuns: 50, seed: 1 });
  });
});
