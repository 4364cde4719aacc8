import type { Message } from "../../ros/message.js";
import { toStamp } from "../../ros/time.js";
import type { NodeOutline } from "../../runtime/events.js";
import type { Core, Part } from "../../runtime/part.js";
import { installedFields } from "../releases.js";

const MAX_UID = 0xffff;

/** `behavior_tree_log`, while anyone listens: a batch for each step in which a node changed, the last of a run too. */
export function treeLog({ link, runs }: Core): Part {
  const type = "nav2_msgs/msg/BehaviorTreeLog";
  const topic = link.open({ kind: "publisher", type, name: "behavior_tree_log", latched: false });
  const hasUid = "uid" in installedFields(link, "nav2_msgs/msg/BehaviorTreeStatusChange", { uid: 0 });
  let names = namesOf(runs.main.root);
  let batch: Message[] = [];

  return {
    observe(event) {
      if (event.kind === "tree") names = namesOf(event.root);
      if (event.kind !== "changes" || !link.hasSubscribers(topic)) return;
      const timestamp = toStamp(event.stamp);
      for (const { uid, previous, status } of event.changes) {
        const change = { timestamp, node_name: names[uid - 1], previous_status: previous, current_status: status };
        batch.push(hasUid ? { ...change, uid: uid & MAX_UID } : change);
      }
    },
    flush() {
      if (batch.length === 0) return;
      link.send({ kind: "publish", topic, message: { timestamp: toStamp(link.nowS), event_log: batch } });
      batch = [];
    },
  };
}

/** In document order, which is that of the uids. */
function namesOf(node: NodeOutline): string[] {
  return [node.name, ...node.children.flatMap(namesOf)];
}
