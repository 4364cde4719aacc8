import { describe, expect, it } from "vitest";
import { runChaos } from "./chaos.js";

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
