import { z } from "zod";
import { convertValue, input, referencedKey } from "../../engine/ports.js";
import type { FieldSchema, Message, MessageSchema } from "../../ros/message.js";
import type { Stamp } from "../../ros/time.js";
import { quoted } from "../../xml/diagnostic.js";
import type { RobotSettings } from "../host.js";
import type { Shape } from "../leaf.js";
import { reservedPort } from "../leaf-names.js";
import type { Declaration } from "./declaration.js";
import { type Field, type FieldPath, findField, parseFieldPath, readField, withField } from "./field-path.js";
import {
  fieldPort,
  POSE_STAMPED,
  type PoseReader,
  portLike,
  typeNameOf,
  untypedPort,
  withEnums,
} from "./field-value.js";
import { namePortSchema, portIn } from "./name-template.js";
import type { YamlFile } from "./yaml-file.js";
import type { YamlPath, YamlPlace } from "./yaml-schema.js";

/** The messages of a leaf's type. Each is undefined where the type is not known. */
export interface Parts {
  /** The goal, the request or the published message. */
  readonly sent: MessageSchema | undefined;
  /** The result, the response or the heard message. */
  readonly answer: MessageSchema | undefined;
  readonly feedback: MessageSchema | undefined;
}

interface Output {
  readonly port: string;
  readonly part: "answer" | "feedback";
  readonly path: FieldPath;
  /** The path as the user wrote it. */
  readonly text: string;
  readonly field: Field | undefined;
}

type Values = Readonly<Record<string, unknown>>;

interface Filling {
  readonly path: FieldPath;
  /** An input has these two, and a constant does not. */
  readonly port?: string;
  readonly field?: FieldSchema | undefined;
  readonly value: (inputs: Values) => unknown;
}

const pathText = z.string("write the path of a field, such as pose.position.x");

/** How one declared leaf's ports meet the fields of its messages. Making one reports the mistakes in that. */
export class Mapping {
  readonly inputs: Record<string, z.ZodType> = {};
  readonly outputs: Output[] = [];
  readonly #fillings: Filling[] = [];
  readonly #file: YamlFile;
  readonly #leaf: Declaration;
  readonly #parts: Parts;
  readonly #poses: PoseReader;

