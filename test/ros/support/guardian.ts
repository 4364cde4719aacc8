import { readdirSync, readFileSync } from "node:fs";

/** A file of a process in /proc, which is empty once that process has ended. */
function read(pid: number | string, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

export const isGuardian = (pid: number | string) => read(pid, "cmdline").startsWith("bt-bridge-guardian\0");

export const childrenOf = (parent: number | undefined) =>
  readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && read(pid, "status").includes(`\nPPid:\t${parent}\n`));

/** The process id of a node's guardian, if it has one. */
export const guardianOf = (node: number | undefined) => childrenOf(node).find(isGuardian);
