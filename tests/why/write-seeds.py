#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: write-seeds.py png|dns FOLDER. Writes small valid inputs."""

import struct
import sys
import zlib
from pathlib import Path

TEXT = Path("/usr/share/common-licenses/BSD").read_bytes()


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png():
    extras = {
        b"PLTE": bytes(range(12)),
        b"tRNS": b"\0\1",
        b"bKGD": b"\0",
        b"tEXt": b"a\0b",
        b"zTXt": b"a\0\0" + zlib.compress(b"b"),
        b"iTXt": b"a\0\0\0en\0a\0b",
        b"tIME": bytes(7),
        b"pHYs": bytes(9),
        b"gAMA": bytes(4),
        b"cHRM": bytes(32),
        b"sRGB": b"\0",
        b"sBIT": b"\1\1\1",
        b"iCCP": b"a\0\0" + zlib.compress(b"b"),
    }
    for side, colour, level, chunks in (2, 3, 0, extras), (2, 0, 9, {}), (12, 0, 9, {}):
        rows = b"".join(b"\0" + bytes(c % 4 * colour or c % 7 for c in TEXT[y * side :][:side]) for y in range(side))
        header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, colour, 0, 0, 0))
        middle = b"".join(chunk(*item) for item in chunks.items())
        yield b"\x89PNG\r\n\x1a\n" + header + middle + chunk(b"IDAT", zlib.compress(rows, level)) + chunk(b"IEND", b"")


def dns():
    """The first byte chooses the parser."""
    name = b"\1b\xc0\x0c"
    records = (
        (1, bytes(4)),
        (15, bytes(2) + name),
        (16, b"\2ab"),
        (6, name + name + bytes(20)),
        (33, bytes(6) + name),
        (35, bytes(4) + b"\1a\1b\1c" + name),
        (257, b"\0\2abcd"),
        (2, name),
    )
    for parser, (kind, data) in enumerate(records):
        question = b"\1a\3org\0" + struct.pack(">HH", kind, 1)
        answer = b"\xc0\x0c" + struct.pack(">HHIH", kind, 1, 60, len(data)) + data
        yield struct.pack(">B6H", parser, 1, 0x8180, 1, 2, 0, 0) + question + 2 * answer


for number, seed in enumerate({"png": png, "dns": dns}[sys.argv[1]]()):
    Path(sys.argv[2], f"{sys.argv[1]}{number}").write_bytes(seed)
