import { InstalledTypes } from "../../adapters/rcl/installed-types.js";
import { UserError } from "../../app/user-error.js";
import { writeMessageTypes } from "../../editor/message-types.js";
import { quoted } from "../../xml/diagnostic.js";

/** Prints TypeScript types for interfaces of the sourced ROS, and for every message that they hold. */
export function types(names: readonly string[]): void {
  if (!process.env.AMENT_PREFIX_PATH) {
    throw new UserError("types reads the interfaces of a sourced ROS 2. Run: source /opt/ros/<distro>/setup.bash");
  }
  const installed = new InstalledTypes();
  const parts = names.flatMap((name) => {
    const [, kind] = name.split("/");
    if (kind === "msg" || kind === "srv" || kind === "action") return installed.require(name, kind);
    throw new UserError(
      `${quoted(name)} is not a ROS type. Write package/msg/Name, package/srv/Name or package/action/Name`,
    );
  });
  process.stdout.write(writeMessageTypes(parts));
}
