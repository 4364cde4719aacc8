#!/bin/bash
# The image's process 1. Its end kills everything in the container, so it outlasts the guardian of a node that has died.
# Usage: entrypoint.sh SETUP COMMAND...
# shellcheck source=/dev/null
source "$1" || exit
shift

# Left alone, bash starts a background command with no input and deaf to SIGINT.
env --default-signal=INT,QUIT "$@" <&0 &
command=$!
for signal in INT TERM HUP; do
  # shellcheck disable=SC2064
  trap "kill -$signal $command 2>/dev/null" "$signal"
done
# A signal ends a wait early.
while kill -0 "$command" 2>/dev/null; do wait "$command"; done
wait "$command"
code=$?

# A guardian gives up after 10 s.
deadline=$((SECONDS + 12))
while ((SECONDS < deadline)) && grep -qsz '^bt-bridge-guardian$' /proc/[0-9]*/cmdline; do sleep 0.1; done
exit "$code"
