import { readdirSync, readFileSync } from "node:fs";

function read(pid: string, name: string): string[] {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8").split("\0");
  } catch {
    return []; // Not a process, or it has just ended.
  }
}

/** The running processes that inherited an environment variable, given as NAME=VALUE. */
export function processesWith(variable: string): { pid: number; command: string }[] {
  return readdirSync("/proc")
    .filter((pid) => read(pid, "environ").includes(variable))
    .map((pid) => ({ pid: Number(pid), command: read(pid, "cmdline").join(" ") }));
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended by itself.
  }
}
