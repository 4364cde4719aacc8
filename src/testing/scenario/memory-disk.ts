import type { MemoryNode } from "../../adapters/memory/node.js";
import { encodeState } from "../../runtime/state-file/format.js";
import type { StateStore } from "../../runtime/state-file/store.js";

/** A double of the disk under `state_file`, which outlives a node on the in-memory graph. */
export class MemoryDisk {
  text: string | undefined;

  /** A save takes `delayMs`, and is lost if the node is killed meanwhile. */
  storeFor(node: MemoryNode, delayMs = 0): StateStore {
    let deliver: Parameters<StateStore["start"]>[0];
    return {
      start: (listener) => {
        deliver = listener;
        deliver({ kind: "stateRead", text: this.text });
      },
      save: (number, state) => {
        node.after(delayMs, () => {
          this.text = [...encodeState(state)].join("");
          deliver({ kind: "stateSaved", number });
        });
      },
      setAside: () => {
        this.text = undefined;
      },
    };
  }
}
