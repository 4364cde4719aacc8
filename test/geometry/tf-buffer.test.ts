import { describe, expect, it } from "vitest";
import { TfBuffer } from "../../src/geometry/tf-buffer.js";
import { toStamp } from "../../src/ros/time.js";

const turn = (yaw) => ({ x: 0, y: 0, z: Math.sin(yaw / 2), w: Math.cos(yaw / 2) });
const AHEAD = { position: { x: 1, y: 0, z: 0 }, orientation: turn(0) };

function start() {
  const host = {
    nowS: 100,
    get monotonicS() {
      return this.nowS;
    },
    robot: { globalFrame: "map", robotBaseFrame: "base_link" },
  };
  const tf = new TfBuffer(host);
  function hear(stampS, x, rotation = turn(0), [parent, child] = ["map", "base_link"], isStatic = false) {
    host.nowS = Math.max(host.nowS, stampS);
    const transform = { translation: { x, y: 0, z: 0 }, rotation };
    tf.add([{ header: { stamp: toStamp(stampS), frame_id: parent }, child_frame_id: child, transform }], isStatic);
  }
  /** Where a point 1 m ahead of the frame was at that time. */
  function place(stampS, frame = "base_link") {
    const placed = tf.toGlobal({ header: { stamp: toStamp(stampS), frame_id: frame }, pose: AHEAD });
    return "code" in placed
      ? placed
      : [placed.position.x, placed.position.y].map((n) => Math.round(n * 1000) / 1000 + 0);
  }
  return { host, hear, place };
}

describe("a pose in a moving frame", () => {
  it.each([
    ["at a transform's stamp", 100, [1, 0]],
    ["between two transforms", 100.25, [1.25, 0]],
    ["just before the first", 99.95, [1, 0]],
    ["by the newest, past the last", 101.5, [2, 0]],
    ["by the newest, with no stamp", 0, [2, 0]],
  ])("is placed %s", (_when, stampS, expected) => {
    const { hear, place } = start();
    hear(100, 0);
    hear(101, 1);
    expect(place(stampS)).toEqual(expected);
  });

  it("turns the shorter way, whichever sign a quaternion has", () => {
    const { hear, place } = start();
    hear(100, 0, turn(3));
    hear(101, 0, turn(-3));
    expect(place(100.5)).toEqual([-1, 0]);
  });

  it("is placed through static frames, and by transforms that came out of order", () => {
    const { hear, place } = start();
    hear(5, 0.5, turn(0), ["base_link", "camera"], true);
    for (const [stampS, x] of [
      [102, 9],
      [100, 0],
      [101, 1],
    ])
      hear(stampS, x);
    expect(place(100.5, "camera")).toEqual([2, 0]);
  });

  it.each([1, 30, 200])("is placed 10 s back at %d Hz, and refused once that is forgotten", (hz) => {
    const { hear, place } = start();
    for (let index = 0; index <= 60 * hz; index++) hear(100 + index / hz, index / hz);
    expect(place(150)).toEqual([51, 0]);
    expect(place(120)).toEqual({ code: "NO_POSE", message: expect.stringContaining("before the oldest transform") });
  });

  it("keeps its place after the history has moved on", () => {
    const { hear, place } = start();
    hear(100, 0);
    place(100);
    for (let seconds = 1; seconds < 60; seconds++) hear(100 + seconds, seconds);
    expect(place(100)).toEqual([1, 0]);
  });

  it("needs a fresh transform only if its stamp is past the last one", () => {
    const { host, hear, place } = start();
    hear(100, 0);
    hear(101, 1);
    host.nowS = 110;
    expect([place(100.5), place(110)]).toMatchObject([[1.5, 0], { code: "NO_POSE" }]);
  });

  it("is not placed by what a publisher sent before its clock stepped back", () => {
    const { host, hear, place } = start();
    hear(130, 50);
    host.nowS = 100;
    hear(100, 0);
    expect(place(100.5)).toEqual([1, 0]);
  });
});
