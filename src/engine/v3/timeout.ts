import { Timeout, timeout } from "../decorators/timeout.js";
import type { NodeManifest } from "../manifest.js";

class TimeoutV3 extends Timeout {
  /** A halt leaves the timer running, so the old deadline applies to the next run. */
  protected override onHalt(): void {}
}

export const timeoutV3: NodeManifest = { ...timeout, create: (setup) => new TimeoutV3(setup) };
