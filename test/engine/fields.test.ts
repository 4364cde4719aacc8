import { describe, expect, it } from "vitest";
import { inspectSpec } from "../../src/check/load-spec.js";
import { splitFieldKey } from "../../src/engine/fields.js";
import { loadTree } from "../../src/index.js";
import { trace } from "./scripted-tree.js";

const VALUES = {
  order: { to: "shelf", count: 2, urgent: true, id: 7n, note: null },
  places: { shelf: { x: 3, y: 4 }, "bay 2": { x: 1, y: 0 } },
  stops: ["a", "b", "c"],
  ranges: new Float32Array([2, 0.5, 1]),
  text: '{"to": "shelf", "items": [5, 6]}',
  scan: new Float32Array([Number.NaN, 3, Number.NaN, 0.25]),
  list: "[3, 1, 2]",
  i: 1,
  min: 9,
  "order.count": 5,
  "places.c": "1;1",
};
const document = (xml: string, others = "") =>
  `<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">${xml}</BehaviorTree>${others}</root>`;

function evaluate(expression: string) {
  const tree = loadTree(document(`<Script code="out := ${expression}"/>`), { blackboard: VALUES });
  tree.tick();
  return tree.blackboard.get("out");
}

describe("a script", () => {
  it.each([
    ["order.to", "shelf"],
    ["order.urgent", 1],
    ["order.id + 1", 8],
    ["order.count", 5],
    ["@order.to .. '!'", "shelf!"],
    ["stops[0]..stops[-1]", "ac"],
    ["stops[i]", "b"],
    ["stops[i + 1]", "c"],
    ["stops[len(stops) - 1]", "c"],
    ["places[order.to].x", 3],
    ["places[ order.to ]", { x: 3, y: 4 }],
    ["places['bay 2'].x", 1],
    ["places['bay ' .. 2].x", 1],
    ["places[text.to].y", 4],
    ["places[stops[2]]", "1;1"],
    ["text.items[1]", 6],
    ["-places.shelf.x", -3],
    ["ranges[1]", 0.5],
    ["abs(-2)", 2],
    ["min(min, 3, 4)", 3],
    ["min", 9],
    ["min(ranges)", 0.5],
    ["min(scan)", 0.25],
    ["max(scan)", 3],
    ["min(scan[0], scan[2])", Number.NaN],
    ["min(list)", 1],
    ["max(1, '2.5')", 2.5],
    ["'' .. round(2.5) .. round(-2.5) .. round(-0.2)", "3-30"],
    ["floor(-0.5)", -1],
    ["sqrt(9)", 3],
    ["hypot(places.shelf.x, places.shelf.y)", 5],
    ["len(stops) + len('né') + len(places) + len(text.items)", 9],
  ])("reads %s", (expression, value) => {
    expect(evaluate(expression)).toEqual(value);
  });

  it.each([
    ["order.too", 'order has no field "too": it has to, count, urgent, id'],
    ["order.too.x", 'order has no field "too"'],
    ["order.note", 'the field "note" of order is null'],
    ["order.constructor", 'order has no field "constructor"'],
    ["stops.length", 'stops has no field "length": it is a list of 3'],
    ["stops[3]", "stops has no item 3: it is a list of 3, counted from 0"],
    ["stops[i + 0.5]", "stops has no item 1.5"],
    ["places[stops[0]]", 'places has no field "a": it has shelf, bay 2'],
    ["places[name]", '"name" has no value'],
    ["i.x", 'i is 1, which has no field "x"'],
    ["job.to", 'reads "job.to", which has no value'],
    ["sqrt(-1)", "sqrt needs a number from 0 up"],
    ["len(i)", "len needs a list"],
    ["abs(1, 2)", "abs takes 1 value, not 2"],
    ["pow(1, 2)", "the functions are abs, min"],
    ["order.to := 1", "a field or an item can only be read"],
    [`a${".b".repeat(300)}`, "256 levels"],
  ])("says what is wrong with %.20s", (expression, message) => {
    expect(() => evaluate(expression)).toThrow(message);
  });
});

