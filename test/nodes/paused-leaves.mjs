// Nodes for paused-leaves.test.ts, which each do more than one thing between their start and their end.
import { defineAsyncLeaf, defineDecorator, defineLeaf, z } from "bt-bridge";

/** Calls three times, and counts the calls that have been answered. */
export const Dose = defineLeaf({
  id: "Dose",
  memory: { done: 0 },
  create(leaf) {
    const pump = leaf.service("a/srv/A", "ask");
    return function* () {
      for (; leaf.memory.done < 3; leaf.memory.done++) yield* pump.ask({});
      return "SUCCESS";
    };
  },
});

/** Drives, ejects, and waits a second. */
export const Eject = defineLeaf({
  id: "Eject",
  memory: { step: 0 },
  create(leaf) {
    const [drive, eject] = [leaf.action("a/action/W", "work"), leaf.publisher("a/msg/S", "speech")];
    return function* () {
      if (leaf.memory.step === 0) yield* drive.run({});
      leaf.memory.step ||= 1;
      if (leaf.memory.step === 1) eject({});
      leaf.memory.step = 2;
      for (const endS = leaf.elapsedS + 1; !leaf.isDue(endS); ) yield;
      return "SUCCESS";
    };
  },
});

/** Changes the list in place. */
export const Pop = defineLeaf({
  id: "Pop",
  inputs: { list: z.any() },
  outputs: { list: z.any(), item: z.any() },
  create: (leaf) => () => {
    const { list } = leaf.read();
    leaf.write({ item: list.shift(), list });
    return "SUCCESS";
  },
});

export const WithBlade = defineDecorator({
  id: "WithBlade",
  memory: { isOn: false },
  setup(node) {
    const blade = node.service("a/srv/A", "ask");
    node.onPause(() => blade.call({ on: false }));
    node.onResume(() => Object.assign(node.memory, { isOn: false }));
    return blade;
  },
  tick(node, blade) {
    if (!node.memory.isOn) blade.call({ on: true });
    node.memory.isOn = true;
    return node.child.tick();
  },
});

export const IsFree = defineAsyncLeaf({ id: "IsFree", async run() {} });
