import { expect, it } from "vitest";
import { RecentMap } from "../../../src/ros/recent-map.js";

it("stays bounded when nothing is ever taken, and keeps what was set last", () => {
  const map = new RecentMap<number, string>();
  for (let key = 1; key <= 5000; key++) map.set(0, "refreshed").set(key, "unanswered");
  expect([map.size, map.take(0), map.has(0), map.has(1), map.has(5000)]).toEqual([
    1000,
    "refreshed",
    false,
    false,
    true,
  ]);
});
