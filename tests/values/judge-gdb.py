# SPDX-License-Identifier: GPL-2.0
# Usage: python3 judge-gdb.py FOLDER...
# Compares gdb's answers in each folder with the first hit of each probe: see scripts/prove-gdb.
import collections
import json
import re
import sys

LEAST_PERCENT = 92


def read_trace(folder):
    hits, reasons = {}, {}
    with open(f"{folder}/trace") as file:
        for item in map(json.loads, file):
            if item["type"] == "hit":
                hits.setdefault(item["probe"].removeprefix("at_"), item)
    with open(f"{folder}/messages") as file:
        for line in file:
            address, _, message = line.partition(" ")
            left_out = re.search(r"leaves out (.*?): (?:for each, )?(.*)\.$", message)
            for name in left_out[1].split(", ") if left_out else [None]:
                reasons.setdefault((address, name), left_out[2] if left_out else message.strip())
    return hits, reasons


def judge(folder):
    """Gives the verdict on each value, or perf's reason for having none."""
    hits, reasons = read_trace(folder)
    with open(f"{folder}/answers") as file:
        answers = json.load(file)
    for address, values in answers.items():
        hit = hits.get(address)
        for name, expected in values.items():
            found = hit["arguments"].get(name) if hit else None
            if expected is None:
                verdict = "neither" if found is None else "only perf"
            elif found is not None:
                verdict = "same" if str(expected) == str(int(found) if isinstance(found, bool) else found) else "different"
            elif hit and name in hit["text"]:
                verdict = hit["text"][name]
            else:
                verdict = reasons.get((address, name)) or (
                    "the name is not listed" if hit else reasons.get((address, None), "no hit"))
            if verdict not in ("same", "neither", "only perf"):
                print(f"{folder} {address} {name}: gdb {expected}, perf {found}: {verdict}")
            yield verdict


def main():
    rows = {folder: collections.Counter(judge(folder)) for folder in sys.argv[1:]}
    rows["total"] = sum(rows.values(), collections.Counter())
    print(f"\n{'':10} {'gdb prints':>10} {'same':>7} {'refused':>8} {'different':>10} {'only perf':>10}")
    for name, counts in rows.items():
        printed = counts.total() - counts["neither"] - counts["only perf"]
        percent = 100 * counts["same"] / (printed or 1)
        refused = printed - counts["same"] - counts["different"]
        print(f"{name:10} {printed:10} {percent:6.1f}% {refused:8} {counts['different']:10} {counts['only perf']:10}")
    return percent < LEAST_PERCENT or counts["different"] > 0


sys.exit(main())
