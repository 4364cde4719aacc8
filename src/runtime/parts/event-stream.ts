import { areSameChanges, type RuntimeEvent, type StatusChange } from "../events.js";
import { jsonPublisher } from "../json-topic.js";
import type { Core, Part } from "../part.js";

/** `~/events`: every status change, one batch a tick, while anyone listens. */
export function eventStream({ link }: Core): Part {
  let last = { events: [] as readonly StatusChange[], text: "" };
  // A reactive tree makes the same changes tick after tick, and writing them out costs more than the tick.
  const publish = jsonPublisher(link, "~/events", false, ({ events }: { events: readonly StatusChange[] }) => {
    if (last.text === "" || !areSameChanges(events, last.events)) last = { events, text: JSON.stringify({ events }) };
    return last.text;
  });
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
