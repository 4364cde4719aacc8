/**
 * Runs seeded random trees here and in BehaviorTree.CPP, and prints each case that differs as a line for
 * `bt-bridge test`. Usage: npx tsx test/bench/engine-differential.ts [SEED] [COUNT]
 */
import { parseCases } from "../../src/testing/cases.js";
import { runCase } from "../../src/testing/run-case.js";
import { askPeer } from "./engine-peers.js";
import { randomCases } from "./engine-random-trees.js";

const [seed = 1, count = 2000] = process.argv.slice(2).map(Number);
const cases = randomCases(seed, count);
const recordings = askPeer<unknown[]>("engine_record.py", cases);
const lines = cases.map((each, index) => JSON.stringify({ ...each, expect: recordings[index] }));
const results = parseCases(lines.join("\n"), "random").map(runCase);
const differing = lines.filter((_, index) => !results[index]?.ok);
const steps = results.reduce((sum, { actual }) => sum + (actual === "load_error" ? 0 : actual.length), 0);

for (const line of differing) console.log(line);
console.error(`${count - differing.length} of ${count} trees match, over ${steps} steps`);
process.exitCode = differing.length > 0 ? 1 : 0;
