/** The longest stretch of lines that is seen to repeat. */
const LONGEST_REPEAT = 16;
const KEPT = 60;
/** These are never left out. The last must hold two of the longest stretches. */
const FIRST_KEPT = 5;
const LAST_KEPT = 2 * LONGEST_REPEAT;

export interface Line {
  /** Lines with the same key tell of the same thing, though their values may differ. */
  readonly key: string;
  readonly text: string;
  /** Further lines of text, such as a server's words. */
  readonly details: readonly string[];
  /** Since the run began. */
  readonly atS: number;
  readonly dateMs: number;
  /** It is left out of a long account only when every other line has been. */
  readonly isTrouble: boolean;
}

/** A line, or a stretch of entries, which happened `count` times on end. Both are those of the last time. */
export interface Entry {
  readonly key: string;
  readonly firstS: number;
  readonly firstDateMs: number;
  count: number;
  last: Line | Entry[];
  isTrouble: boolean;
  /** How many entries were left out before this one. */
  omitted: number;
}

/** A timed account of a run that stays short however long the run is. It keeps the order of things. */
export class Account {
  readonly entries: Entry[] = [];

  add(line: Line): void {
    const { key, atS: firstS, dateMs: firstDateMs, isTrouble } = line;
    this.entries.push({ key, firstS, firstDateMs, count: 1, last: line, isTrouble, omitted: 0 });
    while (this.#fold());
    if (this.entries.length > KEPT) this.#omitOne();
  }

  /** Folds the newest entries into those before them, if they say the same. */
  #fold(): boolean {
    const { entries } = this;
    for (let length = 1; length <= LONGEST_REPEAT && length < entries.length; length++) {
      const newest = entries.slice(-length);
      const [first] = newest as [Entry];
      const before = entries.at(-length - 1) as Entry;
      const stretch = Array.isArray(before.last) ? before.last : [];
      if (length === 1 && (before.key === first.key || stretch.at(-1)?.key === first.key)) {
        const same = before.key === first.key ? before : (stretch.at(-1) as Entry);
        Object.assign(same, { count: same.count + first.count, last: first.last });
        entries.pop();
        return true;
      }
      if (haveSameKeys(stretch, newest)) {
        Object.assign(before, { count: before.count + 1, last: entries.splice(-length) });
        return true;
      }
      const earlier = entries.slice(-2 * length, -length);
      if (!haveSameKeys(earlier, newest)) continue;
      const isTrouble = newest.some((entry) => entry.isTrouble);
      const key = `(${newest.map((entry) => entry.key).join("\n")})`;
      entries.splice(-2 * length, 2 * length, { ...(earlier[0] as Entry), key, count: 2, last: newest, isTrouble });
      return true;
    }
    return false;
  }

  #omitOne(): void {
    const { entries } = this;
    const routine = entries.slice(FIRST_KEPT, -LAST_KEPT).findIndex(({ isTrouble }) => !isTrouble);
    const index = FIRST_KEPT + Math.max(0, routine);
    const [gone] = entries.splice(index, 1) as [Entry];
    (entries[index] as Entry).omitted += gone.omitted + 1;
  }
}

/** The line that an entry ends with. */
export function lastLine({ last }: Entry): Line {
  return Array.isArray(last) ? lastLine(last.at(-1) as Entry) : last;
}

function haveSameKeys(these: readonly Entry[], those: readonly Entry[]): boolean {
  return these.length === those.length && these.every(({ key }, index) => key === those[index]?.key);
}
