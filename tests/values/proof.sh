# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Probes generated code and compares every hit with the code's own log: see Documentation/values.adoc.
# Each build has a folder, named SEED_BUILD, below the current one. $PERF runs where the caller does.

# shellcheck source=scripts/lib/modules.sh
source "$TOP/scripts/lib/modules.sh"

VALUES=$TOP/tests/values
declare -gA MIN_RIGHT_PERCENT=([events]=85 [bpf]=95)
: "${ENGINE:=events}" "${HIDES_SOURCE:=}"

declare -gA BUILDS=(
	[gcc_O0]='gcc -O0'
	[gcc_O2]='gcc -O2'
	[gcc_Os_dwarf4]='gcc -Os -gdwarf-4 -no-pie'
	[gcc_O2_lto]='gcc -O2 -flto'
	[clang_O0_dwarf4]='clang -O0 -gdwarf-4'
	[clang_O2]='clang -O2'
	[clang_Os_lld]='clang -Os -fuse-ld=lld'
	[clang_O2_lto_lld]='clang -O2 -flto -fuse-ld=lld'
)

# build_tools ARCH: the generator for this machine, and the judge for ARCH.
build_tools() {
	gcc -D_GNU_SOURCE -o generate "$VALUES/generate.c"
	"$(compiler_prefix "$1")gcc" -D_GNU_SOURCE -O1 -o judge "$VALUES/judge.c"
}

# resolve FOLDER TARGET_OPTION...: one probe at a time, so that a refusal or a warning is its own.
resolve() {
	local spec messages
	[[ ! $HIDES_SOURCE ]] || mv "$1/cases.c" "$1/hidden.c"
	: >"$1/warned"
	while read -r spec; do
		if messages=$("$PERF" probe "${@:2}" --partial --inexact -D "probe_$1:$spec" 2>&1 >&3); then
			echo "probe_$1:$spec" >&4
			[[ $messages != *@(may differ from its|may hit several times|one hit between them|Skipped +([0-9]) of)* ]] ||
				echo "${spec:1}" >>"$1/warned"
		elif [[ $messages != *@(has no code to probe|would lose under a uprobe)* ]]; then
			# A whole probe may be refused only if its line has no code, or none that is safe to probe.
			echo "$1: $spec: $messages" >&2
			return 1
		fi
		echo "${spec%%=*}: $messages" >&5
	done <"$1/probes" 3>"$1/definitions" 4>"$1/accepted" 5>"$1/messages"
}

# prepare_program ARCH SEED BUILD
prepare_program() {
	local folder=$2_$3 compiler prefix
	prefix=$(compiler_prefix "$1")
	read -ra compiler <<<"${BUILDS[$3]}"
	if [[ ${compiler[0]} == gcc ]]; then
		compiler[0]=${prefix}gcc
	elif [[ $prefix ]]; then
		compiler+=("--target=${prefix%-}")
	fi
	mkdir "$folder"
	./generate "$2" program "$folder/cases.c" "$folder/probes"
	"${compiler[@]}" -g -w -fwrapv -I"$VALUES" -o "$folder/program" "$folder/cases.c" "$VALUES/log-program.c"
	resolve "$folder" -x "$folder/program"
}

# prepare_programs ARCH SEED
prepare_programs() {
	local build
	for build in "${!BUILDS[@]}"; do prepare_program "$1" "$2" "$build"; done
}

# prepare_module KERNEL SEED
prepare_module() {
	local folder=$2_module
	mkdir "$folder"
	./generate "$2" module "$folder/cases.c" "$folder/probes"
	cp "$VALUES"/{log.h,log-module.c} "$folder"
	printf '%s\n' "obj-m := values$2.o" "values$2-y := cases.o log-module.o" 'ccflags-y := -g -w' >"$folder/Kbuild"
	make_module "$1" "$folder"
	resolve "$folder" -m "$folder/values$2.ko"
}

