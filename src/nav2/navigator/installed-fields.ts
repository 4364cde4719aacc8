import type { Message, MessageSchema } from "../../ros/message.js";

/** A message without the fields that the installed release of Nav2 does not have yet. */
export function installedFields(schema: MessageSchema | undefined, message: Message): Message {
  return schema ? Object.fromEntries(Object.entries(message).filter(([name]) => name in schema.fields)) : message;
}
