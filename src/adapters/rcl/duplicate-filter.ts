import { RecentMap } from "../../ros/recent-map.js";
import type { MessageInfo } from "./rclnodejs.js";

/** A place in one publisher's messages. `stepsBack` counts the times that its clock has been seen to step back. */
interface Position {
  readonly stepsBack: number;
  readonly value: bigint;
}

/**
 * Lets each message through once, though several readers of its topic hear it. Where the middleware gives no sequence
 * numbers, as Cyclone DDS, the publisher's stamps stand in. Each reader gets a publisher's messages in order, so a stamp
 * that is earlier than that reader's last shows a step of the clock, and no repeat.
 */
export class DuplicateFilter<Reader> {
  readonly #publishers = new RecentMap<string, { furthest: Position; readonly readers: Map<Reader, Position> }>();

  isNew(reader: Reader, { publisher_gid, publication_sequence_number, source_timestamp }: MessageInfo): boolean {
    const id = publisher_gid.toString("hex");
    const value = publication_sequence_number > 0n ? publication_sequence_number : source_timestamp;
    const publisher = this.#publishers.get(id) ?? { furthest: { stepsBack: 0, value: -1n }, readers: new Map() };
    const { furthest, readers } = publisher;
    const last: Position = readers.get(reader) ?? { stepsBack: furthest.stepsBack, value };
    const position = { stepsBack: last.stepsBack + (value < last.value ? 1 : 0), value };
    // A coarse clock can give two messages one stamp.
    const isNew = last === furthest || (position.stepsBack - furthest.stepsBack || value - furthest.value) > 0;
    readers.set(reader, position);
    if (isNew) publisher.furthest = position;
    this.#publishers.set(id, publisher);
    return isNew;
  }
}