it("joins a subtree's literal as it was written", () => {
  const subtree = `<BehaviorTree ID="S"><Script code="@out := 'room ' .. n"/></BehaviorTree>`;
  expect(trace(`<SubTree ID="S" n="007"/>${subtree}`, "t ?out")).toBe('>S out="room 007"');
});

describe("a port", () => {
  it("follows the field as its key is written again", () => {
    expect(trace('<Show x="{o.to[i]}"/>', 'o={"to":[1,2]} i=0 t i=1 t o={"to":[3,4]} t')).toBe("x=1 >S x=2 >S x=4 >S");
  });

  it("takes a key with the whole name first, and writes to it", () => {
    expect(trace('<Sequence><Put x="{o.to}"/><Show x="{o.to}"/></Sequence>', 'o={"to":1} t ?o')).toBe(
      'x=7 >S o={"to":1}',
    );
  });

  it.each([
    ['v="{o.to}"', "v"],
    ['v="{o}"', "v.to"],
    ['_autoremap="true"', "o.to"],
    ['_autoremap="true" other="{o}"', "other.to"],
    ["", "@o.to"],
  ])("reads a field through a subtree called with %s", (wiring, key) => {
    const xml = `<SubTree ID="S" ${wiring}/><BehaviorTree ID="S"><Show x="{${key}}"/></BehaviorTree>`;
    expect(trace(xml, 'o={"to":1} other={"to":9} t o={"to":2} t')).toBe("x=1 >S x=2 >S");
  });

  it("names what is there when a field is missing", () => {
    const tree = loadTree(document('<Sleep msec="{order.wait}"/>'), { blackboard: VALUES });
    expect(() => tree.tick()).toThrow('port "msec" reads {order.wait}: order has no field "wait": it has to, count');
  });

  it.each(["a", "a.", ".a", "a-b.c", "a.0", "a[]", "a[1.5]", "a[b c]", "[0]", "a]"])(
    "takes %s for a plain key",
    (key) => {
      expect(splitFieldKey(key)).toBeUndefined();
    },
  );
});

describe("check", () => {
  const warnings = (xml: string, others?: string) =>
    inspectSpec(document(xml, others), { knownKeys: ["order", "a.b"] }).diagnostics.map(({ message }) => message);

  it("knows that a field comes with its key", () => {
    const subtree = '<BehaviorTree ID="S"><Sleep msec="{job.wait}"/></BehaviorTree>';
    expect(
      warnings('<Sequence><Sleep msec="{a.b.c}"/><SubTree ID="S" job="{order.next}"/></Sequence>', subtree),
    ).toEqual([]);
  });

  it.each([
    ['<Sleep msec="{ordr.wait}"/>', 'the key "ordr" is read'],
    ['<Sleep msec="{order.waits[n]}"/>', 'the key "n" is read'],
    ['<Script code="x := len(order.stops[n + 1])"/>', 'the key "n" is read'],
    ['<Script code="x := order.n; x := ceil(x)"/>', '"ceil" is not a function'],
  ])("warns of %s", (xml, message) => {
    expect(warnings(xml).join("\n")).toContain(message);
  });
});

it("a script copies, compares and joins 64-bit integers with every digit, and calculates with them as numbers", () => {
  const order = '{"id": 1766744000123456789, "last": 1766744000123456788}';
  const code =
    "id := order.id; seen := order.id; differs := id != order.last; text := '' .. id; half := 0.0; half := id; half /= 2e18";
  const tree = loadTree(document(`<Script code="${code}"/>`), { blackboard: { order, seen: 0 } });
  tree.tick();
  const id = 1766744000123456789n;
  const values = ["id", "seen", "differs", "text", "half"].map((key) => tree.blackboard.get(key));
  expect(values).toEqual([id, id, 1, String(id), Number(id) / 2e18]);
});
