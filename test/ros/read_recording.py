"""Reads a recording with Python's mcap, checks each message against its JSON schema, and prints counts by topic."""

import json
import sys
from collections import Counter

from jsonschema import Draft202012Validator
from mcap.exceptions import McapError
from mcap.reader import make_reader
from mcap.records import Channel, Message, Metadata, Schema
from mcap.stream_reader import StreamReader


def stream(file):
    """Works on a file that was never closed, too."""
    validators, channels, counts, header, steps = {}, {}, Counter(), {}, 0
    try:
        for record in StreamReader(file, validate_crcs=True).records:
            if isinstance(record, Metadata):
                header = record.metadata
            elif isinstance(record, Schema):
                validators[record.id] = Draft202012Validator(json.loads(record.data))
            elif isinstance(record, Channel):
                channels[record.id] = record
            elif isinstance(record, Message):
                channel = channels[record.channel_id]
                body = json.loads(record.data)
                validators[channel.schema_id].validate(body)
                steps += len(body.get("kinds", ""))
                counts[channel.topic] += 1
    except McapError:
        return header, counts, steps, False
    return header, counts, steps, True


with open(sys.argv[1], "rb") as file:
    header, streamed, steps, is_closed = stream(file)
    indexed = statistics = None
    if is_closed:
        file.seek(0)
        reader = make_reader(file, validate_crcs=True)
        indexed = Counter(channel.topic for _, channel, _ in reader.iter_messages())
        summary = reader.get_summary()
        counts = summary.statistics.channel_message_counts
        statistics = {summary.channels[key].topic: count for key, count in counts.items() if count}
found = {"streamed": streamed, "steps": steps, "indexed": indexed, "statistics": statistics}
print(json.dumps({"format": header["format"], **found}))
