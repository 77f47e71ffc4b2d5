# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Expected values, as binutils reads them from a file.

# function_symbols FILE: "NAME SECTION ADDRESS ENTRY SIZE" for each function, addresses in hex.
function_symbols() {
	local name section value local_entry size
	readelf -sW "$1" | awk '$4 == "FUNC" && !/ UND / {
		print $NF, $(NF - 1), $2, (/<localentry>/ && $8 + 0 > 1 ? $8 + 0 : 0), $3 }' | sort -u |
		grep -E "^(${2:-.*}) " | while read -r name section value local_entry size; do
		printf '%s %s 0x%x 0x%x %d\n' "$name" "$section" "0x$value" $((0x$value + local_entry)) "$size"
	done
}

# symbol_address FILE REGEX, symbol_entry FILE REGEX: one line for each function that matches.
symbol_address() { function_symbols "$@" | cut -d' ' -f3; }
symbol_entry() { function_symbols "$@" | cut -d' ' -f4; }

# address_of FILE NAME: of any symbol, a label or a variable too.
address_of() {
	nm "$1" | awk -v name="$2" '$3 == name { print "0x" $1 }' | grep . || fail "$1 has no symbol $2"
}

build_id() { readelf -n "$1" | awk '/Build ID/ { print $3 }'; }

# file_offset FILE ADDRESS: through the executable segment that holds it.
file_offset() {
	local type offset address size flags
	while read -r type offset address _ size _ flags; do
		if [[ $type == LOAD && $flags == *E* ]] && (($2 >= address && $2 < address + size)); then
			printf '0x%x\n' $(($2 - address + offset))
			return
		fi
	done < <(readelf -lW "$1")
	fail "$2 is in no executable segment of $1"
}

# entry_offset FILE REGEX: where a uprobe on that function belongs.
entry_offset() { file_offset "$1" "$(symbol_entry "$@")"; }

# from_ip FILE DEFINITION ADDRESS: the x86 operand by which that uprobe reaches ADDRESS.
from_ip() {
	local text site=${2#* *:}
	text=$(symbol_address "$1" main)
	printf '%+d(%%ip)\n' $(($3 - (${site%% *} + text - $(file_offset "$1" "$text"))))
}

# line_of FILE TEXT: the number of the first line of a source file that holds TEXT.
line_of() { grep -nF -m1 -- "$2" "$1" | cut -d: -f1 || fail "$1 has no line with: $2"; }
