const LONGEST_NAME = 100;
const MOST_CANDIDATES = 400;

/** `did you mean "X"?` for the candidate nearest to a misspelt name, or undefined if none is near. */
export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  const nearest = nearestName(name, candidates);
  return nearest === undefined ? undefined : `did you mean "${nearest}"?`;
}

/** The candidate that differs from `name` only by case, underscores and a few slips of the keyboard. */
export function nearestName(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const wanted = simplified(name);
  let allowed = Math.min(3, Math.floor((wanted.length + 1) / 4));
  let nearest: string | undefined;
  let seen = 0;
  for (const candidate of candidates) {
    if (++seen > MOST_CANDIDATES || allowed < 0) break;
    if (candidate === name || candidate.length > LONGEST_NAME) continue;
    const distance = editDistance(wanted, simplified(candidate), allowed);
    if (distance > allowed) continue;
    nearest = candidate;
    allowed = distance - 1;
  }
  return nearest;
}

function simplified(name: string): string {
  return name.toLowerCase().replace(/[_ -]/g, "");
}

/** The fewest insertions, deletions, changes and swaps of neighbours from `a` to `b`; Infinity past `allowed`. */
function editDistance(a: string, b: string, allowed: number): number {
  if (Math.abs(a.length - b.length) > allowed) return Infinity;
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  if (start === a.length || start === b.length) return Math.abs(a.length - b.length);
  if (allowed === 0) return Infinity;
  const after = (skipA: number, skipB: number): number =>
    1 + editDistance(a.slice(start + skipA), b.slice(start + skipB), allowed - 1);
  const swapped = a[start] === b[start + 1] && a[start + 1] === b[start];
  return Math.min(after(1, 1), after(1, 0), after(0, 1), swapped ? after(2, 2) : Infinity);
}
