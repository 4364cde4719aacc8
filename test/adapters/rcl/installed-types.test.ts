import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { InstalledTypes, installedTypes } from "../../../src/adapters/rcl/installed-types.js";

const FILES = {
  "ament_index/resource_index/rosidl_interfaces/my_arm":
    "msg/Joint.msg\nmsg/Broken.msg\nmsg/Joint.idl\nmsg/Tool.idl\nmsg/Wide.idl\naction/Grip.action",
  "my_arm/msg/Joint.msg": "string<=8 name\nfloat32[3] limits [1, 2, 3]\n",
  "my_arm/msg/Tool.idl": `#include "my_arm/msg/Joint.idl"
    module my_arm { module msg {
      typedef double Triple[3];
      module Tool_Constants { const unsigned short SLOTS = 4; const string BARE = "no; tool"; };
      /* struct Tool { long old; }; */
      @verbatim (language="comment", text="A tool (any)" "\\n")
      struct Tool {
        @key unsigned long long id; // its serial number
        @default (value="a // \\"b\\"") string<9> label;
        @default (value="(1.0, 0.0, 0.5)") Triple tip;
        sequence<my_arm::msg::Joint, SLOTS> joints;
        sequence<string<2>> tags;
        @default (value=TRUE) boolean on;
        octet mode, flags[2];
      };
    }; };`,
  "my_arm/msg/Wide.idl": "module my_arm { module msg { struct Wide { long double x; }; }; };",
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
    fields: {
      name: { type: "string", maxStringLength: 8 },
      limits: { type: "float32", array: { length: 3 }, default: ["1", "2", "3"] },
    },
  };
  expect(describe?.("my_arm/action/Grip_Goal")?.fields).toEqual({ joints: { type: joint, array: { maxLength: 2 } } });
  expect(describe?.("my_arm/action/Grip_Result")).toMatchObject({ fields: {}, constants: { OK: 0 } });
  expect(describe?.("my_arm/action/Grip_Feedback")?.fields).toEqual({ closing: { type: "bool" } });
  for (const type of ["my_arm/action/Grip", "my_arm/Joint", "my_arm/msg/Broken", "my_arm/action/Gripp_Goal", ""]) {
    expect(describe?.(type)).toBeUndefined();
  }
});

it("reads a type that has only an .idl file", () => {
  const types = new InstalledTypes();
  expect(types.definition("my_arm/msg/Tool")).toEqual({
    name: "my_arm/msg/Tool",
    constants: { SLOTS: 4, BARE: "no; tool" },
    fields: {
      id: { type: "uint64" },
      label: { type: "string", maxStringLength: 9, default: 'a // "b"' },
      tip: { type: "float64", array: { length: 3 }, default: ["1.0", "0.0", "0.5"] },
      joints: { type: types.definition("my_arm/msg/Joint"), array: { maxLength: 4 } },
      tags: { type: "string", maxStringLength: 2, array: {} },
      on: { type: "bool", default: "TRUE" },
      mode: { type: "byte" },
      flags: { type: "byte", array: { length: 2 } },
    },
  });
});

it("knows nothing where no ROS is sourced", async () => {
  vi.stubEnv("AMENT_PREFIX_PATH", undefined);
  expect(await installedTypes()).toBeUndefined();
});

it.each([
  { type: "my_arm/msg/Jiont", fix: "The msg types of my_arm are: Joint, Broken, Tool, Wide." },
  { type: "my_arm/msg/Wide", fix: 'only an .idl file, in which "long double" is not supported' },
  { type: "my_arm/Joint", fix: "Write it as package/msg/Name." },
  { type: "my_arm/action/Grip", fix: "Write it as package/msg/Name." },
  { type: "my_arm/msg/Broken", fix: "sudo apt install ros-jazzy-other-msgs" },
])("refuses $type as a message, with the fix", ({ type, fix }) => {
  expect(() => new InstalledTypes().require(type, "msg")).toThrow(fix);
});
