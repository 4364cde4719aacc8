import { RecentMap } from "../ros/recent-map.js";
import type { TreeFiles } from "../xml/tree-files.js";
import { LoadError } from "./load-error.js";

const REMEMBERED = 16;
/** A load can also fail for what is in no file, such as a package that is not installed yet. */
const RETRY_MS = 2000;

interface FailedLoad {
  readonly error: LoadError;
  /** Undefined for a file that could not be read. */
  readonly texts: ReadonlyMap<string, string | undefined>;
  readonly atMs: number;
}

/** Repeats a load's error while its files are unchanged, so that a client which keeps asking cannot hold up a halt. */
export class FailedLoads {
  readonly #files: TreeFiles;
  readonly #failures = new RecentMap<string, FailedLoad>(REMEMBERED);

  constructor(files: TreeFiles) {
    this.#files = files;
  }

  /** `key` says what is loaded. Throws the `LoadError` of `load`, or the one that it threw a moment ago. */
  attempt<Loaded>(key: string, nowMs: number, load: (files: TreeFiles) => Loaded): Loaded {
    const failed = this.#failures.get(key);
    if (failed && nowMs - failed.atMs < RETRY_MS && this.#areUnchanged(failed.texts)) throw failed.error;
    const texts = new Map<string, string | undefined>();
    const read = (path: string): string => {
      texts.set(path, undefined);
      const text = this.#files.read(path);
      texts.set(path, text);
      return text;
    };
    try {
      return load({
        read,
        packageShare: (name) => this.#files.packageShare(name),
        list: (folder) => this.#files.list?.(folder) ?? [],
      });
    } catch (error) {
      if (error instanceof LoadError) this.#failures.set(key, { error, texts, atMs: nowMs });
      throw error;
    }
  }

  #areUnchanged(texts: FailedLoad["texts"]): boolean {
    return [...texts].every(([path, text]) => {
      try {
        return this.#files.read(path) === text;
      } catch {
        return text === undefined;
      }
    });
  }
}
