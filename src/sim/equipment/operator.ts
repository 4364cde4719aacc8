import { serveScripted } from "../../adapters/memory/scripted-service.js";
import type { Equipment } from "../simulation.js";

const ANSWER_AFTER_MS = 3000;

/** Serves `request_assistance`: an operator who takes a look, and says that the robot may go on. */
export const operator: Equipment = ({ graph, world }) => {
  serveScripted(graph, {
    name: "/request_assistance",
    type: "std_srvs/srv/Trigger",
    delayMs: ANSWER_AFTER_MS,
    respond() {
      world.onChange?.("An operator is called, and comes to look");
      return { success: true, message: "The way is clear now." };
    },
  });
  return () => {};
};
