import fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { STATUSES, toUuid } from "../../../src/adapters/rcl/action-wire.js";
import { writeCdr } from "../../../src/adapters/rcl/cdr-writer.js";
import { parseDefinition } from "../../../src/adapters/rcl/definition.js";
import { askForWholeGraph } from "../../../src/adapters/rcl/discovery-server.js";
import { DuplicateFilter } from "../../../src/adapters/rcl/duplicate-filter.js";
import { takeTurn } from "../../../src/adapters/rcl/fair-turn.js";
import { qos } from "../../../src/adapters/rcl/qos.js";
import { QosOverrides } from "../../../src/adapters/rcl/qos-overrides.js";
import { Replies } from "../../../src/adapters/rcl/replies.js";
import { createStatusReader } from "../../../src/adapters/rcl/status-reader.js";
import { Ticker } from "../../../src/adapters/rcl/ticker.js";
import { createStatusDigest } from "../../../src/ros/status-digest.js";
import { goalId } from "../recorder.js";

afterEach(() => void vi.useRealTimers());

describe("a turn of reading", () => {
  function sources(...specs: [name: string, waiting: number, costMs: number][]) {
    const world = { nowMs: 0, taken: [] as string[] };
    const all = specs.map(([name, waiting, costMs]) => ({
      isUrgent: name === "stop",
      servedMs: 0,
      takeOne() {
        if (waiting-- <= 0) return false;
        world.nowMs += costMs;
        return world.taken.push(name) > 0;
      },
    }));
    return () => {
      takeTurn(all, () => world.nowMs);
      return world.taken.splice(0);
    };
  }

  it("reads requests first, and ends on time however much is waiting", () => {
    expect(sources(["flood", 100, 1], ["stop", 1, 1])()).toEqual(["stop", "flood", "flood", "flood"]);
  });

  it("gives each topic its turn beside a flood of slow requests and slow messages", () => {
    const turn = sources(["stop", 100, 24], ["flood", 100, 24], ["guard", 1, 0]);
    expect([turn(), turn()]).toEqual([
      ["stop", "flood"],
      ["stop", "guard"],
    ]);
  });
});

describe("status lists", () => {
  const TEXTS = {
    Array: "Status[] list",
    Status: "Id id\nint32 sec\nuint32 nanosec\nint8 status",
    Id: "uint8[16] uuid",
  };
  const define = (type: string) => parseDefinition(type, TEXTS[type.split("/")[2]], define);
  const encode = (goals) =>
    writeCdr(define("a/msg/Array"), {
      list: goals.map(({ goalId, status }) => ({ id: toUuid(goalId), status: STATUSES.indexOf(status) })),
    });

  it("gives from the bytes what the digest gives from whole lists", () => {
    const goal = fc.record({
      goalId: fc.integer({ min: 1, max: 8 }).map(goalId),
      status: fc.constantFrom(...STATUSES),
    });
    const list = fc.uniqueArray(goal, { selector: ({ goalId }) => goalId });
    const property = fc.property(fc.array(list), (lists) => {
      const [read, digest] = [createStatusReader(), createStatusDigest()];
      for (const goals of lists.flatMap((each) => [each, each])) expect(read(encode(goals))).toEqual(digest(goals));
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("messages with no sequence numbers", () => {
  const heard = (...takes: [reader: string, stampS: number][]) => {
    const filter = new DuplicateFilter();
    const info = { publisher_gid: Buffer.alloc(16), publication_sequence_number: -1n, received_timestamp: 0n };
    return takes
      .filter(([reader, s]) => filter.isNew(reader, { ...info, source_timestamp: BigInt(s) }))
      .map(([, s]) => s);
  };

  it("are heard once each, before and after their publisher's clock steps back", () => {
    expect(heard(["a", 100], ["b", 100], ["a", 101], ["a", 81], ["b", 101], ["b", 81], ["b", 82], ["a", 82])).toEqual([
      100, 101, 81, 82,
    ]);
  });

  it("are not heard again when a later reader is given the latched ones", () => {
    expect(heard(["a", 100], ["a", 130], ["b", 100], ["b", 130], ["b", 131], ["a", 131])).toEqual([100, 130, 131]);
  });
});

describe("a reply that cannot be sent", () => {
  it("is tried again until it leaves, or else reported once", () => {
    vi.useFakeTimers();
    const replies = new Replies();
    const [sent, lost] = [[], []];
    const readyMs = { late: performance.now() + 1000, gone: Infinity };
    for (const client of ["gone", "late"]) {
      const send = () => {
        if (performance.now() < readyMs[client]) throw new Error(client);
        sent.push(client);
      };
      replies.send(send, (error) => lost.push(error.message));
    }
    vi.advanceTimersByTime(2500);
    expect([sent, lost]).toEqual([["late"], []]);
    vi.runAllTimers();
    expect([sent, lost]).toEqual([["late"], ["gone"]]);
  });
});

describe("the ticker", () => {
  function start(speed?: number) {
    vi.useFakeTimers();
    const ticks = [];
    const time = { isSimulated: speed !== undefined, timerMs: () => Math.floor(performance.now() * (speed ?? 1)) };
    const ticker = new Ticker({ periodMs: 20, time, onTick: () => ticks.push(performance.now()), onWatchdog() {} });
    return { ticks, rest: (tickInMs: number) => ticker.pace({ tickPeriodMs: 20, tickInMs, watchdogInMs: 200 }) };
  }

  it.each([undefined, 0.25, 1, 5])("keeps its rate in ROS time, at a simulator's speed of %s", (speed) => {
    const { ticks } = start(speed);
    vi.advanceTimersByTime(1000);
    ticks.length = 0;
    vi.advanceTimersByTime(4000);
    expect(Math.abs(ticks.length - 200 * (speed ?? 1))).toBeLessThanOrEqual(1);
  });

  it("ticks at once after a rest, and then no faster than its period", () => {
    const { ticks, rest } = start();
    rest(Infinity);
    vi.advanceTimersByTime(1007);
    rest(0);
    vi.advanceTimersByTime(25);
    expect(ticks).toEqual([1007, 1027]);
  });
});

describe("settings of ROS", () => {
  it("applies qos_overrides to their own topic and side", () => {
    const overrides = new QosOverrides(
      new Map<string, unknown>([
        ["qos_overrides./scan.subscription.reliability", "best_effort"],
        ["qos_overrides./scan.subscription.depth", 5],
        ["qos_overrides./scan.subscription.deadline", 9],
        ["qos_overrides.scan.publisher.depth", 5],
      ]),
    );
    expect(overrides.apply("subscription", "/scan", qos("reliable"))).toEqual(qos("bestEffort", 5));
    expect(overrides.apply("publisher", "/scan", qos("reliable"))).toEqual(qos("reliable"));
    expect(overrides.warnings).toEqual([
      expect.stringContaining("can be set are"),
      expect.stringContaining("full name"),
    ]);
    expect(() => new QosOverrides(new Map([["qos_overrides./a.publisher.reliability", "sure"]]))).toThrow(
      "best_effort",
    );
  });

  it("warns a user who has turned ROS_SUPER_CLIENT off under a Discovery Server", () => {
    const env = { ROS_DISCOVERY_SERVER: "127.0.0.1:11811" };
    expect(askForWholeGraph({ ...env, ROS_SUPER_CLIENT: "false" })).toEqual([
      expect.stringContaining("ROS_SUPER_CLIENT"),
    ]);
    expect([askForWholeGraph(env), env.ROS_SUPER_CLIENT, askForWholeGraph({})]).toEqual([[], "TRUE", []]);
  });
});
