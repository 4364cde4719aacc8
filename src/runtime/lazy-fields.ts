/**
 * Messages that notice which of their bulky fields are read, so that a recording can leave out the others. A field is
 * bulky if it is or holds a long array, such as an image's `data`, or the `pose` of odometry with its covariance.
 * Feedback and the echoes of our own messages are seldom read at all, so there every field counts as bulky.
 */
import { isList } from "../engine/fields.js";
import type { Message } from "../ros/message.js";
import type { RosEvent } from "../ros/transport.js";

const LONG_ARRAY = 32;
const VIEWS = Symbol("views");

/** Stands for a field that nothing had read when its message was recorded. `id` is that of its owner. */
export class Unread {
  constructor(readonly id: number) {}
}

export interface FieldWatcher {
  nextId(): number;
  /** Called for the first read of each field. */
  onRead(id: number, key: string, value: unknown): void;
}

interface Views {
  readonly whole: Message;
  readonly used: Message;
}

/** For a look that decides nothing: the same fields, which can be looked at without counting as read. */
export function unwatched(value: object): Message {
  return (value as { [VIEWS]?: Views })[VIEWS]?.whole ?? (value as Message);
}

/** For a recording: the same fields, with an `Unread` for each that has not been read. */
export function usedFields(value: object): object {
  return (value as { [VIEWS]?: Views })[VIEWS]?.used ?? value;
}

/** The same event, with a message that tells the watcher what is read. */
export function watchEvent(event: RosEvent, watcher: FieldWatcher, isEcho: boolean): RosEvent {
  if (event.kind === "message") {
    return { ...event, message: watchFields(event.message, watcher, isEcho ? always : holdsLongArray) };
  }
  return event.kind === "feedback" ? { ...event, feedback: watchFields(event.feedback, watcher, always) } : event;
}

function watchFields(message: Message, watcher: FieldWatcher, isBulky: (value: unknown) => boolean): Message {
  if (!isBulky(message)) return message;
  const [watched, used]: [Record<string, unknown>, Record<string, unknown>] = [{}, {}];
  const unread = new Unread(watcher.nextId());
  for (const key in message) {
    const value = message[key];
    if (!isBulky(value)) {
      watched[key] = used[key] = value;
      continue;
    }
    used[key] = unread;
    defineLazy(watched, key, () => {
      used[key] = isList(value) ? value : watchFields(value as Message, watcher, holdsLongArray);
      watcher.onRead(unread.id, key, used[key]);
      return used[key];
    });
  }
  return Object.defineProperty(watched, VIEWS, { value: { whole: message, used } });
}

/** Makes each `Unread` in a recorded value a field that asks `find` when it is read. It changes the value in place. */
export function reviveFields<Value>(value: Value, find: (id: number, key: string) => unknown): Value {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  let whole: Record<string, unknown> | undefined;
  for (const [key, field] of Object.entries(value)) {
    if (!(field instanceof Unread)) {
      reviveFields(field, find);
      continue;
    }
    whole ??= { ...(value as object) };
    const shown = whole;
    shown[key] = undefined;
    defineLazy(value, key, () => {
      shown[key] = reviveFields(find(field.id, key), find);
      return shown[key];
    });
  }
  return whole ? Object.defineProperty(value, VIEWS, { value: { whole, used: whole } }) : value;
}

function defineLazy(owner: object, key: string, load: () => unknown): void {
  let value: unknown;
  const set = (given: unknown): void => {
    value = given;
  };
  Object.defineProperty(owner, key, { enumerable: true, configurable: true, get: () => (value ??= load()), set });
}

function holdsLongArray(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (isList(value)) return value.length >= LONG_ARRAY;
  for (const key in value) if (holdsLongArray((value as Message)[key])) return true;
  return false;
}

function always(): boolean {
  return true;
}
