import { describe, expect, it } from "vitest";
import { diagnosticAt, formatDiagnostic } from "../../src/xml/diagnostic.js";
import { didYouMean } from "../../src/xml/did-you-mean.js";

const show = (text: string, message = "bad", fix?: string) =>
  formatDiagnostic(
    diagnosticAt({ file: "a.yaml", text }, text.indexOf("X"), { severity: "error", code: "c", message, fix }),
  );

describe("a formatted diagnostic", () => {
  it("has the place, the line, a caret and the fix", () => {
    expect(show("one\r\n\tkey: X\r\nthree", "bad", "do\nthis").split("\n")).toEqual([
      "a.yaml:2:7: error: bad [c]",
      "   2 |  key: X",
      "     |       ^",
      "  fix: do",
      "       this",
    ]);
  });

  it("shows only the neighbourhood of a place in a long line", () => {
    const [heading, line = "", caret = ""] = show(`${"a".repeat(5000)}X${"b".repeat(5000)}`).split("\n");
    expect(heading).toContain(":1:5001:");
    expect(line.length).toBeLessThan(250);
    expect(line[caret.indexOf("^")]).toBe("X");
  });

  it("passes no control character to the terminal", () => {
    const text = show("\u001b[2J\u009b\u202eX", "two\nlines\u0007");
    expect(text.split("\n")).toHaveLength(3);
    expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  });
});

describe("didYouMean", () => {
  it.each([
    ["Sequnce", "Sequence"],
    ["fallback", "Fallback"],
    ["gaol", "goal"],
    ["numAttempts", "num_attempts"],
    ["Switch3x", "Switch3"],
    ["Dance", undefined],
    ["y", undefined],
  ])("matches %s with %s", (name, nearest) => {
    const candidates = ["Sequence", "Fallback", "goal", "num_attempts", "Switch2", "Switch3", "x"];
    expect(didYouMean(name, candidates)).toBe(nearest && `did you mean "${nearest}"?`);
  });
});
