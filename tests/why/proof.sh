# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Holds --why against generated code. A folder has a build, its twin's truth and perf's answers.

# shellcheck source=scripts/lib/modules.sh
source "$TOP/scripts/lib/modules.sh"

WHY=$TOP/tests/why

# generate_cases SEED FOLDER
generate_cases() {
	[[ -x generate ]] || gcc -o generate "$WHY/generate.c"
	mkdir "$2"
	./generate "$1" "$2/cases.c" "$2/twin.c"
	gcc -w -o "$2/twin" "$2/twin.c"
	"$2/twin" >"$2/truth"
}

# prepare_programs SEED
prepare_programs() {
	local compiler level folder
	for compiler in gcc clang; do
		for level in O0 O2; do
			folder=$1_${compiler}_$level
			generate_cases "$1" "$folder"
			"$compiler" -w -g "-$level" -o "$folder/program" "$folder/cases.c"
		done
	done
}

# prepare_module KERNEL SEED: it is traced twice, as it comes and with all its branches probed.
prepare_module() {
	local folder=$2_module
	generate_cases "$2" "$folder"
	cp "$TOP"/tests/values/{log.h,log-module.c} "$folder"
	printf '%s\n' "obj-m := why$2.o" "why$2-y := cases.o log-module.o" 'ccflags-y := -g -w' >"$folder/Kbuild"
	sed -i 's/, __weak__/, __noipa__/' "$folder/cases.c"
	make_module "$1" "$folder"
	mkdir "${folder}_also"
	cp "$folder"/{truth,"why$2.ko"} "${folder}_also"
}

# In a guest: record_folder FOLDER [OPTION...]
# A program shares one CPU with perf, and would fill the buffer if it had equal rights.
record_folder() {
	local name=why${1%%_*} also=()
	if [[ $1 != *_module* ]]; then
		cp "$1/program" "/tmp/$1" # perf cannot guard a file on the host's share
		"$PERF" probe --trace --json --why -x "/tmp/$1" "${@:2}" 'case_0 a' -- nice -n 19 "/tmp/$1" >"$1/answers"
		return
	fi
	[[ $1 != *_also ]] || also=(--also 'case_[0-9]*' --max-probes 100000)
	insmod "$1/$name.ko"
	"$PERF" probe --trace --json --why --mmap-pages 131072 -m "$1/$name.ko" "${@:2}" 'case_0 a' "${also[@]}" -- cat "/proc/$name" >"$1/answers"
	rmmod "$name"
}

# lines_of_other_functions FOLDER: prints each line that a note names outside the function that it is about.
lines_of_other_functions() {
	jq -r 'select(.type == "call") | .why | "\(.chain[-1].function) \(.note // "" | capture("such as (?<n>[0-9]+)").n)"' "$1/answers" |
		awk 'NR == FNR { if (match($0, /case_[0-9]+[(]struct/)) name = substr($0, RSTART, RLENGTH - 7); owner[FNR] = name; next }
			owner[$2] != $1' "$1/cases.c" -
}

# judge_folders FOLDER...: prints a row for each kind of build, and fails if any answer is wrong.
# Where the answer is a list of candidates, it names neither the function nor the line.
judge_folders() {
	local folder
	for folder; do
		sed "s|^|truth $folder |" "$folder/truth"
		jq -r --arg folder "$folder" 'select(.type == "call") | .why.chain[-1] as $last |
			"answer \($folder) \(.arguments.a) \($last.function) \($last.line) \(.why.found) \(.why.candidates | length)"' \
			"$folder/answers"
	done | awk '
		{ kind = $2; sub(/^[0-9]+_/, "", kind); key = $2 " " $3 }
		$1 == "truth" { name[key] = $4; number[key] = $5; failures[kind]++; next }
		{ answers[kind]++ }
		$6 == "partial" || ($7 && $4 != name[key]) { next }
		$4 == name[key] { functions[kind]++ }
		$4 == name[key] && $5 == number[key] { lines[kind]++; doubted[kind] += $6 != "line"; next }
		$4 != name[key] || $6 == "line" {
			print "wrong:", key, $4 ":" $5, "for", name[key] ":" number[key]
			wrong[kind]++
		}
		END {
			for (kind in failures) {
				printf "%-12s %5d failures, %5d answers, %5d functions, %5d lines, %5d of them in doubt, %d wrong\n", kind,
					failures[kind], answers[kind], functions[kind], lines[kind], doubted[kind], wrong[kind]
				status += wrong[kind] || answers[kind] != failures[kind]
			}
			exit status > 0
		}'
}
