import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { EndpointError } from "../../../src/ros/transport.js";
import { it, type Rig } from "../support/rig.js";
import { join as joinGraph } from "./join.js";

const APP = join(import.meta.dirname, "../../..");
const INDEX = "share/ament_index/resource_index/rosidl_interfaces";

/** A copy of the built program that a test may break. `start` gives what `connect` says in a process of its own. */
function copyInstall(rig: Rig) {
  const rclnodejs = join(rig.folder, "node_modules/rclnodejs");
  for (const entry of ["dist", "package.json"]) cpSync(join(APP, entry), join(rig.folder, entry), { recursive: true });
  const needed = ["package.json", "lib", "build/Release/rclnodejs.node"];
  for (const entry of needed.filter((name) => existsSync(join(APP, "node_modules/rclnodejs", name)))) {
    cpSync(join(APP, "node_modules/rclnodejs", entry), join(rclnodejs, entry), { recursive: true });
  }
  const script = `import { connect } from "./dist/adapters/rcl/connect.js";
    await connect([], () => {}).catch((error) => console.log(error.constructor.name, error.message));`;
  const files = () => readdirSync(rig.folder, { recursive: true }).sort();
  const start = (env: NodeJS.ProcessEnv = {}) => {
    const before = files();
    const options = { cwd: rig.folder, env: { ...rig.env, ...env }, encoding: "utf8" } as const;
    const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], options);
    expect(files()).toEqual(before);
    return output;
  };
  return { rclnodejs, addon: join(rclnodejs, "build/Release/rclnodejs.node"), start };
}

/** A ROS that has only the interface packages which pass the test, until the test ends. */
function limitPackages(rig: Rig, keep: (pkg: string) => boolean) {
  const original = new Map<string, string>();
  for (const prefix of (process.env.AMENT_PREFIX_PATH ?? "").split(delimiter).reverse()) {
    if (existsSync(join(prefix, INDEX))) for (const pkg of readdirSync(join(prefix, INDEX))) original.set(pkg, prefix);
  }
  const install = (pkg: string) => {
    for (const entry of [join(INDEX, pkg), join("share", pkg)]) {
      mkdirSync(dirname(join(rig.folder, entry)), { recursive: true });
      symlinkSync(join(original.get(pkg) ?? "", entry), join(rig.folder, entry));
    }
  };
  [...original.keys()].filter(keep).forEach(install);
  vi.stubEnv("AMENT_PREFIX_PATH", rig.folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  return install;
}

it("tells an unsourced shell to source ROS, and damages nothing", ({ rig }) => {
  const output = copyInstall(rig).start({ ROS_DISTRO: "", AMENT_PREFIX_PATH: "", LD_LIBRARY_PATH: "" });
  expect(output).toMatch(/^EndpointError ROS 2 is not sourced.*source \/opt\/ros\//);
});

it("says how to install rclnodejs where npm left it out", ({ rig }) => {
  const { rclnodejs, start } = copyInstall(rig);
  rmSync(rclnodejs, { recursive: true });
  expect(start()).toMatch(`rclnodejs is not installed`);
  expect(start()).toMatch(`npm install --prefix ${rig.folder}`);
});

it("says how to build an addon that is missing", ({ rig }) => {
  const { rclnodejs, addon, start } = copyInstall(rig);
  rmSync(addon);
  expect(start()).toMatch(new RegExp(`has no addon.*npm run --prefix ${rclnodejs} install`));
});

it("says how to rebuild an addon that does not load with this ROS, and keeps it", ({ rig }) => {
  const { rclnodejs, start } = copyInstall(rig);
  expect(start({ LD_LIBRARY_PATH: "" })).toMatch(new RegExp(`another ROS.*npm run --prefix ${rclnodejs} install`));
});

it("names a missing message package and its command, and needs no other step once it is installed", async ({ rig }) => {
  const install = limitPackages(rig, (pkg) => pkg !== "nav2_msgs");
  const { transport } = await joinGraph();
  const open = () => transport.open([{ kind: "actionClient", name: "/wait", type: "nav2_msgs/action/Wait" }]);
  expect(open).toThrow(EndpointError);
  expect(open).toThrow(new RegExp(`nav2_msgs/action/Wait.*sudo apt install ros-${process.env.ROS_DISTRO}-nav2-msgs`));
  install("nav2_msgs");
  expect(open).not.toThrow();
});

it("refuses a message whose file was edited after its package was built", async ({ rig }) => {
  limitPackages(rig, (pkg) => pkg !== "tf2_msgs");
  mkdirSync(join(rig.folder, "share/tf2_msgs/msg"), { recursive: true });
  writeFileSync(join(rig.folder, INDEX, "tf2_msgs"), "msg/TFMessage.msg");
  rig.file("share/tf2_msgs/msg/TFMessage.msg", "geometry_msgs/TransformStamped[] transforms\nfloat64[8] added\n");
  const { transport } = await joinGraph();
  expect(() =>
    transport.open([{ kind: "publisher", name: "/tf", type: "tf2_msgs/msg/TFMessage", latched: false }]),
  ).toThrow("colcon build --packages-select tf2_msgs");
});
