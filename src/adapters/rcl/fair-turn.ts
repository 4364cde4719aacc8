/** After this long, a turn gives way to the tick. What is left wakes the executor again. */
const TURN_MS = 4;

/** Something that has input waiting. */
export interface Source {
  readonly isUrgent: boolean;
  servedMs: number;
  /** Handles one message, and returns whether there was one. */
  takeOne(): boolean;
}

/**
 * One turn of reading input, in which no source can starve another. Each urgent source is read first. The rest take
 * one message each in turn, beginning with the one that has waited longest, until all are empty or the time is up.
 */
export function takeTurn(ready: readonly Source[], nowMs = (): number => performance.now()): void {
  const endMs = nowMs() + TURN_MS;
  const queue = ready.filter(({ isUrgent }) => !isUrgent).sort((a, b) => a.servedMs - b.servedMs);
  for (const source of ready) if (source.isUrgent && source.takeOne()) queue.push(source);
  for (let source = queue.shift(); source; source = queue.shift()) {
    if (source.takeOne()) queue.push(source);
    source.servedMs = nowMs();
    if (source.servedMs >= endMs) return;
  }
}
