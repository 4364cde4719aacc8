/** Makes a transport leave out each timer that its pace does not ask for, as on real ROS. It counts the rest. */
export function followPace(graph, transport) {
  const counts = { tick: 0, watchdog: 0 };
  let dueMs = { tick: 0, watchdog: 0 };
  const [start, pace] = [transport.start.bind(transport), transport.pace.bind(transport)];
  transport.pace = (asked) => {
    pace(asked);
    dueMs = { tick: graph.nowMs + (asked.tickInMs ?? 0), watchdog: graph.nowMs + (asked.watchdogInMs ?? 0) };
  };
  transport.start = (periodMs, deliver) =>
    start(periodMs, (event) => {
      if (graph.nowMs < dueMs[event.kind] - 1e-3) return;
      counts[event.kind] += 1;
      deliver(event);
    });
  return counts;
}
