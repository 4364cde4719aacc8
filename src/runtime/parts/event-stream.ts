import type { RuntimeEvent } from "../events.js";
import { jsonPublisher } from "../json-topic.js";
import type { Core, Part } from "../part.js";

/** `~/events`: every status change, one batch a tick. */
export function eventStream({ link }: Core): Part {
  const publish = jsonPublisher(link, "~/events", false);
  const batches: (RuntimeEvent & { kind: "changes" })[] = [];
  return {
    observe(event) {
      if (event.kind === "changes") batches.push(event);
    },
    flush() {
      for (let batch = batches.shift(); batch; batch = batches.shift()) publish(batch, { events: batch.changes });
    },
  };
}
