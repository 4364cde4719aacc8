import { Drain } from "../../runtime/drain.js";
import { LoadError } from "../../runtime/load-error.js";
import type { Core, Part, PartFactory } from "../../runtime/part.js";
import { bond } from "./bond.js";
import { Configuration } from "./configuration.js";
import { goalPose } from "./goal-pose.js";
import { GoalServer } from "./goal-server.js";
import { type Activity, Lifecycle } from "./lifecycle.js";
import type { NavigatorSettings } from "./settings.js";
import { treeLog } from "./tree-log.js";

/** Makes a runtime stand in for Nav2's bt_navigator. Throws a `LoadError` if a default tree cannot be used. */
export function navigator(settings: NavigatorSettings): PartFactory {
  return (core) => {
    const configuration = new Configuration(core, settings);
    const server: GoalServer = new GoalServer(
      core,
      configuration,
      () => lifecycle.state === "active" && !core.isExiting,
    );
    const lifecycle = new Lifecycle(core, activity(core, configuration, server), settings.autostart_node);
    server.loadDefaultTrees(false);
    // In this order a client has the log before the result, and the result before deactivating is answered.
    const parts: Part[] = [
      treeLog(core),
      server,
      lifecycle,
      bond(
        core,
        settings.bond_heartbeat_period,
        () => lifecycle.state === "active" || lifecycle.state === "deactivating",
      ),
      settings.navigators.includes("navigate_to_pose") ? goalPose(core) : {},
    ];
    return {
      handle(event) {
        for (const part of parts) part.handle?.(event);
      },
      observe(event) {
        for (const part of parts) part.observe?.(event);
      },
      flush(isLast) {
        for (const part of parts) part.flush?.(isLast);
      },
    };
  };
}

function activity(core: Core, configuration: Configuration, server: GoalServer): Activity {
  const { runs, duplicates } = core;
  let hasBeenActive = false;
  let drain: Drain | undefined;
  core.link.checkpoint(
    "has been active",
    () => hasBeenActive,
    (saved) => {
      hasBeenActive = saved;
    },
  );
  return {
    configure: () => configuration.configure(),
    prepare() {
      try {
        // The first time, they have only just been read. Later, a reset of Nav2 picks up an edited tree.
        server.loadDefaultTrees(hasBeenActive);
        hasBeenActive = true;
        return true;
      } catch (error) {
        if (!(error instanceof LoadError)) throw error;
        core.log("error", `Cannot activate:\n${error.message}`);
        return false;
      }
    },
    // The manager waits for the answer before it times the bond, so "active" can mean that goals may leave.
    isReady: () => duplicates.hasSettled && !duplicates.seesDuplicate,
    stop() {
      runs.stop("DEACTIVATED", "The navigator was deactivated.");
      drain = new Drain(core, "ended");
    },
    hasStopped: () => drain === undefined || drain.poll() !== undefined,
  };
}
