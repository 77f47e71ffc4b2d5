# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Probes every line of a program and compares the hits with gcov: see Documentation/lines.adoc.
# Each build has a folder, named PROGRAM_BUILD, below the current one. $PERF runs where the caller does.

LINE_BUILDS=(gcc_O0 gcc_O2 gcc_Os clang_O2 clang_Os)
LINE_OPTIONS=() # for perf probe
CONFIRMS_PASSES=''
MAX_ROWS=10000

# count_passes SOURCE: prints "FILE:LINE PASSES TEXT" for each line that gcov counts truly.
count_passes() {
	local run
	# gcov counts a line twice if a function is inlined in it.
	gcc -w --coverage -Dalways_inline=noinline -o counting "$1" -lm
	for run in first second; do
		./counting >/dev/null
		gcov -bt counting-*.gcda | awk -f "$TOP/tests/lines/passes.awk" >"counting-$run"
		rm counting-*.gcda
	done
	cmp -s counting-{first,second} || { echo "$1 does not run the same way twice." >&2 && return 1; }
	cat counting-first
	rm counting counting-*
}

# confirm_passes SOURCE: keeps the rows of "passes" whose count clang has for some part of the line.
# gcov counts the turns of a loop in a macro, and some operands of "&&", as passes.
confirm_passes() {
	clang -w -fprofile-instr-generate -fcoverage-mapping --no-system-header-prefix '' -o regions "$1" -lm
	LLVM_PROFILE_FILE=regions.raw ./regions >/dev/null
	llvm-profdata merge -o regions.data regions.raw
	llvm-cov export -skip-expansions -skip-functions -instr-profile regions.data regions | jq -r '
		.data[0].files[] | (.filename | sub(".*/"; "")) as $file | .segments as $all |
		range($all | length - 1) as $i | $all[$i] | select(.[3]) |
		"\($file):\(range(.[0]; $all[$i + 1][0] + 1)) \(.[2])"' >regions.counts
	awk 'NR == FNR { counts[$1, $2]; next } ($1, $2) in counts || /[(]entry[)]$/' regions.counts passes >regions.kept
	mv regions.kept passes
	rm regions regions.*
}

# Of a large program, every second one that has run.
keep_some_functions() {
	awk '/[(]entry[)]$/ { is_kept = $2 && ++functions % 2 } is_kept' passes >passes.kept
	mv passes.kept passes
}

# define FOLDER -DSPEC...
define() { "$PERF" probe --inexact --max-probes 4096 -x "$1/program" "${LINE_OPTIONS[@]}" "${@:2}" 2>"$1/messages"; }

# resolve_alone FOLDER -DSPEC: for warnings that do not name their line, and for refusals.
resolve_alone() {
	if ! define "$1" "$2" >>"$1/definitions"; then
		grep -qE 'would lose under a uprobe|never lets a uprobe fire' "$1/messages" || { cat "$1/messages" >&2 && return 1; }
	elif grep -qE 'may differ from its|may hit several|one hit between|whose calls hit too|Skipped|not seen' "$1/messages"; then
		echo "${2#*=}" >>"$1/warned"
	fi
}

# resolve_lines FOLDER: names each event after its row in "passes", and lists the lines that are warned of.
resolve_lines() {
	local file row place text spec statements=() alone=()
	for file in $(cut -d: -f1 "$1/passes" | uniq); do
		"$PERF" probe -x "$1/program" -L "$file" | cut -c1-7 | awk -v file="$file" '$1 + 0 { print file ":" $1 }'
	done >"$1/listed"
	while read -r row place _ text; do
		spec=-D$1:l$row=$place
		if [[ $text == *'(entry)' ]]; then alone+=("$spec"); else statements+=("$spec"); fi
	done < <(awk 'NR == FNR { listed[$1]; next } $1 in listed { print FNR, $0 }' "$1/listed" "$1/passes")
	if define "$1" "${statements[@]}" >"$1/definitions" && ! grep -q Skipped "$1/messages"; then
		sed -n 's/^Warning: The hits of \(.*\) may differ from its passes:.*/\1/p' "$1/messages" >"$1/warned"
	else
		alone+=("${statements[@]}")
		: >"$1/definitions"
		: >"$1/warned"
	fi
	for spec in "${alone[@]}"; do resolve_alone "$1" "$spec"; done
}

# prepare_lines ARCH SOURCE
prepare_lines() {
	local name build compiler prefix
	name=$(basename "$2" .c | tr -c 'a-zA-Z0-9\n' _) prefix=$(compiler_prefix "$1")
	count_passes "$2" >passes
	[[ ! $CONFIRMS_PASSES ]] || confirm_passes "$2"
	(($(wc -l <passes) <= MAX_ROWS)) || keep_some_functions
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
		grep --line-buffered . "$folder/definitions" >>$tracefs/uprobe_events # a write must end with its line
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
