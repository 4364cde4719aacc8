import { existsSync, readFileSync, realpathSync } from "node:fs";
import { describe, expect } from "vitest";
import { it } from "../ros/support/rig.js";
import { CANCELED, installed, interruptDrive, run, sourcing } from "./installs.js";

const EXECUTABLE = "lib/bt_bridge/bt_bridge";
const log = (step: string) => readFileSync(installed(`${step}.log`), "utf8");

describe.concurrent.for([
  { option: "no option", install: "plain", prefix: "plain/bt_bridge" },
  { option: "--merge-install", install: "merge", prefix: "merge" },
  { option: "--symlink-install", install: "symlink", prefix: "symlink/bt_bridge" },
])("colcon build with $option", ({ install, prefix }) => {
  it("drives with its shipped tree, and cancels on SIGINT", async ({ rig }) => {
    expect(await interruptDrive(rig, sourcing(install, installed(`${prefix}/${EXECUTABLE}`)))).toEqual(CANCELED);
  });

  it("puts bt-bridge on the PATH", async ({ rig }) => {
    const tree = rig.file("tree.xml", '<root BTCPP_format="4"><BehaviorTree><AlwaysSuccess/></BehaviorTree></root>');
    expect((await run(rig, sourcing(install, "which", "bt-bridge"))).stdout).toBe(
      installed(`${prefix}/bin/bt-bridge\n`),
    );
    expect(await run(rig, sourcing(install, "bt-bridge", "check", tree))).toMatchObject({ code: 0 });
  });

  it("puts its launch file where the ament index leads", async ({ rig }) => {
    const { stdout } = await run(rig, sourcing(install, "printenv", "AMENT_PREFIX_PATH"));
    expect(stdout.split(":")[0]).toBe(installed(prefix));
    for (const file of ["ament_index/resource_index/packages/bt_bridge", "bt_bridge/launch/bt_bridge.launch.py"]) {
      expect(existsSync(installed(`${prefix}/share/${file}`)), file).toBe(true);
    }
  });

  it("loads a plugin that imports the library from a folder with no node_modules", async ({ rig }) => {
    const plugin = rig.file("plugin.mjs", readFileSync("config/plugins/is-way-clear.mjs", "utf8"));
    const nodes = await run(rig, [installed(`${prefix}/${EXECUTABLE}`), "nodes", "--plugin", plugin]);
    expect(nodes).toMatchObject({ code: 0, stdout: expect.stringContaining("IsWayClear") });
  });

  it("leaves out the development tools", () => {
    expect(existsSync(installed(`${prefix}/share/bt_bridge/app/node_modules/typescript`))).toBe(false);
  });
});

describe.concurrent("colcon build", () => {
  it("finds one package in a checkout that holds node_modules and the test interfaces", () => {
    expect(log("colcon_plain")).toContain("Summary: 1 package finished");
  });

  it("neither installs nor compiles a dependency the second time", () => {
    expect(log("colcon_plain")).toMatch(/added \d+ packages/);
    expect(log("colcon_again")).not.toMatch(/(added|removed) \d+ packages|gyp/);
  });

  it("reads the shipped trees from the checkout under --symlink-install", () => {
    expect(realpathSync(installed("symlink/bt_bridge/share/bt_bridge/app/config/trees/navigate.xml"))).toBe(
      realpathSync(installed("workspace/src/bt_bridge/config/trees/navigate.xml")),
    );
  });

  it("runs on the Node.js that built it, whichever is first on the PATH", async ({ rig }) => {
    const outdated = rig.file("node", "#!/bin/sh\nexit 18\n");
    await run(rig, ["chmod", "+x", outdated]);
    const PATH = `${rig.folder}:${process.env.PATH}`;
    expect(await run(rig, [installed(`merge/${EXECUTABLE}`), "--version"], { PATH })).toMatchObject({ code: 0 });
  });
});
