import { describe, expect, it } from "vitest";
import { runChaos } from "./chaos.js";
import { runGuardedChaos } from "./chaos-guardian.js";

const seeds = Array.from({ length: 25 }, (_, seed) => seed);

describe("the goal promise, under delay, loss, restarts and crashes", { timeout: 60_000 }, () => {
  it("holds after every step", () => {
    const goals = seeds.reduce((sum, seed) => sum + runChaos(seed).goals, 0);
    expect(goals).toBeGreaterThan(100);
  });

  // Each rule is taken out by rewriting the server's answer into one that the ledger takes as proof.
  it.each([
    {
      rule: '"unknown goal" counts only if asked after the accept',
      tamper: (event) => (event.answer === "unknown" ? { ...event, requestId: Infinity } : event),
    },
    {
      rule: '"terminated" is no proof',
      tamper: (event) =>
        event.answer === "terminated"
          ? { kind: "goalStatuses", server: event.server, goals: [{ goalId: event.goalId, status: "canceled" }] }
          : event,
    },
  ])("breaks without the rule that $rule", ({ tamper }) => {
    const attempt = () => seeds.map((seed) => runChaos(seed, { tamper }));
    expect(attempt).toThrow(/does not hold|held its resource/);
  });
});

describe("the goal promise, when the node and its guardian are killed and frozen", { timeout: 60_000 }, () => {
  it("holds, and a guardian is never early, late or left behind", () => {
    const runs = seeds.map((seed) => runGuardedChaos(seed));
    for (const what of ["deaths", "stalls", "replaced", "cancels"]) {
      expect(
        runs.reduce((sum, totals) => sum + totals[what], 0),
        what,
      ).toBeGreaterThan(5);
    }
  });

  it.each([
    {
      rule: "a node that wakes ends its run first",
      tamper: (link) => ({ ...link, onStall: () => {} }),
      broken: /woke and went on/,
    },
    {
      rule: "the node and its guardian agree on the timeout",
      tamper: (link) => ({ ...link, timeoutMs: 4500 }),
      broken: /woke and went on/,
    },
  ])("breaks without the rule that $rule", ({ tamper, broken }) => {
    expect(() => seeds.map((seed) => runGuardedChaos(seed, { tamper }))).toThrow(broken);
  });
});
