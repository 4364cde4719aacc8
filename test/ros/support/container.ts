// A stand-in for the image, with no Docker: its entrypoint as process 1 of a PID namespace, whose end kills the rest.
import { fileURLToPath } from "node:url";
import { childrenOf, guardianOf } from "./guardian.js";

const ENTRYPOINT = fileURLToPath(new URL("../../../scripts/entrypoint.sh", import.meta.url));
export const PID_NAMESPACE = ["--pid", "--fork", "--mount-proc", "--kill-child"];

/** The words before a command, which then runs once `setup` has been sourced. */
export const inContainer = (setup: string) => ["unshare", ...PID_NAMESPACE, "bash", ENTRYPOINT, setup];

const descendantsOf = (pid: number | undefined): number[] =>
  childrenOf(pid).flatMap((child) => [child, ...descendantsOf(child)]);

/** The node's process id, as it is outside the container. */
export const guardedNodeUnder = (pid: number | undefined) => descendantsOf(pid).find(guardianOf) ?? Number.NaN;
