# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The first answer about a large file needs no index of all names, and unpacked sections are kept.
# needs: clang

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

# Each form refers to names in its own way: by offset, by number, or through another unit.
FORMS=(gcc clang lto dwarf64 module.ko)

# Ballast makes a file large. The linker stores "stern" as the end of "long_stern".
setup() {
	local ballast
	printf '#include <%s.h>\n' stdio signal pthread elf linux/bpf linux/kvm linux/videodev2 |
		gcc -g -fno-eliminate-unused-debug-types -x c -c -o ballast.o -
	mapfile -t ballast < <(yes ballast.o | head -n 200)
	cat >main.c <<-'END'
		#define COPIED static inline __attribute__((always_inline))
		volatile int sum;
		COPIED void stern(int n) { sum += n; }
		COPIED void long_stern(int n) { sum -= n; }
		COPIED void abc(int n) { sum ^= n; }
		int main(int n, char **v) { stern(n); sum = 1; long_stern(n); sum = 2; abc(n); sum = 3; stern(n); }
	END
	gcc -g -O1 -o gcc main.c "${ballast[@]}"
	clang -gdwarf-5 -O1 -o clang main.c "${ballast[@]}"
	gcc -g -O1 -flto -o lto main.c "${ballast[@]}"
	gcc -g -gdwarf64 -O1 -o dwarf64 main.c "${ballast[@]}"
	echo 'char about[] __attribute__((section(".modinfo"))) = "name=module";' >about.c
	gcc -g -O1 -r -o module.ko "${ballast[@]}" main.c about.c
	objcopy --compress-debug-sections gcc packed
}

before_each() {
	fake_tracefs
	export XDG_CACHE_HOME=$PWD/cache
}

# ask FORM NAME
ask() {
	probe -v --inexact "$([[ $1 == *.ko ]] && echo -m || echo -x)" "$FIXTURES/$1" -D "$2"
}

test_every_form_of_a_name_is_found() {
	local form question first
	for form in "${FORMS[@]}"; do
		for question in stern=2 long_stern=1 abc=1 'long_s*=1'; do
			rm -rf cache
			ask "$form" "${question%=*}"
			expect_equal "$(wc -l <<<"$out")" "${question#*=}"
			if grep -qw avx2 /proc/cpuinfo; then expect_lacks "$err" 'Indexing the functions'; fi
			first=$out
			ask "$form" "${question%=*}"
			expect_lacks "$err" Indexing
			expect_equal "$out" "$first"
		done
	done
}

test_a_second_name_builds_the_index() {
	ask gcc stern
	ask gcc long_stern
	ask gcc abc
	expect_matches "$err" 'Using the index [^ ]*functions'
	expect_lacks "$err" Indexing
}

test_a_damaged_answer_is_found_again() {
	local file first
	ask module.ko stern
	first=$out
	file=$(echo cache/perf-probe/*.function-*)
	printf '\1' | dd of="$file" bs=1 seek=$(($(stat -c %s "$file") - 8)) conv=notrunc status=none
	ask module.ko stern
	expect_contains "$err" 'is damaged'
	expect_equal "$out" "$first"
}

# The second run checks the whole copy and seals it. A later write must break that seal.
test_unpacked_sections_are_kept_and_checked() {
	local file expected
	ask gcc 'stern n'
	expected=${out//probe_gcc/probe_packed}
	expected=${expected//\/gcc:/\/packed:}
	ask packed 'stern n'
	ask packed 'stern n'
	expect_matches "$err" 'Using the index [^ ]*unpacked'
	expect_equal "$out" "$expected"
	file=$(echo cache/perf-probe/*.unpacked.index)
	cp "$file" intact
	dd if=/dev/zero of="$file" bs=1M seek=1 count=1 conv=notrunc status=none
	ask packed 'stern n'
	expect_contains "$err" 'is damaged'
	expect_equal "$out" "$expected"
	cmp "$file" intact
}
