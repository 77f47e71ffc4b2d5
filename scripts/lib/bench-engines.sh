# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # $arg2 is for perf
# --trace beside bpftrace, in a guest with one CPU whose clock counts instructions, 2 ns for each.
# Each tool prints one value at each hit of tests/fixtures/metered.c, which does the measuring, or
# counts the hits in groups.

# metered NAME TOOL...: sets ready, hit, reader and memory to the least of the rounds.
metered() {
	local round lines
	for ((round = 0; round <= rounds; round++)); do
		./metered launch "${@:2}" >lines 2>log
		lines=$(awk '/n=/ { hits++ } /^ *[0-9]+ +metered/ { hits += $1 } /^@\[metered/ { hits += $NF } END { print hits + 0 }' lines)
		[[ $1 == none ]] || ((lines == 4000)) || { cat log >&2 && echo "$1 printed $lines of 4000 hits" >&2 && exit 1; }
		((round == 0)) || cat figures # the first warms the caches and the index
	done >all
	read -r ready hit reader memory < <(awk '{ for (i = 1; i <= NF; i++) if (NR == 1 || $i < least[i]) least[i] = $i }
		END { print least[1], least[2], least[3], least[4] }' all)
}

print_row() {
	metered "${@:2}"
	printf '| %s, %s | %d | %d | %d | %d\n' "$1" "$2" $((ready / 2000000)) $((memory / 1024)) $(((hit - bare) / 2)) $((reader / 2))
}

# Runs in the guest.
compare_engines() {
	local perf=$1 rounds=$3 ready hit reader memory bare engine
	cd /run && cp "$2/metered" "$perf" . || return
	metered none ./metered
	bare=$hit
	echo '| Probe and tool | Millions until ready | Peak MB | For each hit, in the kernel | In the tool'
	for engine in bpf events; do
		print_row kprobe $engine ./perf probe --engine $engine --trace 'ksys_lseek n=$arg2:s64' -- ./metered
	done
	print_row kprobe bpftrace bpftrace -e 'kprobe:ksys_lseek /pid == cpid/ { printf("%s %d n=%d\n", comm, tid, arg1); }' -c ./metered
	for engine in bpf events; do
		print_row uprobe $engine ./perf probe --engine $engine --trace -x ./metered 'tick n' -- ./metered
	done
	print_row uprobe bpftrace bpftrace -e 'uprobe:./metered:tick /pid == cpid/ { printf("%s %d n=%d\n", comm, tid, arg0); }' -c ./metered
	print_row 'kprobe, grouped' bpf ./perf probe --trace ksys_lseek --by 'comm,$arg2 & 7' -- ./metered
	print_row 'kprobe, grouped' bpftrace bpftrace -e 'kprobe:ksys_lseek /pid == cpid/ { @[comm, arg1 & 7] = count(); }' -c ./metered
	print_row 'uprobe, grouped' bpf ./perf probe --trace -x ./metered tick --by 'comm,n & 7' -- ./metered
	print_row 'uprobe, grouped' bpftrace bpftrace -e 'uprobe:./metered:tick /pid == cpid/ { @[comm, arg0 & 7] = count(); }' -c ./metered
}

# bench_engines KERNEL JOB ROUNDS
bench_engines() {
	need_packages bpftrace
	gcc -g -O2 -static -o "$2/metered" "$TOP/tests/fixtures/metered.c"
	GUEST_STEADY_CLOCK=1 run_guest "$1" "$2" \
		"$(declare -f metered print_row compare_engines); compare_engines $(printf %q "${BENCH_PERF:-$TOP/perf}") $2 $3"
}
