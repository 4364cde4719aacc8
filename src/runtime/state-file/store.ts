import type { StoreEvent } from "../events.js";
import type { SavedState } from "./format.js";

/** The disk, as `Transport` is ROS: nothing here blocks, and it holds no policy. */
export interface StateStore {
  /** Delivers `stateRead` before it returns. */
  start(deliver: (event: StoreEvent) => void): void;
  /** Replaces the file, later. A save that has not begun by the next one is skipped. */
  save(number: number, state: SavedState): void;
  /** Moves the file that was read out of the way, before any save. */
  setAside(): void;
}
