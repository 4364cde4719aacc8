import { defineTopicLeaf, z } from "../../node-api.js";

const CHARGING = 1;

const battery = {
  message: { type: "sensor_msgs/msg/BatteryState" },
  topic: "/battery_status",
  namePort: "battery_topic",
  maxAgeS: Infinity,
};

export const batteryNodes = [
  defineTopicLeaf({
    ...battery,
    id: "IsBatteryLow",
    description: "Succeeds if the last message, however old, says that the battery is low. Silence counts as not low.",
    warning: "as in Nav2, a silent topic counts as a full battery. IsBatteryAbove fails on silence",
    inputs: {
      min_battery: z.number().describe("The percentage field, from 0 to 1, or the volts, at which it is low"),
      is_voltage: z.boolean().default(false).describe("Go by the voltage"),
    },
    succeedIf({ percentage, voltage }, { min_battery, is_voltage }) {
      const level = Number(is_voltage ? voltage : percentage);
      return level <= min_battery || `${level.toFixed(2)} is not at or below ${min_battery}`;
    },
  }),
  defineTopicLeaf({
    ...battery,
    id: "IsBatteryCharging",
    description: "Succeeds if the last message, however old, says that the battery is charging.",
    succeedIf: ({ power_supply_status }) => power_supply_status === CHARGING || "the battery is not charging",
  }),
];
