# SPDX-License-Identifier: GPL-2.0
# Reads the output of "gcov -bt". Keeps the lines that hold whole statements or open a function:
# gcov counts a line again each time that a statement over several lines comes back to it.

function count(text, pattern) { return gsub(pattern, "", text) }

$1 == "function" { calls = $4 }
$1 ~ /^(function|branch|call)$/ { next }
{
	split($0, fields, ":")
	passes = fields[1]; number = fields[2] + 0
	text = $0; sub(/^[^:]*:[^:]*:/, "", text)
}
!number { if (sub(/^Source:(.*\/)?/, "", text)) { file = text; open = 0; is_ended = 1 } next }
{
	code = text
	gsub(/\\./, "", code); gsub(/'.'|"[^"]*"/, "0", code); gsub(/\/\*([^*]|\*[^\/])*\*\/|\/\/.*/, "", code)
	if (in_comment && !sub(/.*\*\//, "", code)) next
	in_comment = sub(/\/\*.*/, "", code)
	sub(/[ \t\r]+$/, "", code)
}
code ~ /^[ \t]*(#|$)/ { next }
{
	is_whole = is_ended && !open
	open += count(code, "[(]") - count(code, "[)]")
	is_ended = code ~ /([;{}):]|else|do)$/
	is_entry = calls != ""
	if (is_entry) passes = calls
	calls = ""
}
# It counts the head of an endless loop by its entries, its turns or not at all.
code ~ /for *[(] *; *; *[)]|while *[(] *1 *[)]/ { next }
passes !~ /-/ && is_whole && (is_entry || (is_ended && !open && code ~ /[;(]/)) {
	sub(/^[ \t]+/, "", text)
	print file ":" number, passes + 0, text (is_entry ? " (entry)" : "")
}
