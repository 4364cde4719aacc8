import { serveScripted } from "../../adapters/memory/scripted-service.js";
import type { Equipment } from "../simulation.js";

const ORDERS = [
  { from: "shelf", to: "bench" },
  { from: "store", to: "door" },
];
const ORDER_EVERY_MS = 500;
const GRIP_MS = 500;
const CONFIRM_AFTER_MS = 1000;
const PAUSE = { afterMs: 1500, forMs: 2000 };

/**
 * A gripper, and the people round a robot that delivers. They send two orders, confirm each hand-over, pause the
 * robot once on its way, and stop it when all is done.
 */
export const warehouse: Equipment = ({ graph, world }) => {
  const respond = (): { success: boolean } => ({ success: true });
  serveScripted(graph, { name: "/gripper", type: "std_srvs/srv/SetBool", delayMs: GRIP_MS, respond });
  const node = graph.node("/staff");
  node.open([
    { kind: "publisher", name: "/orders", type: "std_msgs/msg/String", latched: false },
    { kind: "publisher", name: "/confirmation", type: "std_msgs/msg/Empty", latched: false },
    {
      kind: "subscription",
      name: "/order_progress",
      type: "diagnostic_msgs/msg/KeyValue",
      qos: "reliable",
      delivery: "every",
    },
    ...["pause", "resume", "stop"].map(
      (name) => ({ kind: "serviceClient", name: `/bt_bridge/${name}`, type: "std_srvs/srv/Trigger" }) as const,
    ),
  ]);
  let requestId = 0;
  let delivered = 0;

  function publish(afterMs: number, news: string, topic: string, message: { data?: string }): void {
    node.after(afterMs, () => {
      world.onChange?.(news);
      node.send({ kind: "publish", topic, message });
    });
  }

  function call(afterMs: number, service: string): void {
    node.after(afterMs, () => {
      world.onChange?.(`An operator calls ~/${service}`);
      node.send({ kind: "callService", server: `/bt_bridge/${service}`, requestId: requestId++, request: {} });
    });
  }

  for (const [index, order] of ORDERS.entries()) {
    const news = `An order comes: from the ${order.from} to the ${order.to}`;
    publish((index + 1) * ORDER_EVERY_MS, news, "/orders", { data: JSON.stringify(order) });
  }
  node.listen((event) => {
    const status = event.kind === "message" && event.message.value;
    if (status === "carrying" && delivered === 0) {
      call(PAUSE.afterMs, "pause");
      call(PAUSE.afterMs + PAUSE.forMs, "resume");
    }
    if (status === "waiting") publish(CONFIRM_AFTER_MS, "A person confirms the hand-over", "/confirmation", {});
    if (status === "delivered" && ++delivered === ORDERS.length) call(0, "stop");
  });
  return () => {};
};