  constructor(file: YamlFile, leaf: Declaration, parts: Parts, poses: PoseReader) {
    this.#file = file;
    this.#leaf = leaf;
    this.#parts = parts;
    this.#poses = poses;
    const { constants = {}, inputs = {}, ports = {}, outputs = {} } = leaf;
    for (const [text, value] of Object.entries(constants)) this.#addConstant(text, value);
    for (const [port, text] of this.#named("inputs", inputs)) this.#addInput(port, text);
    this.#addNamePort();
    for (const [port, text] of this.#named("outputs", outputs)) this.#addOutput(port, text);
    for (const [port, value] of this.#named("ports", ports)) this.#addDefault(port, value);
    // A whole message goes in before any of its own fields, which then override it.
    this.#fillings.sort((a, b) => a.path.length - b.path.length);
  }

  /** The names that `succeed_if` reads as numbers: the constants beside each output's field, and the leaf's own. */
  get enums(): Field["enums"] {
    const tables = [...this.outputs.map(({ field }) => field?.enums), this.#leaf.enums].filter(Boolean);
    return tables.length === 0 ? undefined : Object.assign({}, ...tables);
  }

  get hasAnswerType(): boolean {
    return this.#parts.answer !== undefined;
  }

  get outputPorts(): Shape {
    const schemaOf = ({ field, text }: Output): z.ZodType => {
      const isReal = typeof field?.type === "string" && field.type.startsWith("float") && !field.array;
      const description = text === "." ? "The whole message" : `The field ${text}`;
      return (isReal ? z.number() : z.unknown()).meta({ description, typeName: field && typeNameOf(field) });
    };
    return Object.fromEntries(this.outputs.map((output) => [output.port, schemaOf(output)]));
  }

  readonly compose = (inputs: Values, now: Stamp, robot: RobotSettings): Message => {
    const { sent } = this.#parts;
    const whole = sent && { type: sent };
    let message: unknown = {};
    for (const { path, value } of this.#fillings) message = withField(message, whole, path, value(inputs));
    const header = sent?.fields.header?.type;
    const { sec, nanosec } = (readField(message, ["header", "stamp"]) ?? {}) as Partial<Stamp>;
    const hasHeader = typeof header === "object" && header.name === "std_msgs/msg/Header";
    if (hasHeader && !sec && !nanosec) message = withField(message, whole, ["header", "stamp"], now);
    return (whole ? withFrames(whole, message, robot.globalFrame) : message) as Message;
  };

  /** The outputs that one message gives. */
  extract(part: Output["part"], message: Message | undefined): Values {
    const values: Record<string, unknown> = {};
    for (const { port, part: own, path, field } of this.outputs) {
      if (own !== part) continue;
      const value = readField(message, path);
      values[port] = field?.type === "float32" && typeof value === "number" ? asWritten(value) : value;
    }
    return values;
  }

  #named(key: string, table: Values): [string, unknown][] {
    const { kind, name } = this.#leaf;
    const namePort = portIn(name) ?? (kind === "action" || kind === "service" ? "server_name" : "topic_name");
    const isTaken = (port: string): boolean => port === namePort && !(key === "ports" && port === portIn(name));
    return Object.entries(table).filter(([port]) => {
      const problem = isTaken(port) ? "this leaf has that port already" : reservedPort(port);
      const place = { path: [this.#leaf.id, key, port], isKey: true };
      if (problem)
        this.#file.error(place, "bad-port", `a port cannot be named ${quoted(port)}: ${problem}`, "rename it");
      return problem === undefined;
    });
  }

  #addNamePort(): void {
    const { id, name = "" } = this.#leaf;
    const port = portIn(name);
    if (port === undefined) return;
    const problem = reservedPort(port);
    if (problem === undefined) this.inputs[port] = namePortSchema(name);
    else
      this.#file.error(
        { path: [id, "name"] },
        "bad-port",
        `a port cannot be named ${quoted(port)}: ${problem}`,
        "rename it",
      );
  }

  #addConstant(text: string, given: unknown): void {
    const path = [this.#leaf.id, "constants", text];
    const target = this.#target({ path, isKey: true }, text);
    const field = target?.field;
    // Where the field is not known, YAML has told a number from a text already.
    const value = field
      ? this.#convert(
          { path },
          withEnums(fieldPort(field, this.#poses), this.#leaf.enums),
          this.#keepText(field, given, path),
        )
      : (this.#enumValue(given) ?? given);
    if (target) this.#fillings.push({ path: target.path, value: () => value });
  }

  #addInput(port: string, given: unknown): void {
    const path = [this.#leaf.id, "inputs", port];
    const text = this.#file.check(pathText, given, path);
    const target = text === undefined ? undefined : this.#target({ path }, text);
    const { ports = {} } = this.#leaf;
    const guess = Object.hasOwn(ports, port) ? portLike(this.#enumValue(ports[port]) ?? ports[port]) : untypedPort;
    const schema = withEnums(target?.field ? fieldPort(target.field, this.#poses) : guess, this.#leaf.enums);
    this.inputs[port] = schema.meta({
      ...schema.meta(),
      description: text === "." ? "The whole message" : `Sets the field ${text}`,
    });
    if (target) this.#fillings.push({ ...target, port, value: (inputs) => inputs[port] });
  }

  #addDefault(port: string, given: unknown): void {
    const path = [this.#leaf.id, "ports", port];
    const value = this.#keepText(this.#fillings.find((filling) => filling.port === port)?.field, given, path);
    const known = Object.hasOwn(this.inputs, port) ? this.inputs[port] : undefined;
    const schema =
      known ??
      withEnums(portLike(this.#enumValue(value) ?? value), this.enums).describe("Read by the leaf's condition");
    const isReference = typeof value === "string" && referencedKey(value, port, 4) !== undefined;
    if (!isReference) this.#convert({ path }, schema, value);
    const defaultText = typeof value === "object" ? `json:${JSON.stringify(value, bigintsAsText)}` : String(value);
    this.inputs[port] = schema.meta({ ...schema.meta(), defaultText: defaultText.replace(/^(-?)Infinity$/, "$1inf") });
  }

  #addOutput(port: string, given: unknown): void {
    const place = { path: [this.#leaf.id, "outputs", port] };
    const text = this.#file.check(pathText, given, place.path);
    const whole = text === undefined ? undefined : this.#parse(place, text);
    const { part, path } = (whole && this.#splitPart(place, whole)) ?? {};
    const field = part && path && this.#find(place, this.#parts[part], path);
    this.outputs.push({ port, part: part ?? "answer", path: path ?? [], text: text ?? "", field });
  }

  #enumValue(name: unknown): number | undefined {
    const { enums = {} } = this.#leaf;
    return typeof name === "string" && Object.hasOwn(enums, name) ? enums[name] : undefined;
  }

  #splitPart(place: YamlPlace, whole: FieldPath): Pick<Output, "part" | "path"> | undefined {
    const [first, ...path] = whole;
    if (this.#leaf.kind !== "action") {
      const isPrefix = this.#leaf.kind === "service" && first === "response" && !this.#parts.answer?.fields.response;
      return { part: "answer", path: isPrefix ? path : whole };
    }
    if (first === "result" || first === "feedback") return { part: first === "result" ? "answer" : first, path };
    const fix = "start the path with result. or feedback.";
    this.#file.error(place, "unknown-field", "an action's output comes from its result or its feedback", fix);
    return undefined;
  }

  #target(place: YamlPlace, text: string): { path: FieldPath; field: Field | undefined } | undefined {
    const path = this.#parse(place, text);
    if (path === undefined) return undefined;
    if (path.some((step) => typeof step === "number" && step < 0)) {
      this.#file.error(place, "unknown-field", "only an output can count from the end", "write an index from 0 up");
    } else if (this.#fillings.some((other) => other.path.join() === path.join())) {
      this.#file.error(place, "duplicate-field", `the field ${text} is set twice`, "keep one input or constant for it");
    }
    return { path, field: this.#find(place, this.#parts.sent, path) };
  }

  #parse(place: YamlPlace, text: string): FieldPath | undefined {
    const path = parseFieldPath(text);
    const fix = "write it as in poses[0].pose.position.x, or . for the whole message";
    if (!path) this.#file.error(place, "unknown-field", `${quoted(text)} is not the path of a field`, fix);
    return path;
  }

  #find(place: YamlPlace, schema: MessageSchema | undefined, path: FieldPath): Field | undefined {
    const found = schema && findField(schema, path);
    if (found === undefined || "type" in found) return found;
    this.#file.error(place, "unknown-field", found.message, found.fix);
    return undefined;
  }

  /** YAML reads `007` and `1.10` as numbers. A text field gets them as they were written. */
  #keepText(field: FieldSchema | undefined, value: unknown, path: YamlPath): unknown {
    if (field === undefined || value === null) return value;
    const { type } = field;
    if (Array.isArray(value)) return value.map((item, index) => this.#keepText({ type }, item, [...path, index]));
    if (typeof type === "string") return type.endsWith("string") ? (this.#file.textAt(path) ?? value) : value;
    if (typeof value !== "object") return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => {
        const inner = Object.hasOwn(type.fields, key) ? type.fields[key] : undefined;
        return [key, this.#keepText(inner, item, [...path, key])];
      }),
    );
  }

  #convert(place: YamlPlace, schema: z.ZodType, value: unknown): unknown {
    const port = input(schema);
    const converted = convertValue(port, value);
    if ("value" in converted) return converted.value;
    this.#file.error(place, "bad-value", converted.problem, `write a value of type ${port.typeName}`);
    return undefined;
  }
}

/** Puts each pose that has no frame in the global one. */
function withFrames({ type, array }: FieldSchema, value: unknown, frame: string): unknown {
  if (typeof type === "string" || value === undefined) return value;
  if (array) return (value as unknown[]).map((item) => withFrames({ type }, item, frame));
  const path = ["header", "frame_id"];
  if (type.name === POSE_STAMPED) return readField(value, path) ? value : withField(value, { type }, path, frame);
  const entries = Object.entries(value as Message);
  return Object.fromEntries(
    entries.map(([key, item]) => [key, withFrames(type.fields[key] as FieldSchema, item, frame)]),
  );
}

/** A float32 of 0.7 arrives as 0.69999998, which would fail `level >= 0.7`. */
function asWritten(value: number): number {
  const short = Number(value.toPrecision(7));
  return Math.fround(short) === value ? short : value;
}

function bigintsAsText(_: string, value: unknown): unknown {
  return typeof value === "bigint" ? String(value) : value;
}
