/** The largest tree file, in bytes. */
export const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** The most nodes in a tree once its subtrees are expanded. */
export const MAX_NODES = 100_000;

/** The most levels of nesting in a tree, subtrees included, and the longest chain of includes. */
export const MAX_DEPTH = 256;

export const TOO_MANY_NODES = `more than the limit of ${MAX_NODES.toLocaleString("en-US")} nodes`;
export const TOO_DEEP = `more than the limit of ${MAX_DEPTH} levels of nesting`;
