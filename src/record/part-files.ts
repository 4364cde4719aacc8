import { type FileHandle, mkdir, open, rm, stat } from "node:fs/promises";
import { basename, dirname, extname, join, resolve } from "node:path";
import { byAge, expandPlace, partsIn } from "./find-recordings.js";
import type { Header } from "./format.js";

/** Where the parts of one recording go. Calls may not overlap, and each may throw the file system's error. */
export interface PartStore {
  /** Ends the current part and begins another. */
  begin(part: number): Promise<void>;
  append(bytes: Uint8Array): Promise<void>;
  close(): Promise<void>;
}

interface Kept {
  readonly file: string;
  bytes: number;
}

/** Parts on disk. It never overwrites a file, and stays under the cap by deleting this node's oldest parts. */
export class PartFiles implements PartStore {
  /** The file of the first part. */
  readonly file: string;
  /** Set if that is not the file that was asked for, which exists. */
  readonly insteadOf: string | undefined;
  readonly #maxBytes: number;
  readonly #older: Kept[];
  #current: Kept;
  #handle: FileHandle;

  /**
   * Creates the first part. `place` is a folder if it is one already, ends in a slash or has no extension.
   * Only there do the recordings of earlier processes count: a file that a user named is that user's to delete.
   */
  static async create(place: string, header: Header, maxBytes: number): Promise<PartFiles> {
    const path = expandPlace(place);
    const isFolder =
      path.endsWith("/") || extname(path) === "" || (await stat(path).catch(() => undefined))?.isDirectory();
    const wanted = isFolder ? join(path, automaticName(header)) : path;
    await makeFolder(dirname(resolve(wanted)));
    const older = isFolder ? await ownParts(path, header.node) : [];
    return new PartFiles(wanted, await createNew(wanted), older, maxBytes);
  }

  private constructor(wanted: string, [file, handle]: [string, FileHandle], older: Kept[], maxBytes: number) {
    this.file = file;
    this.insteadOf = file === wanted ? undefined : wanted;
    this.#handle = handle;
    this.#current = { file, bytes: 0 };
    this.#older = older;
    this.#maxBytes = maxBytes;
  }

  async begin(part: number): Promise<void> {
    await this.#handle.close();
    const [file, handle] = await createNew(partName(this.file, part));
    this.#older.push(this.#current);
    this.#current = { file, bytes: 0 };
    this.#handle = handle;
  }

  async append(bytes: Uint8Array): Promise<void> {
    this.#current.bytes += bytes.length;
    let total = this.#older.reduce((sum, part) => sum + part.bytes, this.#current.bytes);
    for (let oldest = this.#older[0]; oldest && total > this.#maxBytes; oldest = this.#older[0]) {
      await rm(oldest.file, { force: true });
      total -= oldest.bytes;
      this.#older.shift();
    }
    await this.#handle.appendFile(bytes);
  }

  /** A part that nothing was written to is removed, so that a node which fails to load leaves no litter. */
  async close(): Promise<void> {
    await this.#handle.close();
    if (this.#current.bytes === 0) await rm(this.#current.file, { force: true });
  }
}

/** Node's own recursive `mkdir` never returns where a folder exists but can hold no other, as in /proc. */
async function makeFolder(folder: string): Promise<void> {
  if (await stat(folder).catch(() => undefined)) return;
  await makeFolder(dirname(folder));
  await mkdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EEXIST") throw error;
  });
}

function automaticName({ node, started, process, part }: Header): string {
  const time = `${started.slice(0, 19).replaceAll(":", "-")}Z`;
  return partName(`${node.slice(1).replaceAll("/", "-")}_${time}_${process.slice(0, 8)}.mcap`, part);
}

function partName(first: string, part: number): string {
  return part === 1 ? first : `${withoutExtension(first)}.part${String(part).padStart(4, "0")}.mcap`;
}

function withoutExtension(file: string): string {
  return file.slice(0, file.length - extname(file).length);
}

/** Oldest first. A recording that someone has renamed, in order to keep it, is no longer the node's own. */
async function ownParts(folder: string, node: string): Promise<Kept[]> {
  const parts = await partsIn(folder);
  const own = parts.filter(({ file, header }) => header.node === node && basename(file) === automaticName(header));
  return Promise.all(own.sort(byAge).map(async ({ file }) => ({ file, bytes: (await stat(file)).size })));
}

/** Numbers the name if it is taken. To refuse would keep a respawned node from cancelling its leftover goals. */
async function createNew(wanted: string): Promise<[string, FileHandle]> {
  for (let count = 1; ; count++) {
    const file = count === 1 ? wanted : `${withoutExtension(wanted)}-${count}${extname(wanted)}`;
    try {
      return [file, await open(file, "ax")];
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}
