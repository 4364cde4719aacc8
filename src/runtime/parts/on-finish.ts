import type { Core, Part } from "../part.js";

const RESTART_MS = 1000;

/** Whether the latest run has ended, and `on_finish` is about to start another. */
export function willRestart({ runs, parameters, isExiting }: Core): boolean {
  const { outcome, isHeld } = runs;
  return (
    parameters.on_finish === "restart" && (outcome === "succeeded" || outcome === "failed") && !isHeld && !isExiting
  );
}

/** Does what the parameter `on_finish` says, once a run's ending shows. */
export function onFinish(core: Core): Part {
  const { link, runs, parameters } = core;
  let finishedMs: number | undefined;

  return {
    handle() {
      const { state } = runs;
      if (runs.isUnderWay || state === "idle" || state === "stopping" || core.isExiting) {
        finishedMs = undefined;
        return;
      }
      finishedMs ??= link.steadyMs;
      if (parameters.on_finish === "exit") {
        core.exit(`the run has ended (${state}).`, state === "succeeded" || runs.isHeld ? 0 : 1);
      }
      if (willRestart(core) && link.steadyMs - finishedMs >= RESTART_MS) runs.start();
    },
    observe(event) {
      if (event.kind === "runEnded") finishedMs = undefined;
    },
  };
}
