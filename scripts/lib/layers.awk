# SPDX-License-Identifier: GPL-2.0
# Reports what runs upward. Reads the table of layers in Documentation/architecture.adoc, then lines
# of the form "FILE FILE WHY".

# A file's folder, or its own name where it lies loose in util/. Counted from the top; 0 if unknown.
function row_of(path,    name) {
	name = path
	if (name ~ /^arch\//)
		name = "arch/"
	else if (name ~ /^util\/[^\/]*$/)
		sub(/h$/, "c", name)
	else if (!sub(/\/[^\/]*$/, "/", name))
		name = "perf.c"
	if (!(name in rows) && !reported[name]++) {
		print name ": is in no layer"
		failed = 1
	}
	return name in rows ? rows[name] : 0
}

NR == FNR {
	if (/^== /)
		in_table = /Layers/
	if (in_table && split($0, cells, "[|`]") > 3 && /^\| `/)
		rows[cells[3]] = FNR
	next
}

row_of($2) < row_of($1) {
	print $1 ": needs " $2 " from a higher layer (" $3 ")"
	failed = 1
}

END { exit failed }
