# SPDX-License-Identifier: GPL-2.0
# Usage: python3 judge-unoptimized.py specs FOLDER | judge FOLDER...
# Holds the traces of optimized builds against gdb's logs: see scripts/prove-unoptimized.
import collections
import json
import pathlib
import re
import sys

MOST_VARIABLES = 30
VERDICTS = ("right", "unchecked", "refused", "wrong")


def agreed(passes):
    return {name: value for name, value in passes[0].items() if all(other.get(name) == value for other in passes)}


def read_truth(folder):
    """For each line, its passes. A variable that the logs of the unoptimized builds disagree on has no set value."""
    program = folder.name.rpartition("_")[0]
    logs = [json.loads(path.read_text()) for path in sorted(folder.parent.glob(f"{program}_*/*.json"))]
    return [(place, [agreed(each) for each in zip(*(log[place] for log in logs))])
            for place, passes in logs[0].items() if all(len(log.get(place, ())) == len(passes) for log in logs)]


def names_in(passes):
    return sorted({name for values in passes for name in values})[:MOST_VARIABLES]


def verdict_on(name, field, passes, hits):
    pairs = [(values[name], hit) for values, hit in zip(passes, hits) if name in values]
    if any(field in hit and int(hit[field], 0) % 256 ** size != value for (value, size), hit in pairs):
        return "wrong"
    if all(field in hit for _, hit in pairs):
        return "right"
    return "unchecked" if any(f"{field}_unchecked" in hit for _, hit in pairs) else "refused"


def judge(folder, totals):
    hits = collections.defaultdict(list)
    for line in (folder / "trace").read_text().splitlines():
        hits[int(re.search(r": l(\d+)", line)[1])].append(dict(re.findall(r" (\w+)=(\S+)", line)))
    for index, (place, passes) in enumerate(read_truth(folder)):
        for number, name in enumerate(names_in(passes) if len(hits[index]) == len(passes) else ()):
            verdict = verdict_on(name, f"a{number}", passes, hits[index])
            totals[folder.name.rpartition("_")[2], "variables" if name.isidentifier() else "members"][verdict] += 1
            if verdict == "wrong":
                print(f"wrong: {folder} {place} {name}")


def main():
    folders = [pathlib.Path(name) for name in sys.argv[2:]]
    if sys.argv[1] == "specs":
        for index, (place, passes) in enumerate(read_truth(folders[0])):
            print(f"l{index}={place}", *(f"a{number}={name}" for number, name in enumerate(names_in(passes))))
        return 0
    totals = collections.defaultdict(collections.Counter)
    for folder in folders:
        judge(folder, totals)
    for (compiler, kind), counts in sorted(totals.items()):
        print(f"{compiler:6} {kind:10}", ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS))
    return any(counts["wrong"] or not counts["right"] for counts in totals.values())


sys.exit(main())
