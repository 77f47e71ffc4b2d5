# SPDX-License-Identifier: GPL-2.0
# Rewrites the hits of --trace --json as the lines of tracefs, which judge.c reads.
# A value that perf says it lacks is left out. A fault is none of those, so it counts as wrong.
import json
import re
import struct
import sys

LACKING = re.compile(r"\((optimized out|unknown|in a floating-point register)\)")
ENUMERATORS = {"RED": 0, "GREEN": 5, "DARK": -2}


def spell(value, text):
    if isinstance(value, list):
        return "{" + ",".join(spell(element, "") for element in value) + "}"
    if isinstance(value, float):
        return str(struct.unpack("q", struct.pack("d", value))[0])
    if text.startswith('"'):
        return f'"{value}"'
    return text if value is None else str(ENUMERATORS.get(value, int(value) if isinstance(value, bool) else value))


for hit in map(json.loads, sys.stdin):
    if hit["type"] == "hit":
        print(":", hit["probe"], *(f"{name}={spell(value, hit['text'][name])}" for name, value in hit["arguments"].items()
                                   if not LACKING.search(hit["text"][name])))
