import { describe, expect, it } from "vitest";
import { Clock } from "../../src/engine/clock.js";

describe("Clock", () => {
  it("fires due timers earliest first, each at its own time", () => {
    const clock = new Clock(1000);
    const fired: number[] = [];
    for (const dueMs of [1030, 1010, 1099, 1020]) clock.startTimerAt(dueMs, () => fired.push(clock.nowMs));
    clock.advance(50);
    expect([fired, clock.nowMs]).toEqual([[1010, 1020, 1030], 1050]);
  });

  it("does not fire a timer that an earlier one cancelled", () => {
    const clock = new Clock();
    const fired: string[] = [];
    const late = clock.startTimerAt(20, () => fired.push("late"));
    clock.startTimerAt(10, () => clock.cancelTimer(late));
    clock.advance(50);
    expect(fired).toEqual([]);
  });

  it("keeps the time and the other timers when one throws", () => {
    const clock = new Clock();
    const fired: number[] = [];
    clock.startTimerAt(10, () => {
      throw new Error("broken");
    });
    clock.startTimerAt(20, () => fired.push(clock.nowMs));
    expect(() => clock.advance(50)).toThrow("broken");
    clock.advance(0);
    expect(fired).toEqual([50]);
  });
});
