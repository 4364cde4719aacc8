/** The largest tree file, in bytes. */
export const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** The most nodes in a tree once its subtrees are expanded. */
export const MAX_NODES = 100_000;

/** The most levels of nesting in a tree, subtrees included, and the longest chain of includes. */
export const MAX_DEPTH = 256;

/** The most attribute text in a tree once its subtrees are expanded: each copy of a script or a key is built anew. */
export const MAX_EXPANDED_BYTES = 4 * MAX_FILE_BYTES;

/** The most of that text which is scripts, since a compiled script is many times its size. */
export const MAX_SCRIPT_BYTES = 8 * 1024 * 1024;

/** The most text in the paths of all the nodes of an expanded tree. Events and recordings spell paths out. */
export const MAX_PATH_BYTES = 64 * 1024 * 1024;

export const TOO_MANY_NODES = `more than the limit of ${MAX_NODES.toLocaleString("en-US")} nodes`;
export const TOO_DEEP = `more than the limit of ${MAX_DEPTH} levels of nesting`;
