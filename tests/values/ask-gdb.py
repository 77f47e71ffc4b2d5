# SPDX-License-Identifier: GPL-2.0
# Runs in gdb, with a program loaded that is to get $ARGUMENTS: see scripts/prove-gdb.
# Writes to $ANSWERS what gdb prints for each integer variable where random statements first run.
import json
import os
import random
import re
import subprocess

import gdb

# A statement that runs more often than this would flood an emulated guest.
MOST_HITS = 40
INTEGERS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_BOOL)


def linked_start():
    headers = subprocess.run(["readelf", "-lW", gdb.current_progspace().filename],
                             capture_output=True, text=True, check=True)
    return int(re.search(r"LOAD +0x0+ (0x\w+)", headers.stdout)[1], 16)


def statements():
    """As offsets into the file."""
    start = linked_start()
    debug_file = next(file for file in gdb.objfiles() if file.owner).filename
    rows = subprocess.run(["readelf", "-wN", "--debug-dump=decodedline", debug_file],
                          capture_output=True, text=True, errors="replace", check=False).stdout
    found = re.findall(r"^\S+ +\d+ +(0x[0-9a-f]+) +\d* +x$", rows, re.MULTILINE)
    return sorted({int(address, 16) - start for address in found})


def blocks_of_function(address):
    """From the inside out. A probe on an address sees the real function, and no inlined copy."""
    blocks, block = [], gdb.block_for_pc(address)
    while block and not block.is_static and not block.is_global:
        blocks.append(block)
        if block.function and not block.superblock.is_static:
            blocks = []
        block = block.superblock
    return blocks


def integers(frame):
    values, seen = {}, set()
    for block in blocks_of_function(frame.pc()):
        for symbol in block:
            if symbol.name in seen or not (symbol.is_variable or symbol.is_argument):
                continue
            seen.add(symbol.name)
            if symbol.type.strip_typedefs().code not in INTEGERS or symbol.type.sizeof > 8:
                continue
            try:
                values[symbol.name] = int(symbol.value(frame))
            except gdb.error:
                values[symbol.name] = None
    return values


class Statement(gdb.Breakpoint):
    def __init__(self, address, base):
        super().__init__(f"*{address + base}", internal=True)
        self.silent = True
        self.address, self.hits, self.values = address, 0, None

    def stop(self):
        self.hits += 1
        if self.hits == 1:
            self.values = integers(gdb.newest_frame())
        return self.hits > MOST_HITS


def load_base():
    with open(f"/proc/{gdb.selected_inferior().pid}/maps") as maps:
        return int(next(line for line in maps if gdb.current_progspace().filename in line).split("-")[0], 16)


def run(addresses):
    gdb.execute("starti", to_string=True)
    base = load_base()
    points, answers = [Statement(address, base) for address in addresses], {}
    while gdb.selected_inferior().pid:
        gdb.execute("continue", to_string=True)
        for point in points:
            if point.is_valid() and point.hits > MOST_HITS:
                point.delete()
    for point in points:
        if point.is_valid():
            if point.values:
                answers[point.address] = point.values
            point.delete()
    return answers


def main():
    gdb.execute("set breakpoint always-inserted on")
    gdb.execute("set disable-randomization off")
    gdb.execute(f"set args {os.environ['ARGUMENTS']} </dev/null >/dev/null 2>&1")
    everywhere = statements()
    chance = random.Random(int(os.environ["SEED"]))
    first = run(chance.sample(everywhere, min(len(everywhere), int(os.environ["SAMPLES"]))))
    # A value that depends on addresses or on the time could not be compared with a third run.
    for _ in range(2):
        again = run(sorted(first))
        first = {address: {name: value for name, value in values.items() if again[address][name] == value}
                 for address, values in first.items() if address in again}
    with open(os.environ["ANSWERS"], "w") as file:
        json.dump({hex(address): values for address, values in first.items() if values}, file)


main()
