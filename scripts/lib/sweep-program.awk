# SPDX-License-Identifier: GPL-2.0
# The steps of scripts/sweep-program.
#   mode=symbols  reads `readelf -sW`; prints ADDRESS, SIZE and NAME of each function, with tabs
#   mode=specs    reads those with c++filt's name added; prints the specs that should find each
#   mode=check    reads `readelf -lW`, the same, all specs and perf's definitions, and reports

function hex(text,    value, i) {
	sub(/^0x/, "", text)
	for (i = 1; i <= length(text); i++)
		value = value * 16 + index("0123456789abcdef", substr(text, i, 1)) - 1
	return value
}

# Cold blocks and split tails are not entries, and thunks have no name in the source.
mode == "symbols" && $4 == "FUNC" && !/ UND / && $3 != 0 && !/\.(cold|part)|[ ]_Z[TG]|\.plt_/ {
	size = $3 ~ /^0x/ ? hex($3) : $3
	address = $2
	sub(/^ *[0-9]+: [^ ]+ +[^ ]+ [^ ]+ +[^ ]+ +[^ ]+ +(\[[^]]*\] +)?[0-9]+ /, "")
	if (!/ /)
		print address "\t" size "\t" $0
}

# c++filt starts the name of a template with its return type. A variant of a constructor or a
# destructor may be left out for the one that it calls.
function has_source_spelling() {
	return $4 != $3 && ($3 !~ /^_Z/ || $3 ~ /17h[0-9a-f]+E/ || ($4 !~ /^[^(]* / && $4 !~ /> ?\(/ && $3 !~ /(C1|D0|D1)[EIB]/))
}

mode == "specs" {
	symbol = $3
	gsub(/\[|\]|[+%*;=:]/, "\\\\&", symbol)
	print "symbol" NR "=" symbol
	if (has_source_spelling()) {
		sub(/( \[clone [^]]*\])+$|(\.llvm\.[0-9]+)$/, "", $4)
		print "source" NR "=" $4
	}
}

mode == "check" && FNR == 1 { input++ }

input == 1 && split($0, words, " ") && words[1] == "LOAD" && / E /  {
	distance = hex(words[3]) - hex(words[2])
}

input == 2 {
	start[FNR] = hex($1) - distance
	end[FNR] = start[FNR] + $2
}

input == 3 {
	event = substr($0, 1, index($0, "=") - 1)
	spec[event] = $0
}

input == 4 && sub(/^refused\//, "") {
	delete spec[$0]
	refused++
	next
}

input == 4 {
	split($0, words, " ")
	event = substr(words[1], index(words[1], "/") + 1)
	offset = hex(substr(words[2], match(words[2], /:0x[0-9a-f]+$/) + 1))
	number = event
	sub(/^[a-z]+/, "", number)
	if (event ~ /^listed/ || (offset >= start[number] && offset < end[number]))
		found[event] = 1
}

END {
	if (mode != "check")
		exit
	for (event in spec) {
		kind = event
		sub(/[0-9]+$/, "", kind)
		total[kind]++
		if (event in found)
			right[kind]++
		else if (++wrong)
			print file ": not covered: " spec[event]
	}
	printf "%s: symbol %d/%d source %d/%d listed %d/%d unsteppable %d\n", file, right["symbol"], total["symbol"],
		right["source"], total["source"], right["listed"], total["listed"], refused
	exit wrong || !total["symbol"]
}
