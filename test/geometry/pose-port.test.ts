import { describe, expect, it } from "vitest";
import { toPose2D } from "../../src/geometry/pose.js";
import { posePort, posesPort } from "../../src/geometry/pose-port.js";
import { TfBuffer } from "../../src/geometry/tf-buffer.js";

describe("a pose port", () => {
  it.each([
    { given: "1;2", frame: "", yawRad: 0, hasHeading: false },
    { given: " 1 ; 2 ; 0.5 ;", frame: "", yawRad: 0.5, hasHeading: true },
    { given: [1, 2, 0.5], frame: "", yawRad: 0.5, hasHeading: true },
    { given: { x: 1, y: 2 }, frame: "", yawRad: 0, hasHeading: false },
    { given: "0;odom;1;2;0;0;0;1;0", frame: "odom", yawRad: Math.PI, hasHeading: true },
    {
      given: 'json:{"header":{"frame_id":"map"},"pose":{"position":{"x":1,"y":2}}}',
      frame: "map",
      yawRad: 0,
      hasHeading: true,
    },
  ])("reads $given", ({ given, frame, yawRad, hasHeading }) => {
    const pose = posePort.parse(given);
    expect(pose).toMatchObject({ header: { frame_id: frame }, hasHeading });
    expect(toPose2D(pose.pose)).toEqual({ x: 1, y: 2, yawRad: expect.closeTo(yawRad) });
  });

  it.each([
    "",
    "1",
    "1,5;2,5",
    "1, 2",
    "1;;2",
    "1;2;3;4",
    "1;nan",
    "1;1e999",
    "json:{",
    { x: 1, y: 2, theta: 3 },
    { frame_id: "odom", pose: { position: { x: 1, y: 2 } } },
    { x: NaN, y: 0 },
  ])("refuses %j", (given) => expect(posePort.safeParse(given).success).toBe(false));

  it("reads lists, and refuses one that could be read two ways", () => {
    const xs = (given) => posesPort.parse(given).map(({ pose }) => pose.position.x);
    expect([xs("1;0 | 2;0;1"), xs("0;map;1;0;0;0;0;0;1;0;map;2;0;0;0;0;0;1"), xs(["1;0", [2, 0]])]).toEqual(
      Array(3).fill([1, 2]),
    );
    expect(posesPort.safeParse("1;2;0;3;4;0;5;6;0").error.message).toContain("between poses");
  });
});

describe("the TF buffer", () => {
  const link = (parent, child, [x, y, z], rotation = { x: 0, y: 0, z: 0, w: 1 }, sec = 100) => ({
    header: { stamp: { sec, nanosec: 0 }, frame_id: parent },
    child_frame_id: child,
    transform: { translation: { x, y, z }, rotation },
  });
  const host = { nowS: 100, monotonicS: 100, robot: { globalFrame: "map", robotBaseFrame: "base_link" } };

  it("places a point that is given in a tilted frame, across the tree", () => {
    const tf = new TfBuffer(host);
    tf.add(
      [link("earth", "map", [1, 0, 0]), link("/earth", "base_link", [3, 0, 0], { x: 0, y: 0, z: 1, w: 1 })],
      false,
    );
    tf.add([link("base_link", "optical", [0, 0, 1], { x: -0.5, y: 0.5, z: -0.5, w: 0.5 }, 1)], true);
    const { position } = tf.toGlobal(posePort.parse("0;optical;0;0;2;0;0;0;1"));
    expect(position).toEqual({ x: expect.closeTo(2), y: expect.closeTo(2), z: expect.closeTo(1) });
  });

  it.each([
    { fault: "an old stamp", links: [link("map", "base_link", [0, 0, 0], undefined, 90)], says: "10.0 s old" },
    {
      fault: "a loop",
      links: [link("odom", "base_link", [0, 0, 0]), link("base_link", "odom", [0, 0, 0])],
      says: "no transform",
    },
    { fault: "NaN", links: [link("map", "base_link", [NaN, 0, 0])], says: "no transform" },
  ])("gives no pose for $fault", ({ links, says }) => {
    const tf = new TfBuffer(host);
    tf.add(links, false);
    expect(tf.robotPose()).toEqual({ code: "NO_POSE", message: expect.stringContaining(says) });
  });
});
