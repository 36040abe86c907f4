import { setTimeout } from "node:timers/promises";

/** Generous: it only bounds how long a failure takes on a busy machine. */
export const patienceMs = 180_000;

/** Waits for something outside the page, which sends no event. */
export async function until(what: string, done: () => boolean): Promise<void> {
  const deadline = Date.now() + patienceMs;
  while (!done()) {
    if (Date.now() > deadline) {
      throw new Error(`timed out waiting for ${what}`);
    }
    await setTimeout(100);
  }
}

export interface Timeout {
  timeout: number;
}

/** Repeats a gesture that VS Code drops when it comes too early, or when something else takes the focus. */
export async function retry(gesture: (options: Timeout) => Promise<void>): Promise<void> {
  const deadline = Date.now() + patienceMs;
  for (let timeout = 4000; ; timeout *= 1.5) {
    try {
      await gesture({ timeout });
      return;
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
  }
}
