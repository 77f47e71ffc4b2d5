# SPDX-License-Identifier: GPL-2.0
# The two halves of scripts/sweep. Both read `readelf -SsW`.
#   mode=choose  prints a spec "sN=NAME" for each function to try
#   mode=check   also reads those specs and perf's definitions, and reports

# The low 48 bits, which awk holds exactly.
function hex(text,    value, i) {
	text = substr(text, length(text) > 12 ? length(text) - 11 : 1)
	for (i = 1; i <= length(text); i++)
		value = value * 16 + index("0123456789abcdef", substr(text, i, 1)) - 1
	return value
}

# A module's sections all start at 0.
function position(section, address) {
	return (relocatable ? section : "") ":" sprintf("%.0f", address)
}

function kind_of(i) {
	if (full[i] != base[i])
		return "clone"
	if (occurrences[full[i]] > 1)
		return "duplicate"
	if (sharing[entry[i]] > 1)
		return "alias"
	return section_name[section_of[i]] == ".text" ? "plain" : "subsection"
}

FNR == 1 { input++ }

input == 1 && /^ *\[ *[0-9]+\]/ {
	gsub(/[][]/, " ")
	section_name[$1] = $2
	is_code[$1] = $(NF - 3) ~ /X/
	if ($2 == ".modinfo" && hex($4) == 0)
		relocatable = 1
}

input == 1 && /^Symbol table/ { in_symtab = /\.symtab/ }

input == 1 && in_symtab && $1 ~ /^[0-9]+:$/ && $(NF - 1) ~ /^[0-9]+$/ && $4 != "SECTION" {
	name = $NF
	occurrences[name]++
	symbol_section[name] = $(NF - 1)
	symbol_address[name] = hex($2)
	if ($4 != "FUNC" || !is_code[$(NF - 1)] || name ~ /^__(pfx|cfi)_/)
		next
	own = name
	sub(/(\.(isra|constprop|lto_priv|llvm)\.[0-9]+)+$/, "", own)
	if (own !~ /^[A-Za-z_][A-Za-z0-9_]*$/)
		next
	full[++count] = name
	base[count] = own
	section_of[count] = $(NF - 1)
	entry[count] = position($(NF - 1), hex($2) + (/<localentry>/ && $8 + 0 > 1 ? $8 + 0 : 0))
	sharing[entry[count]]++
}

input == 2 {
	split($0, parts, "=")
	spec_name[parts[1]] = parts[2]
	tried[parts[2]] = 1
}

input == 3 {
	name = spec_name[substr($1, index($1, "/") + 1)]
	sub(/^[^:]*:/, "", $2)
	split($2, parts, "+")
	at = position(symbol_section[parts[1]], symbol_address[parts[1]] + parts[2])
	if (occurrences[parts[1]] != 1 || covered[name, at]++)
		ambiguous[name] = $0
}

function choose(    i, size, chosen) {
	srand(seed)
	for (i = 1; i <= count; i++)
		size[kind_of(i)]++
	for (i = 1; i <= count; i++) {
		if ((!sample || rand() * size[kind_of(i)] < sample) && !chosen[base[i]]++)
			print "s" i "=" base[i]
	}
}

function check(    i, kinds, total, right, wrong, summary) {
	for (i = 1; i <= count; i++) {
		if (!(base[i] in tried))
			continue
		total[kind_of(i)]++
		if (base[i] in ambiguous)
			print file ": ambiguous: " ambiguous[base[i]]
		else if (!((base[i], entry[i]) in covered))
			print file ": not covered: " full[i]
		else if (++right[kind_of(i)])
			continue
		wrong++
	}
	split("plain clone alias duplicate subsection", kinds)
	for (i = 1; i <= 5; i++)
		summary = summary sprintf(" %s %d/%d", kinds[i], right[kinds[i]], total[kinds[i]])
	print file ":" summary
	exit wrong || !total["plain"]
}

END {
	if (mode == "choose")
		choose()
	else
		check()
}
