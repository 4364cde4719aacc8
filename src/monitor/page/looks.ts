// Which standing lends its colour and sign to each state.
import type { Standing } from "../../render/standing.js";
import type { LogLevel } from "../../runtime/events.js";
import type { GoalView, RunView, StatusView } from "../frame.js";

export const RUN_LOOKS: Readonly<Record<StatusView["state"] | RunView["state"], Standing>> = {
  idle: "never tried",
  waiting: "halted",
  running: "running",
  paused: "halted",
  stopping: "halted",
  succeeded: "succeeded",
  failed: "failed",
  stopped: "halted",
  error: "failed",
  refused: "failed",
  "not recorded": "not recorded",
};

export const GOAL_LOOKS: Readonly<Record<GoalView["fate"], Standing>> = {
  queued: "never tried",
  unsent: "never tried",
  replaced: "never tried",
  closed: "never tried",
  sent: "running",
  active: "running",
  withdrawn: "halted",
  canceling: "halted",
  canceled: "halted",
  succeeded: "succeeded",
  unconfirmed: "failed",
  aborted: "failed",
  rejected: "failed",
  unknown: "failed",
};

export const LEVEL_LOOKS: Readonly<Record<LogLevel, Standing>> = {
  info: "never tried",
  warn: "halted",
  error: "failed",
};
