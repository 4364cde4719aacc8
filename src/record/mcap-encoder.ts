import { crc32 } from "node:zlib";
import { McapChunkBuilder, McapRecordBuilder, type McapTypes, Opcode } from "@mcap/core";
import { z } from "zod";
import { CHANNELS, type Channel, HEADER_NAME, type Header, TOPIC_PREFIX } from "./format.js";
import { compress } from "./zstd.js";

const NAMES = Object.keys(CHANNELS) as Channel[];
const ZSTD_LEVEL = 1;
/** To compress more than this would hold up a tick. It takes a leaf that reads a large picture. */
const MAX_COMPRESSED_BYTES = 4 * 1024 * 1024;

/**
 * The bytes of one indexed MCAP file: `head`, any number of `chunk`, then `tail`. The library's own writer cannot be
 * told to end a chunk, and what it has not written is lost in a crash.
 */
export class McapEncoder {
  chunkCount = 0;
  /** Of the chunks so far, with their share of the index. */
  chunkBytes = 0;
  /** The size of the messages that `chunk` would give, before compression. */
  heldBytes = 0;
  /** How many bytes it has given out. */
  #size = 0;
  readonly #header: Header;
  readonly #out = new McapRecordBuilder();
  readonly #chunk = new McapChunkBuilder({ useMessageIndex: true });
  readonly #chunkIndexes = new McapRecordBuilder();
  readonly #counts = NAMES.map(() => 0);
  #headerPlace = { offset: 0n, length: 0n };
  #sequence = 0;
  #firstNs: bigint | undefined;
  #lastNs = 0n;

  constructor(header: Header) {
    this.#header = header;
    schemaRecords();
  }

  head(): Uint8Array {
    this.#out.writeMagic();
    this.#out.writeHeader({ profile: "", library: `bt-bridge ${this.#header.version}` });
    const metadata = new Map(Object.entries(this.#header).map(([key, value]) => [key, String(value)]));
    this.#headerPlace = { offset: this.#position, length: this.#out.writeMetadata({ name: HEADER_NAME, metadata }) };
    return this.#take();
  }

  /** `logTime` may never go back, because indexed readers sort by it. */
  add(channel: Channel, json: string, logTime: bigint, publishTime: bigint): void {
    const index = NAMES.indexOf(channel);
    if (this.#counts[index] === 0) {
      this.#chunk.addSchema(schemaRecords()[index] as McapTypes.Schema);
      this.#chunk.addChannel(CHANNEL_RECORDS[index] as McapTypes.Channel);
    }
    const data = Buffer.from(json);
    this.heldBytes += data.length;
    this.#chunk.addMessage({ channelId: index + 1, sequence: this.#sequence++, logTime, publishTime, data });
    this.#counts[index] = (this.#counts[index] ?? 0) + 1;
    this.#firstNs ??= logTime;
    this.#lastNs = logTime;
  }

  /** The messages added since the last call, of which there must be some. */
  chunk(): Uint8Array {
    const { buffer: plain, messageStartTime, messageEndTime } = this.#chunk;
    const compression = plain.length <= MAX_COMPRESSED_BYTES ? "zstd" : "";
    const records = compression ? compress(plain, ZSTD_LEVEL) : plain;
    const shared = { messageStartTime, messageEndTime, compression, uncompressedSize: BigInt(plain.length) };
    const chunkStartOffset = this.#position;
    const chunkLength = this.#out.writeChunk({ ...shared, uncompressedCrc: crc32(plain), records });
    const messageIndexOffsets = new Map<number, bigint>();
    for (const index of this.#chunk.indices) {
      messageIndexOffsets.set(index.channelId, this.#position);
      this.#out.writeMessageIndex(index);
    }
    const messageIndexLength = this.#position - chunkStartOffset - chunkLength;
    const places = { chunkStartOffset, chunkLength, messageIndexOffsets, messageIndexLength };
    const compressedSize = BigInt(records.length);
    const indexLength = this.#chunkIndexes.writeChunkIndex({ ...shared, ...places, compressedSize });
    this.chunkCount += 1;
    this.chunkBytes += this.#out.length + Number(indexLength);
    this.heldBytes = 0;
    this.#chunk.reset();
    return this.#take();
  }

  tail(): Uint8Array {
    const pieces: Uint8Array[] = [];
    const groups: { groupOpcode: Opcode; groupStart: bigint; groupLength: bigint }[] = [];
    const group = (groupOpcode: Opcode, write: () => void): void => {
      const groupStart = this.#position;
      write();
      if (this.#position > groupStart)
        groups.push({ groupOpcode, groupStart, groupLength: this.#position - groupStart });
    };
    // Zero means that there is no checksum. Each chunk has its own.
    this.#out.writeDataEnd({ dataSectionCrc: 0 });
    const summaryStart = this.#position;
    group(Opcode.SCHEMA, () => this.#writeSchemas());
    group(Opcode.CHANNEL, () => this.#writeChannels());
    group(Opcode.STATISTICS, () => this.#writeStatistics());
    group(Opcode.METADATA_INDEX, () => this.#out.writeMetadataIndex({ name: HEADER_NAME, ...this.#headerPlace }));
    group(Opcode.CHUNK_INDEX, () => pieces.push(this.#take(), this.#take(this.#chunkIndexes)));
    const summaryOffsetStart = this.#position;
    for (const place of groups) this.#out.writeSummaryOffset(place);
    this.#out.writeFooter({ summaryStart, summaryOffsetStart, summaryCrc: 0 });
    this.#out.writeMagic();
    return Buffer.concat([...pieces, this.#take()]);
  }

  get #position(): bigint {
    return BigInt(this.#size + this.#out.length);
  }

  #take(builder = this.#out): Uint8Array {
    const bytes = builder.buffer;
    builder.reset();
    this.#size += bytes.length;
    return bytes;
  }

  /** A file declares only the channels that it has messages on. */
  #used<Item>(byChannel: readonly Item[]): Item[] {
    return byChannel.filter((_, index) => this.#counts[index] !== 0);
  }

  #writeSchemas(): void {
    for (const schema of this.#used(schemaRecords())) this.#out.writeSchema(schema);
  }

  #writeChannels(): void {
    for (const channel of this.#used(CHANNEL_RECORDS)) this.#out.writeChannel(channel);
  }

  #writeStatistics(): void {
    this.#out.writeStatistics({
      messageCount: BigInt(this.#sequence),
      schemaCount: this.#used(NAMES).length,
      channelCount: this.#used(NAMES).length,
      attachmentCount: 0,
      metadataCount: 1,
      chunkCount: this.chunkCount,
      messageStartTime: this.#firstNs ?? 0n,
      messageEndTime: this.#lastNs,
      channelMessageCounts: new Map(
        this.#used(this.#counts.map((count, index) => [index + 1, BigInt(count)] as const)),
      ),
    });
  }
}

const CHANNEL_RECORDS: McapTypes.Channel[] = NAMES.map((name, index) => ({
  id: index + 1,
  schemaId: index + 1,
  topic: TOPIC_PREFIX + name,
  messageEncoding: "json",
  metadata: new Map(),
}));

let schemas: McapTypes.Schema[] | undefined;

/** Made once, before the first tick, as it takes longer than a tick should wait. */
function schemaRecords(): McapTypes.Schema[] {
  schemas ??= NAMES.map((name, index) => ({
    id: index + 1,
    name: `bt_bridge.${name}`,
    encoding: "jsonschema",
    data: Buffer.from(JSON.stringify(z.toJSONSchema(CHANNELS[name], { io: "input" }))),
  }));
  return schemas;
}
