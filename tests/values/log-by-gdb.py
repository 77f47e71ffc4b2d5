# SPDX-License-Identifier: GPL-2.0
# Runs in gdb, with an unoptimized program loaded: see scripts/prove-unoptimized.
# Writes to $ANSWERS the integer variables at each pass through each plain statement.
import functools
import json
import os
import re
import subprocess

import gdb

MOST_PASSES = 100
MOST_LINES = 20000  # of a longer file only every second is taken, or every third, and so on
INTEGERS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR)


@functools.cache
def code_of(path):
    with open(path, errors="replace") as file:
        text = re.sub(r"//.*|/\*[\s\S]*?\*/", lambda found: "\n" * found[0].count("\n"), file.read())
    return [line.strip() for line in text.split("\n")]


def is_plain(path, number):
    """Whether it is clear when a pass begins: not so in the head of a loop, or within a statement."""
    lines = code_of(path)
    before = next((line for line in reversed(lines[:number - 1]) if line), "")
    return (re.search(r";$|^(if|switch)\b", lines[number - 1]) and re.search(r"([;{}:]|^#.*)$", before)
            and not re.search(r"\b(for|while|do|case)\b", lines[number - 1]))


def integers(frame, number):
    values, seen, block = {}, set(), frame.block()
    while block:
        for symbol in block:
            if (symbol.name not in seen and (symbol.is_variable or symbol.is_argument) and symbol.line < number
                    and symbol.type.strip_typedefs().code in INTEGERS and symbol.type.sizeof <= 8):
                values[symbol.name] = int(symbol.value(frame)) % 256 ** symbol.type.sizeof, symbol.type.sizeof
            seen.add(symbol.name)
        block = None if block.function else block.superblock
    return values


class Line(gdb.Breakpoint):
    def __init__(self, name, number):
        super().__init__(f"{name}:{number}", internal=True)
        self.silent = True
        self.place, self.line, self.passes = f"{name}:{number}", number, []

    def stop(self):
        self.passes.append(integers(gdb.newest_frame(), self.line))
        return len(self.passes) > MOST_PASSES


def plain_lines():
    rows = subprocess.run(["readelf", "-wN", "-W", "--debug-dump=decodedline", gdb.current_progspace().filename],
                          capture_output=True, text=True, check=True).stdout
    lines = sorted({(name, int(number)) for name, number in re.findall(r"^(\S+) +(\d+) +0x", rows, re.MULTILINE)})
    stride = 1 + max(number for _, number in lines) // MOST_LINES
    for name, number in lines:
        place = gdb.decode_line(f"{name}:{number}")[1][0] if number and not number % stride else None
        if place and place.line == number and is_plain(place.symtab.fullname(), place.line):
            yield name, place.line


def main():
    gdb.execute("set breakpoint always-inserted on")
    gdb.execute("starti </dev/null >/dev/null", to_string=True)
    lines = [Line(name, number) for name, number in plain_lines()]
    while gdb.selected_inferior().pid:
        gdb.execute("continue", to_string=True)
        for line in lines:
            if len(line.passes) > MOST_PASSES and line.is_valid():
                line.delete()
    with open(os.environ["ANSWERS"], "w") as file:
        json.dump({line.place: line.passes for line in lines if line.is_valid() and any(line.passes)}, file)


main()
