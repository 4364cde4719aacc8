/**
 * A ROS message as plain data. Received 64-bit integers are `bigint` and numeric arrays are typed arrays.
 * A message to send may leave fields out, which take their defaults, and may use plain numbers and arrays.
 */
export type Message = Readonly<Record<string, unknown>>;

export type Primitive =
  | "bool"
  | "byte"
  | "char"
  | "int8"
  | "uint8"
  | "int16"
  | "uint16"
  | "int32"
  | "uint32"
  | "int64"
  | "uint64"
  | "float32"
  | "float64"
  | "string"
  | "wstring";

export interface FieldSchema {
  readonly type: Primitive | MessageSchema;
  /** Present for an array. `length` is a fixed size and `maxLength` a bound. */
  readonly array?: { readonly length?: number; readonly maxLength?: number };
  /** The bound of a string: in bytes, or for a `wstring` in characters. */
  readonly maxStringLength?: number;
  /** As the interface file declares it, without quotes. `defaultOf` gives the value. */
  readonly default?: string | readonly string[];
}

export interface MessageSchema {
  /** Such as `nav_msgs/msg/Path`, `std_srvs/srv/Trigger_Request` or `nav2_msgs/action/Wait_Goal`. */
  readonly name: string;
  readonly fields: Readonly<Record<string, FieldSchema>>;
  /** Present if it declares any. A schema is plain JSON, so a number that JSON cannot hold exactly stays text. */
  readonly constants?: Readonly<Record<string, number | string | boolean>>;
}
