# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Probes every line of a program and compares the hits with gcov: see Documentation/lines.adoc.
# Each build has a folder, named PROGRAM_BUILD, below the current one. $PERF runs where the caller does.

LINE_BUILDS=(gcc_O0 gcc_O2 gcc_Os clang_O2 clang_Os)
LINE_OPTIONS=() # for perf probe

# count_passes SOURCE: prints "FILE:LINE PASSES TEXT" for each line that gcov counts truly.
count_passes() {
	# gcov counts a line twice if a function is inlined in it.
	gcc -w --coverage -Dalways_inline=noinline -o counting "$1" -lm
	./counting >/dev/null
	gcov -bt counting-*.gcda | awk -f "$TOP/tests/lines/passes.awk"
	rm counting counting-*
}

# resolve_lines FOLDER: names each event after its row in "passes", and lists the rows that are warned of.
resolve_lines() {
	local file row place messages specs=()
	for file in $(cut -d: -f1 "$1/passes" | uniq); do
		"$PERF" probe -x "$1/program" -L "$file" | cut -c1-7 | awk -v file="$file" '$1 + 0 { print file ":" $1 }'
	done >"$1/listed"
	: >"$1/warned"
	: >"$1/definitions"
	while read -r row place _ text; do
		if [[ $text == *'(entry)' ]]; then
			# These warnings name the function, so each line goes alone.
			messages=$("$PERF" probe -x "$1/program" "${LINE_OPTIONS[@]}" -D "$1:l$row=$place" 2>&1 >>"$1/definitions")
			[[ ! $messages ]] || echo "$place ${messages%%$'\n'*}" >>"$1/warned"
		else
			specs+=(-D "$1:l$row=$place")
		fi
	done < <(awk 'NR == FNR { listed[$1]; next } $1 in listed { print FNR, $0 }' "$1/listed" "$1/passes")
	"$PERF" probe -x "$1/program" "${LINE_OPTIONS[@]}" "${specs[@]}" >>"$1/definitions" 2>"$1/messages" ||
		{ cat "$1/messages" >&2 && return 1; }
	sed -n 's/^Warning: The hits of \(.*\) may differ from its passes:/\1/p' "$1/messages" >>"$1/warned"
}

# prepare_lines ARCH SOURCE
prepare_lines() {
	local name build compiler prefix
	name=$(basename "$2" .c | tr -c 'a-zA-Z0-9\n' _) prefix=$(compiler_prefix "$1")
	count_passes "$2" >passes
	for build in "${LINE_BUILDS[@]}"; do
		compiler=("${prefix}gcc")
		[[ $build == gcc_* ]] || compiler=(clang ${prefix:+"--target=${prefix%-}"})
		mkdir "${name}_$build"
		cp passes "${name}_$build"
		"${compiler[@]}" -g -w "-${build#*_}" -idirafter /usr/include -o "${name}_$build/program" "$2" -lm
		resolve_lines "${name}_$build"
	done
}

# In a guest. The kernel counts the hits of each site itself, so none is lost to a full buffer.
count_hits() {
	local tracefs=/sys/kernel/tracing folder
	echo 1 >/sys/kernel/rcu_expedited
	for folder; do
		cat "$folder/definitions" >>$tracefs/uprobe_events
		echo 1 >"$tracefs/events/$folder/enable"
		"$folder/program" >/dev/null
		grep -F "/$folder/program " $tracefs/uprobe_profile >"$folder/hits"
	done
}

# judge_lines FOLDER...: prints each line that is silently wrong, and a table. Fails if there is one.
judge_lines() {
	local folder
	for folder; do printf '%s\n' "$folder"/{warned,hits,passes}; done |
		xargs awk -f "$TOP/tests/lines/judge.awk"
}