# In a guest. A line that the kernel rejects is a failure.
record_program() {
	local line
	while read -r line; do
		echo "$line" >>/sys/kernel/tracing/uprobe_events || { echo "rejected: $line" >&2 && return 1; }
	done <"$1/definitions"
	record "$1" "$1/program"
}

# A module's variables can be found only once it is loaded, so its probes are resolved again here.
record_module() {
	local module=values${1%%_*}
	insmod "$1/$module.ko"
	"$PERF" probe -m "$1/$module.ko" --partial --inexact --from "$1/accepted" 2>"$1/messages" ||
		{ cat "$1/messages" >&2 && return 1; }
	grep -F ":probe_$1/" /sys/kernel/tracing/kprobe_events >"$1/definitions"
	record "$1" cat "/proc/$module"
}

# The same on BPF. Its hits stay in JSON, for trace-lines.py.
trace_folder() {
	local module=values${1%%_*} target=(-x "/tmp/$1") command=("/tmp/$1")
	if [[ $1 == *_module ]]; then
		target=(-m "$1/$module.ko") command=(cat "/proc/$module")
		insmod "$1/$module.ko"
	else
		cp "$1/program" "/tmp/$1" # perf cannot guard a file on the host's share
	fi
	echo 1 >/sys/kernel/rcu_expedited
	# shellcheck disable=SC2016 # for the inner shell
	"$PERF" probe --trace --engine bpf --json "${target[@]}" --partial --inexact --from "$1/accepted" -- \
		bash -c 'exec "$@" >"$0"' "$1/log" "${command[@]}" >/tmp/hits 2>"$1/errors" || { tail "$1/errors" >&2 && return 1; }
	cp /tmp/hits "$1/hits"
}

# On an x86-64 host, with no probe.
replay_folder() {
	[[ -e replay ]] || gcc -D_GNU_SOURCE -o replay "$VALUES/replay.c"
	./replay "$1/definitions" "$1/trace" "$1/program" >"$1/log"
}

record_folder() {
	if [[ $ENGINE == bpf ]]; then
		trace_folder "$1"
	elif [[ $1 == *_module ]]; then
		record_module "$1"
	else
		record_program "$1"
	fi
}

# record FOLDER COMMAND...
record() {
	local tracefs=/sys/kernel/tracing
	echo 1 >/sys/kernel/rcu_expedited
	: >$tracefs/trace
	echo 1 >"$tracefs/events/probe_$1/enable"
	"${@:2}" >"$1/log"
	grep -v '^#' $tracefs/trace >"$1/trace"
	echo 0 >"$tracefs/events/probe_$1/enable"
	: >$tracefs/dynamic_events
}

# judge_all FOLDER...: prints the faults and a table. Fails on a wrong value, or if the plain
# programs have too few right.
judge_all() {
	local folder styles=(harsh plain)
	for folder; do
		[[ $ENGINE != bpf ]] || python3 "$VALUES/trace-lines.py" <"$folder/hits" >"$folder/trace"
		./judge "$folder" | sed "\$s/^/= ${styles[${folder%%_*} % 2]} ${folder#*_} /"
	done | awk -v least="${MIN_RIGHT_PERCENT[$ENGINE]}" -v expected=$# '
		function add(name, i) {
			if (!(name in total)) names[++name_count] = name
			for (i = 4; i <= 7; i++) { count[name, i] += $i; total[name] += $i }
		}
		$1 != "=" { print; next }
		{ judged++; wrong += $7; add($2 " total"); add($2 " " $3) }
		END {
			printf "%-24s %7s %7s %8s %10s %6s\n", "", "values", "right", "refused", "uncounted", "wrong"
			for (row = 1; row <= name_count; row++) {
				name = names[row]
				printf "%-24s %7d %6.1f%% %8d %10d %6d\n", name, total[name],
					100 * count[name, 4] / total[name], count[name, 5], count[name, 6], count[name, 7]
			}
			exit judged != expected || wrong || 100 * count["plain total", 4] < least * total["plain total"]
		}'
}
