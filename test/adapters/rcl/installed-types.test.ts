import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { InstalledTypes, installedTypes } from "../../../src/adapters/rcl/installed-types.js";

const FILES = {
  "ament_index/resource_index/rosidl_interfaces/my_arm": "msg/Joint.msg\nmsg/Broken.msg\naction/Grip.action",
  "my_arm/msg/Joint.msg": "string<=8 name\nfloat32[3] limits [1, 2, 3]\n",
  "my_arm/msg/Broken.msg": "other_msgs/Thing thing\n",
  "my_arm/action/Grip.action": "Joint[<=2] joints\r\n---\r\nuint8 OK=0\r\n---\r\nbool closing\r\n",
};
let prefix = "";

beforeEach(() => {
  prefix = mkdtempSync(join(tmpdir(), "bt-bridge-"));
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(prefix, "share", name)), { recursive: true });
    writeFileSync(join(prefix, "share", name), text);
  }
  vi.stubEnv("AMENT_PREFIX_PATH", prefix);
  vi.stubEnv("ROS_DISTRO", "jazzy");
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(prefix, { recursive: true });
});

it("describes the parts of an installed action without rclnodejs", async () => {
  const describe = await installedTypes();
  const joint = {
    name: "my_arm/msg/Joint",
    fields: { name: { type: "string" }, limits: { type: "float32", array: { length: 3 } } },
  };
  expect(describe?.("my_arm/action/Grip_Goal")?.fields).toEqual({ joints: { type: joint, array: { maxLength: 2 } } });
  expect(describe?.("my_arm/action/Grip_Result")?.fields).toEqual({});
  expect(describe?.("my_arm/action/Grip_Feedback")?.fields).toEqual({ closing: { type: "bool" } });
  for (const type of ["my_arm/action/Grip", "my_arm/Joint", "my_arm/msg/Broken", "my_arm/action/Gripp_Goal", ""]) {
    expect(describe?.(type)).toBeUndefined();
  }
});

it("knows nothing where no ROS is sourced", async () => {
  vi.stubEnv("AMENT_PREFIX_PATH", undefined);
  expect(await installedTypes()).toBeUndefined();
});

it.each([
  { type: "my_arm/msg/Jiont", fix: "The msg types of my_arm are: Joint, Broken." },
  { type: "my_arm/Joint", fix: "Write it as package/msg/Name." },
  { type: "my_arm/action/Grip", fix: "Write it as package/msg/Name." },
  { type: "my_arm/msg/Broken", fix: "sudo apt install ros-jazzy-other-msgs" },
])("refuses $type as a message, with the fix", ({ type, fix }) => {
  expect(() => new InstalledTypes().require(type, "msg")).toThrow(fix);
});
