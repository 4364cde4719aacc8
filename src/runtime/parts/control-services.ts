import { Drain, drainReply } from "../drain.js";
import { LoadError } from "../load-error.js";
import type { Core, Part } from "../part.js";
import { willRestart } from "./on-finish.js";

type Answer = { readonly success: boolean; readonly message: string };

const SHUTTING_DOWN = { success: false, message: "The node is shutting down." };

/** `~/start`, `~/stop`, `~/pause`, `~/resume` and `~/reload`. */
export function controlServices(core: Core): Part {
  const { link, runs, parameters } = core;
  const serve = (name: string): string => link.open({ kind: "serviceServer", type: "std_srvs/srv/Trigger", name });
  const services = {
    start: serve("~/start"),
    stop: serve("~/stop"),
    pause: serve("~/pause"),
    resume: serve("~/resume"),
    reload: serve("~/reload"),
  };
  /** The requests that are answered once the goals have ended. */
  const stops = new Map<number, { readonly drain: Drain; readonly done: string }>();
  const respond = (requestId: number, response: Answer): void => link.send({ kind: "respond", requestId, response });

  link.checkpoint(
    "stops",
    () => Array.from(stops, ([requestId, { drain, done }]) => ({ requestId, drain: drain.save(), done })),
    (saved) => {
      for (const { requestId, drain, done } of saved) stops.set(requestId, { drain: Drain.restore(core, drain), done });
    },
  );

  function start(): Answer {
    if (core.isExiting) return SHUTTING_DOWN;
    if (runs.isUnderWay && !runs.isPaused)
      return { success: false, message: `Run ${runs.id} is under way. Stop it first.` };
    return { success: true, message: String(runs.start()) };
  }

  function stop(requestId: number): void {
    runs.stop("STOPPED", `${services.stop} was called.`);
    runs.isHeld = true;
    stops.set(requestId, { drain: new Drain(core, "searched"), done: "Stopped" });
  }

  function pause(requestId: number): void {
    // Between two runs of `on_finish: restart`, it is the next one that must wait.
    if (willRestart(core)) runs.start();
    runs.pause("PAUSED", `${services.pause} was called.`);
    if (runs.isPaused) stops.set(requestId, { drain: new Drain(core, "searched"), done: "Paused" });
    else respond(requestId, { success: false, message: "No run is under way, so there is none to pause." });
  }

  function resume(): Answer {
    if (core.isExiting) return SHUTTING_DOWN;
    if (!runs.isPaused) return { success: false, message: `No run is paused: the state is ${runs.state}.` };
    runs.resume();
    return { success: true, message: `Resumed run ${runs.id}.` };
  }

  function reload(): Answer {
    if (core.isExiting) return SHUTTING_DOWN;
    if (runs.isPaused)
      return {
        success: false,
        message: `Run ${runs.id} is paused, and a reload would lose its place. Resume or stop it first.`,
      };
    try {
      const tree = core.load(parameters.tree, parameters.main_tree || undefined);
      // A run of another tree of the file goes on as that tree: the main one may be a different mission.
      const next = runs.isUnderWay && runs.tree !== runs.main ? tree.sibling(runs.tree.treeId) : tree;
      const restart = runs.isUnderWay || (parameters.autostart && !runs.isHeld);
      runs.stop("RELOADED", `${services.reload} was called.`);
      runs.main = tree;
      const started = restart ? `, and started run ${runs.start({ tree: next, drainFirst: true })}` : "";
      return { success: true, message: `Loaded ${tree.treeId} from ${tree.file}${started}.` };
    } catch (error) {
      if (!(error instanceof LoadError)) throw error;
      core.log("error", `The reload failed, and the old tree stays:\n${error.message}`);
      return { success: false, message: error.message };
    }
  }

  return {
    handle(event) {
      if (event.kind !== "request") return;
      if (event.service === services.start) respond(event.requestId, start());
      if (event.service === services.stop) stop(event.requestId);
      if (event.service === services.pause) pause(event.requestId);
      if (event.service === services.resume) respond(event.requestId, resume());
      if (event.service === services.reload) respond(event.requestId, reload());
    },
    flush(isLast) {
      for (const [requestId, { drain, done }] of stops) {
        const drained = drain.poll(isLast);
        if (drained === undefined) continue;
        stops.delete(requestId);
        respond(requestId, drainReply(drained, link, done));
      }
    },
  };
}
