# SPDX-License-Identifier: GPL-2.0
# Reports includes that run upward. Reads the table of Documentation/architecture.adoc, then C files.

# The row with the longest name that starts the path, counted from the top; 0 if there is none.
function row_of(path,    name, best) {
	for (name in rows)
		if (index(path, name) == 1 && length(name) > length(best))
			best = name
	return best == "" ? 0 : rows[best]
}

NR == FNR {
	if (split($0, cells, "|") == 3)
		for (count = split(cells[2], names, "[`*, ]+"); count; count--)
			if (names[count] != "")
				rows[names[count]] = FNR
	next
}

FILENAME ~ /^(tests|samples)\// { next }

FNR == 1 && !row_of(FILENAME) {
	print FILENAME ": is in no layer"
	failed = 1
}

split($0, parts, "\"") == 3 && parts[1] == "#include " && row_of(parts[2]) < row_of(FILENAME) {
	print FILENAME ":" FNR ": includes " parts[2] " from a higher layer"
	failed = 1
}

END { exit failed }
