import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import ts from "typescript";
import { afterAll, beforeEach, expect, it, vi } from "vitest";
import { types } from "../../src/cli/commands/types.js";

const ROOT = join(import.meta.dirname, "../..");
const read = (file: string) => readFileSync(join(ROOT, file), "utf8");
const folder = mkdtempSync(join(tmpdir(), "bt-bridge-"));

function write(name: string, text: string) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const PACKAGES = {
  builtin_interfaces: { "msg/Duration.msg": "int32 sec\nuint32 nanosec" },
  nav2_msgs: { "action/Spin.action": read("test/ros/interfaces/nav2_msgs/action/Spin.action") },
  my_arm: {
    "msg/Float32Array.msg": "float32[] data",
    "msg/Duration.msg": "float64 hours",
    "msg/Joint.msg": [
      'string END="*/ oops"',
      'string<=8 name "a*/b"',
      "int64 ticks\nuint64[2] serial\nbool[] brakes\nbyte[<=4] raw\nwstring class",
      "Float32Array[] samples\nDuration age\nbuiltin_interfaces/Duration timeout",
    ].join("\n"),
    "srv/Read.srv": "---\nJoint joint",
  },
};
for (const [name, files] of Object.entries(PACKAGES)) {
  write(`share/ament_index/resource_index/rosidl_interfaces/${name}`, Object.keys(files).join("\n"));
  for (const [file, text] of Object.entries(files)) write(`share/${name}/${file}`, text);
}

beforeEach(() => void vi.stubEnv("AMENT_PREFIX_PATH", folder));
afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

function printed(...names: string[]) {
  const stdout = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  try {
    types(names);
    return stdout.mock.calls.map(([text]) => text).join("");
  } finally {
    stdout.mockRestore();
  }
}

const USES = `import { defineServiceLeaf, type Message, z } from "bt-bridge";
import type { my_arm_msg_Joint as Joint, my_arm_srv_Read_Request as Request, Outgoing } from "./ros-types.js";
declare const joint: Joint;
const received: [bigint, BigUint64Array, readonly boolean[], Uint8Array, Float32Array | undefined, number, number] =
  [joint.ticks, joint.serial, joint.brakes, joint.raw, joint.samples[0]?.data, joint.age.hours, joint.timeout.sec];
const sent: Outgoing<Joint>[] = [{}, joint, { ticks: 1, serial: [1, 2n], brakes: [true], samples: [{ data: [0.5] }] }];
const messages: Message[] = [joint, ...sent];
defineServiceLeaf({
  id: "Read",
  service: { type: "my_arm/srv/Read" },
  server: "read",
  outputs: { joint_name: z.string() },
  toRequest: (): Outgoing<Request> => ({}),
  onResponse: (response: { joint: Joint }) => ({ joint_name: response.joint.name }),
});
// @ts-expect-error
const text: Outgoing<Joint> = { raw: "abc" };
// @ts-expect-error
const nested: Outgoing<Joint> = { timeout: { hours: 1 } };
// @ts-expect-error
const empty: Outgoing<Request> = { joint: 1 };
`;

it("gives types that compile, fit the plugin in docs/editor.md, and find its misspelt fields", {
  timeout: 120_000,
}, () => {
  const plugin = /```js\n([\s\S]*?)```/.exec(read("docs/editor.md"))?.[1] ?? "";
  write("package.json", '{ "type": "module" }');
  const files = [
    write("ros-types.d.ts", printed("nav2_msgs/action/Spin", "my_arm/srv/Read", "my_arm/msg/Joint")),
    write("uses.ts", USES),
    write("turn.mjs", plugin),
    write("misspelt.mjs", plugin.replace("target_yaw", "target_yew").replace("_traveled", "_travelled")),
  ];
  const program = ts.createProgram(files, {
    strict: true,
    allowJs: true,
    noEmit: true,
    module: ts.ModuleKind.NodeNext,
    lib: ["lib.es2023.d.ts"],
    types: [],
    paths: { "bt-bridge": [join(ROOT, "src/index.ts")] },
  });
  const errors = files.flatMap((file) => {
    const source = program.getSourceFile(file);
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map(
      ({ messageText }) => `${basename(file)}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
    );
  });
  expect(errors).toEqual([
    expect.stringMatching(/^misspelt.mjs: .*'target_yew' does not exist/),
    expect.stringMatching(/^misspelt.mjs: .*'angular_distance_travelled' does not exist/),
  ]);
});

it("notes the bounds, defaults and constants that TypeScript cannot hold", () => {
  const text = printed("my_arm/msg/Joint");
  for (const note of ["string<=8, by default a", "uint64[2] ", "byte[<=4] ", "Constants: END = "])
    expect(text).toContain(note);
});

it.each([
  ["my_arm/Joint", "Write package/msg/Name"],
  ["my_arm/msg/Jont", "The msg types of my_arm are: Float32Array, Duration, Joint"],
  ["my_leg/msg/Joint", "needs the package my_leg"],
  ["my_arm/srv/Read_Request", "Write it as package/srv/Name"],
])("refuses %s, with the fix", (name, says) => expect(() => printed(name)).toThrow(says));

it("says so where no ROS is sourced", () => {
  vi.stubEnv("AMENT_PREFIX_PATH", "");
  expect(() => printed("my_arm/msg/Joint")).toThrow("source /opt/ros");
});
