# SPDX-License-Identifier: GPL-2.0
# Reads "warned", "hits" and "passes" of each folder. A line that neither ran nor was hit proves nothing.

function tally(verdict) { counts[folder, verdict]++; counts["total", verdict]++ }
function show(name, i) {
	printf "%-24s", name
	for (i = 1; i <= columns; i++) printf " %9d", counts[name, verdicts[i]]
	print ""
}

BEGIN { columns = split("right warned needless wrong refused", verdicts) }
{ folder = FILENAME; sub(/\/[^\/]*$/, "", folder) }
FILENAME ~ /warned$/ { warned[folder, $1]; next }
FILENAME ~ /hits$/ { hits[folder, substr($2, 2)] += $3; next }
FNR == 1 { folders[++folder_count] = folder }
!((folder, FNR) in hits) { if ($2) tally("refused"); next }
!$2 && !hits[folder, FNR] { next }
(folder, $1) in warned { tally(hits[folder, FNR] == $2 ? "needless" : "warned"); next }
hits[folder, FNR] == $2 { tally("right"); next }
{ tally("wrong"); print folder ": " hits[folder, FNR] " hits at " $0 }

END {
	printf "%-24s", ""
	for (i = 1; i <= columns; i++) printf " %9s", verdicts[i]
	print ""
	for (i = 1; i <= folder_count; i++) show(folders[i])
	show("total")
	exit counts["total", "wrong"] > 0
}
