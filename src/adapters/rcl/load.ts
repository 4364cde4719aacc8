import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { EndpointError } from "../../ros/transport.js";
import type { Addon } from "./rclnodejs.js";

const require = createRequire(import.meta.url);

/**
 * Loads rclnodejs's addon, or throws an `EndpointError` with the fix. rclnodejs's own loader would answer an addon
 * that does not load by deleting it, to start a rebuild.
 */
export async function loadAddon(): Promise<Addon> {
  const distro = process.env.ROS_DISTRO;
  if (!distro || !process.env.AMENT_PREFIX_PATH) {
    throw new EndpointError(
      `ROS 2 is not sourced in this shell. Run: source /opt/ros/${distro || "jazzy"}/setup.bash\n` +
        "To try bt-bridge without ROS, run: bt-bridge demo",
    );
  }
  const root = packageRoot();
  const rebuild = `With ROS 2 sourced, run: npm run --prefix ${shellWord(root)} install`;

  const utils = pathToFileURL(join(root, "lib/utils.js")).href;
  const { detectUbuntuCodename }: { detectUbuntuCodename(): string | null } = await import(utils);
  const prebuilt = `${distro}-${detectUbuntuCodename()}-${process.arch}-node-rclnodejs.node`;
  const addonFile = [
    join(root, "prebuilds", `${process.platform}-${process.arch}`, prebuilt),
    join(root, "build", "Release", "rclnodejs.node"),
  ].find(existsSync);
  if (!addonFile) throw new EndpointError(`rclnodejs has no addon for ROS 2 ${distro} on this system. ${rebuild}`);
  try {
    return require(addonFile);
  } catch (error) {
    throw new EndpointError(
      `rclnodejs's addon does not load with ROS 2 ${distro}, so it was probably built for another ROS ` +
        `(${(error as Error).message}). Source the ROS that it was built for, or rebuild it. ${rebuild}`,
    );
  }
}

function packageRoot(): string {
  try {
    return dirname(require.resolve("rclnodejs/package.json"));
  } catch {
    const own = join(import.meta.dirname, "../../..");
    // An installed copy has no sources, so npm must not build it, as it would if no package were named.
    const options = basename(dirname(own)) === "node_modules" ? "--omit=dev --no-save rclnodejs" : "--include=optional";
    throw new EndpointError(
      "rclnodejs is not installed: npm leaves it out when ROS 2 is not sourced, or when it does not compile. " +
        `In this shell, run: npm install --prefix ${shellWord(own)} --foreground-scripts ${options}`,
    );
  }
}

function shellWord(path: string): string {
  return /^[\w./@+-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
