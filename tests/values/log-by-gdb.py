# SPDX-License-Identifier: GPL-2.0
# Runs in gdb, with an unoptimized program loaded: see scripts/prove-unoptimized.
# Writes to $ANSWERS the integers at each pass through each plain statement: the variables, and the
# members and globals that the lines around it name.
import contextlib
import functools
import json
import os
import re
import subprocess

import gdb

MOST_PASSES = 100
MOST_LINES = 20000  # of a longer file only every second is taken, or every third, and so on
NEARBY_LINES = 3
PATH = r"(?<![\w.>])[a-zA-Z_]\w*(?:(?:->|\.)\w+)*"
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


def is_integer(kind):
    return kind.strip_typedefs().code in INTEGERS and kind.sizeof <= 8


def is_declared_before(symbol, number):
    """gdb keeps only 16 bits of a declaration's line."""
    return not symbol.needs_frame or 0 < (number - symbol.line) % 2 ** 16 < 2 ** 15


def names_at(frame, number):
    code = code_of(frame.find_sal().symtab.fullname())
    paths = set(re.findall(PATH, " ".join(code[max(number - 1 - NEARBY_LINES, 0):number + NEARBY_LINES])))
    block = frame.block()
    while block:
        paths.update(symbol.name for symbol in block)
        block = None if block.function else block.superblock
    for path in sorted(paths):
        symbol = gdb.lookup_symbol(re.match(r"\w*", path)[0], frame.block())[0]
        with contextlib.suppress(gdb.error):
            if (symbol and (symbol.is_variable or symbol.is_argument)
                    and is_declared_before(symbol, number) and is_integer(gdb.parse_and_eval(path).type)):
                yield path


def integers(names):
    values = {}
    for name in names:
        with contextlib.suppress(gdb.MemoryError):
            value = gdb.parse_and_eval(name)
            values[name] = int(value) % 256 ** value.type.sizeof, value.type.sizeof
    return values


class Line(gdb.Breakpoint):
    def __init__(self, name, number):
        super().__init__(f"{name}:{number}", internal=True)
        self.silent = True
        self.place, self.line, self.passes = f"{name}:{number}", number, []
        self.names = None

    def stop(self):
        if self.names is None:
            self.names = list(names_at(gdb.newest_frame(), self.line))
        self.passes.append(integers(self.names))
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
