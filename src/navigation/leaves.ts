import type { LeafDefinition } from "../node-api.js";
import { NavigateDetour } from "./navigate-detour.js";
import { NavigateDirect } from "./navigate-direct.js";
import { WaitAndRetry } from "./wait-and-retry.js";

export const navigationLeaves: readonly LeafDefinition[] = [NavigateDirect, NavigateDetour, WaitAndRetry];
