import type { Message } from "../ros/message.js";
import { BURST } from "./event-queues.js";
import type { LeafHost } from "./host.js";

export interface Inbox {
  readonly name: string;
  /** The messages since this node last took any, or since its run began, oldest first. */
  take(): Message[];
}

interface Recent {
  count: number;
  readonly messages: Message[];
}

/** A `SharedState`. Nodes are built again for each run, so a listener for each would pile up. */
function recentByTopic(): Map<string, Recent> {
  return new Map();
}

/** `topic` is the full name of a subscription. */
export function openInbox(host: LeafHost, topic: string, nodeName: string): Inbox {
  const recent = host.shared(recentByTopic).get(topic) ?? startListening(host, topic);
  let taken = recent.count;
  return {
    name: topic,
    take() {
      const fresh = recent.count - taken;
      taken = recent.count;
      if (fresh > BURST)
        host.log("warn", `${nodeName} missed ${fresh - BURST} messages on ${topic}: only ${BURST} are kept.`);
      return fresh === 0 ? [] : recent.messages.slice(-fresh);
    },
  };
}

function startListening(host: LeafHost, topic: string): Recent {
  const recent: Recent = { count: 0, messages: [] };
  host.shared(recentByTopic).set(topic, recent);
  host.listen(topic, (message, isStored) => {
    if (isStored) return;
    recent.count += 1;
    if (recent.messages.push(message) > BURST) recent.messages.shift();
  });
  return recent;
}
