import { open, readdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { McapStreamReader } from "@mcap/core";
import { FORMAT_VERSION, HEADER_NAME, type Header, headerSchema } from "./format.js";
import { RecordingError } from "./recording-error.js";

const HEAD_BYTES = 4096;

/** One file of a recording. */
export interface RecordingPart {
  readonly file: string;
  readonly header: Header;
}

/** What one process recorded: those of its parts that were found, in order. */
export type Recording = readonly [RecordingPart, ...RecordingPart[]];

/** Expands `ros_log`, and a `~` that no shell has seen because it stood in a parameter file. */
export function expandPlace(place: string): string {
  const { ROS_LOG_DIR, ROS_HOME } = process.env;
  const path = place === "ros_log" ? join(ROS_LOG_DIR || join(ROS_HOME || "~/.ros", "log"), "bt_bridge/") : place;
  return path.replace(/^~(?=\/|$)/, () => homedir());
}

/** The recordings in these files and folders, oldest first. A file stands for all the parts that lie beside it. */
export async function findRecordings(places: readonly string[]): Promise<Recording[]> {
  const parts: RecordingPart[] = [];
  const besideFiles = new Set<string>();
  for (const path of places.map(expandPlace)) {
    const isFolder = await stat(path).then((found) => found.isDirectory(), cannotRead(path));
    if (isFolder) {
      const found = await partsIn(path, refuseNewer);
      if (found.length === 0) {
        throw new RecordingError(
          `the folder ${path} holds no recording of bt_bridge. Name the one that has the .mcap files directly in it`,
        );
      }
      parts.push(...found);
    } else {
      const fields = await readHeader(path).catch(cannotRead(path));
      refuseNewer(path, fields);
      const header = headerSchema.safeParse(fields).data;
      if (!header) {
        throw new RecordingError(
          `${path} is not a recording of bt_bridge, or its start is lost. Make one with the parameter "record", or with "demo --record FILE"`,
        );
      }
      parts.push({ file: path, header });
      besideFiles.add(dirname(resolve(path)));
    }
  }

  const byProcess = new Map(parts.map(({ header }) => [header.process, new Map<number, RecordingPart>()]));
  // A named file is readable even where its folder cannot be listed.
  for (const folder of besideFiles) parts.push(...(await partsIn(folder).catch(() => [])));
  for (const part of parts) {
    const known = byProcess.get(part.header.process);
    if (!known?.has(part.header.part)) known?.set(part.header.part, part);
  }
  const recordings = [...byProcess.values()].map(
    (found) => [...found.values()].sort(byAge) as [RecordingPart, ...RecordingPart[]],
  );
  return recordings.sort((a, b) => byAge(a[0], b[0]));
}

export function byAge({ header: a }: RecordingPart, { header: b }: RecordingPart): number {
  return Date.parse(a.started) - Date.parse(b.started) || a.part - b.part;
}

/** The parts in a folder that this release can read. `inspect` sees each header first, and may throw. */
export async function partsIn(folder: string, inspect?: typeof refuseNewer): Promise<RecordingPart[]> {
  const parts: RecordingPart[] = [];
  for (const name of (await readdir(folder).catch(cannotRead(folder))).sort()) {
    if (!name.endsWith(".mcap")) continue;
    const file = join(folder, name);
    const fields = await readHeader(file).catch(() => ({}));
    inspect?.(file, fields);
    const header = headerSchema.safeParse(fields).data;
    if (header && header.format <= FORMAT_VERSION) parts.push({ file, header });
  }
  return parts;
}

function refuseNewer(file: string, { format, version }: Readonly<Record<string, string>>): void {
  if (!(Number(format) > FORMAT_VERSION)) return;
  throw new RecordingError(
    `${file} has format ${format}, and this release reads up to format ${FORMAT_VERSION}. Use bt-bridge ${version} or later`,
  );
}

/** The fields of the header, unchecked. A file of another kind has none. */
async function readHeader(file: string): Promise<Record<string, string>> {
  const handle = await open(file);
  const { buffer, bytesRead } = await handle.read({ buffer: Buffer.alloc(HEAD_BYTES) }).finally(() => handle.close());
  const reader = new McapStreamReader();
  reader.append(buffer.subarray(0, bytesRead));
  try {
    reader.nextRecord();
    const second = reader.nextRecord();
    return second?.type === "Metadata" && second.name === HEADER_NAME ? Object.fromEntries(second.metadata) : {};
  } catch {
    return {};
  }
}

export function cannotRead(path: string): (cause: unknown) => never {
  return (cause) => {
    throw new RecordingError(`cannot read ${path}`, { cause });
  };
}
