#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: judge-libraries.py [-v] FOLDER...

Holds the answers in each library's folder against its twin's truth, and counts distinct causes.
A cause gets the worst verdict of its inputs. -v lists all that is not right.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

VERDICTS = ("right", "right with a note", "not told", "wrong")
NOISE = re.compile(r"""/\*.*?\*/|//[^\n]*|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'""", re.DOTALL)


@cache
def statement_starts(path):
    """A line belongs to the one before it while a parenthesis is open, or behind an operator."""
    text = NOISE.sub(lambda match: "\n" * match[0].count("\n"), path.read_text(errors="replace"))
    starts, depth, last = [0], 0, ""
    for number, line in enumerate(text.split("\n"), 1):
        goes_on = depth > 0 or last.endswith(("&&", "||", "?", "=")) or line.lstrip().startswith(("&&", "||", "?", ":"))
        starts.append(starts[-1] if goes_on else number)
        depth = 0 if line.startswith("}") else depth + line.count("(") - line.count(")")
        last = line.rstrip()
    return starts


def place(folder, file, line):
    path = folder / "source" / (file or "")
    return path.name, statement_starts(path)[line] if line and path.is_file() else line


def read_answers(folder, build):
    records = map(json.loads, (folder / f"{build}.answers").read_text().splitlines())
    answers = {record["arguments"]["number"]: record["why"] for record in records if record["type"] == "call"}
    for why in answers.values():
        why["places"] = [place(folder, link["file"], link["line"]) for link in why["chain"]]
    return answers


def judge(why, truth, other_ends):
    """A chain may go on into a function whose result the true test has tested, or end at a caller's test of the error."""
    if not why or not why["places"]:
        return "not told"
    if truth in why["places"] or why["places"][-1] in other_ends:
        return "right" if why["found"] == "line" else "right with a note"
    return "wrong" if why["found"] == "line" else "not told"


def judge_library(folder, totals, is_verbose):
    truths = {}
    for row in (folder / "truth").read_text().splitlines():
        number, *words = row.split()
        truths[int(number)] = [place(folder, *spot) for spot in zip(words[1::3], map(int, words[2::3]))]
    controls = read_answers(folder, "gcc_O0")
    for build in sorted(path.stem for path in folder.glob("*.answers")):
        answers, worst = read_answers(folder, build), defaultdict(int)
        for number, (truth, *callers) in truths.items():
            control, why = controls.get(number), answers.get(number)
            if build != "gcc_O0" and judge(control, truth, callers) == "wrong":
                continue
            verdict = judge(why, truth, callers + (control["places"][-1:] if control and truth in control["places"] else []))
            worst[truth] = max(worst[truth], VERDICTS.index(verdict))
            if verdict != "right" and is_verbose or verdict == "wrong" and build != "gcc_O0":
                said = why and why["chain"] and "{function}:{line}".format(**why["chain"][-1])
                print(f"{verdict}: {folder} {build} {number}: {said} for {truth[0]}:{truth[1]}", why and why["note"] or "")
        for name in folder.name, "all":
            totals[name, build].update(VERDICTS[rank] for rank in worst.values())


def main():
    totals = defaultdict(Counter)
    for name in sys.argv[1:]:
        if name != "-v":
            judge_library(Path(name), totals, "-v" in sys.argv)
    for (name, build), counts in sorted(totals.items(), key=lambda item: item[0][0] == "all"):
        print(f"{name:8} {build:8} {counts.total():4} causes,", ", ".join(f"{counts[v]:3} {v}" for v in VERDICTS))


main()
