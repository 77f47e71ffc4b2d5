# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A file that cannot serve is called what it is, and one that unpacks without end is refused.
# needs: zstd

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

setup() {
	build_program program
	build_module module.ko
	build_vmlinux vmlinux
}

# put FILE OFFSET BYTES
put() { printf '%b' "$3" | dd of="$1" bs=1 seek=$(($2)) conv=notrunc status=none; }

section_offset() { echo "0x$(objdump -h "$1" | awk -v name="$2" '$2 == name { print $6 }')"; }

# fake_kernel RELEASE: a running kernel that has no module loaded.
fake_kernel() {
	mkdir -p proc/sys/kernel sys "root/lib/modules/$1"
	echo "$1" >proc/sys/kernel/osrelease
	export PERF_PROBE_PROCFS=$PWD/proc PERF_PROBE_SYSFS=$PWD/sys
}

test_each_option_names_a_file_that_is_no_elf() {
	local option length
	touch empty
	echo text >text
	mkdir folder
	mkfifo pipe
	printf '#!/bin/sh\n' >script
	for option in -x -k -m; do
		probe_fails 'is empty' $option ./empty -D f
		probe_fails 'is not an ELF file' $option ./text -D f
		probe_fails 'is a directory' $option ./folder -D f
		probe_fails 'is not a regular file' $option ./pipe -D f
		probe_fails 'but a script' $option ./script -D f
	done
	for length in 3 20 64 5000 -1; do
		head -c $length "$FIXTURES/program" >short
		probe_fails 'is truncated' -x ./short -D plain
	done
	xz -c "$FIXTURES/module.ko" | head -c -40 >short.ko.xz
	probe_fails 'damaged or truncated' -m ./short.ko.xz -D plain
	zstd -qc "$FIXTURES/module.ko" | head -c -40 >short.ko.zst
	probe_fails 'damaged or truncated' -m ./short.ko.zst -D plain
}

test_wrong_kind() {
	probe_fails 'For a program or a library, use -x' -k "$FIXTURES/program" -D plain
	probe_fails 'For a kernel module, use -m' -k "$FIXTURES/module.ko" -D plain
	probe_fails 'is not a kernel module' -m "$FIXTURES/program" -D plain
	strip -o stripped "$FIXTURES/vmlinux"
	probe_fails 'is stripped' -k stripped -D plain
	cp "$FIXTURES/program" core
	put core 16 '\4' # e_type
	probe_fails 'is a core dump' -x ./core -D plain
}

test_wrong_architecture() {
	cp "$FIXTURES/program" "$FIXTURES/module.ko" .
	put program 18 '\267' # e_machine
	put module.ko 18 '\267'
	probe_fails 'another architecture: aarch64, and this machine is x86_64' -x ./program -a plain
	probe_fails 'another architecture: aarch64, and this machine is x86_64' -m ./module.ko -a plain
	put program 18 '\10'
	probe_fails 'unsupported architecture' -x ./program -D plain
}

test_module_for_another_kernel() {
	printf 'name=pieces\0vermagic=5.0.0-1 SMP mod_unload\0' >info
	objcopy --update-section .modinfo=info "$FIXTURES/module.ko" pieces.ko
	fake_kernel 5.0.0-2
	probe_fails 'was built for kernel 5.0.0-1, but 5.0.0-2 is running' --symfs root -m ./pieces.ko -a plain
	probe -m ./pieces.ko -D plain
	fake_kernel 5.0.0-1
	probe -n -m ./pieces.ko -a plain
}

test_misspelt_module() {
	fake_kernel 5.0.0-1
	echo 'kernel/net/nf-conntrack.ko.xz: kernel/lib/libcrc32c.ko.xz' >root/lib/modules/5.0.0-1/modules.dep
	echo 'home_made 16384 0 - Live 0x0' >proc/modules
	probe_fails "Did you mean 'nf_conntrack'?" --symfs root -m nf_contrack -D f
	probe_fails "Did you mean 'home_made'?" --symfs root -m home-mdae -D f
}

# refused_in_bounds TEXT ARGUMENT...: within 400 MB of address space, which ASan cannot live with.
refused_in_bounds() {
	local status=0
	(
		[[ $PERF == */sanitize/* ]] || ulimit -v 400000
		timeout 60 "$PERF" probe "${@:2}" 2>errors
	) || status=$?
	expect_equal $status 1
	expect_contains "$(<errors)" "$1"
}

test_file_that_unpacks_without_end() {
	head -c 100M /dev/zero | zstd -q -1 >frame
	for _ in {1..100}; do cat frame; done >bomb.ko.zst
	refused_in_bounds 'the limit for a file of its size' -m ./bomb.ko.zst -D f
	strip -o program "$FIXTURES/program"
	objcopy --add-section .gnu_debugdata=bomb.ko.zst program
	refused_in_bounds 'the limit for a file of its size' -x ./program -D helper
}

test_section_that_misstates_its_size() {
	local method header
	for method in zlib zstd; do
		objcopy --compress-debug-sections=$method "$FIXTURES/program" program
		header=$(section_offset program .debug_info)
		put program $((header + 8)) '\0\0\0\0\1'
		refused_in_bounds 'the limit for a file of its size' -x ./program -D plain
		put program $((header + 8)) '\0\0\1\0\0'
		refused_in_bounds 'unpacks to less than it states' -x ./program -D plain
		put program $((header + 8)) '\1\0\0\0\0'
		refused_in_bounds "not valid $method data" -x ./program -D plain
	done
	put program "$header" '\7'
	probe_fails 'only zlib and zstd are known' -x ./program -D plain
}

# Process 1 of a stand-in procfs, whose root has one library that only the cache leads to.
fake_container() {
	mkdir -p proc/1/root/{etc,opt}
	build_library proc/1/root/opt/libpieces.so.1
	/sbin/ldconfig -r proc/1/root -f /dev/null -c new /opt
	export PERF_PROBE_PROCFS=$PWD/proc
}

test_loader_cache_that_repeats_a_long_name() {
	local cache=proc/1/root/etc/ld.so.cache
	fake_container
	probe --target-ns 1 -x pieces -D plain
	expect_contains "$out" " $PWD/proc/1/root/opt/libpieces.so.1:"
	# 65,536 entries, whose name and path are one string of 8 MB, at offset 0x180030.
	printf '\0\0\0\0\x30\0\x18\0\x30\0\x18\0%012d' 0 >entries
	for _ in {1..16}; do cat entries entries >twice && mv twice entries; done
	{ printf 'glibc-ld.so.cache1.1\0\0\1\0%024d' 0 && cat entries && head -c 8M /dev/zero | tr '\0' /; } >$cache
	ulimit -t 10
	refused_in_bounds 'or a library that the loader knows' --target-ns 1 -x pieces -D plain
}
