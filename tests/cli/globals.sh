# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # $stack is for perf
# Variables that only another unit describes. Their addresses are expected from nm.
# needs: clang lld g++

setup() {
	cat >counter.c <<-'END'
		static int count = 3;
		static short calls = 9;
		struct { int low; long high; } limits = { 1, 2 };
		int table[4] = { 1, 2, 3, 4 };
		void reset(int n) { calls += n; limits.high += calls; limits.low += limits.high; }
		int bump(int n) { static int calls; calls += n; count += calls; return count; }
	END
	cat >main.c <<-'END'
		extern int table[];
		int bump(int), apart(int);
		void reset(int);
		static volatile long count = 77;
		__attribute__((noinline)) int work(int n) { count += n; return bump(n) + table[n]; }
		int main(int argc, char **argv) { reset(argc); return work(argc) + apart(argc); }
	END
	echo '__attribute__((noinline)) int apart(int n) { return n * 3; }' >apart.c
}

build() { "$@" -g -O2 -o program "$FIXTURES"/{apart,main,counter}.c; }

# expect_variable FUNCTION EXPRESSION SYMBOL OFFSET TYPE: at every place. SYMBOL is a pattern for nm -C.
expect_variable() {
	local address line
	address=$(nm -C program | awk -v name="^$3\$" '$3 ~ name { print $1 }')
	probe -x ./program -D "$1 value=$2"
	while read -r line; do
		expect_equal "${line#* * }" "value=$(from_ip program "$line" $((0x$address + $4))):$5"
	done <<<"$out"
}

test_global_of_another_file() {
	local compiler
	for compiler in gcc clang 'gcc -flto'; do
		# shellcheck disable=SC2086
		build $compiler -rdynamic
		expect_variable apart limits.high limits 8 s64
		expect_contains "$err" "another file's global is read"
		expect_variable apart table table 0 's32[4]'
		probe_fails "Failed to find 'calls' in this function" -x ./program -D 'apart calls'
	done
}

test_global_in_a_namespace_of_another_file() {
	echo 'namespace shop { namespace till { short cash = 5; } } long cash = 6;' >shop.cc
	echo 'int main() { return 0; }' >main.cc
	g++ -g -O1 -o program main.cc shop.cc
	expect_variable main shop::till::cash shop::till::cash 0 s16
	expect_variable main ::cash cash 0 s64
}

# The importing file has a "count" too, and the function's own "calls" hides that of its file.
test_function_that_thinlto_imported() {
	local version
	for version in 4 5; do
		build clang -flto=thin -fuse-ld=lld -gdwarf-$version
		expect_variable bump count 'count[.]llvm.*' 0 s32
		expect_variable bump calls 'bump[.]calls.*' 0 s32
		expect_equal "$err" ''
		probe -x ./program --externs -V bump
		expect_matches "$out" $'@<work\\+[0-9]+>[^@]*int\tcalls[^@]*int\tcount'
	done
}

test_imported_function_in_a_namespace() {
	echo 'int level = 1; namespace shop { static short level = 2; int raise(int n) { ::level += n; return level += ::level; } }' >shop.cc
	echo 'namespace shop { int raise(int); } int main(int argc, char **) { return shop::raise(argc); }' >main.cc
	clang -g -O2 -flto=thin -fuse-ld=lld -o program main.cc shop.cc
	expect_variable shop::raise level '(shop::level|_ZN4shopL5levelE.*)' 0 s16
	expect_variable shop::raise ::level level 0 s32
}

test_offsets_that_overflow() {
	local argument
	echo 'struct row { long id, rest[3]; } rows[2]; char letters[4];
		int main(int count, struct row *r) { return r[count].id + letters[count]; }' >rows.c
	gcc -g -O2 -w -o program rows.c
	for argument in 'r[4611686018427387904].id' 'r[-4611686018427387904].id' 'r[576460752303423488].id' \
		'r[72057594037927936].id' 'letters[4611686018427387904]' 'r->rest[2305843009213693951]' \
		'rows[1125899906842624].rest[9007199254740991]'; do
		probe_fails 'is too large' -x ./program --inexact -D "main $argument"
	done
	for argument in 'r[134217728].id' 'r[67108863].rest[3]' '+4294967296(%si)' '$stack4294967296'; do
		probe_fails "does not fit in the kernel's 32 bits" -x ./program --inexact -D "main $argument"
	done
	for argument in @+0x100000000 @letters+0x100000000; do
		probe_fails 'far outside the memory' -x ./program -D "main $argument"
	done
	probe_fails 'outside the address space' -x ./program -D 'main @letters-0x7fffffffffffffff'
	probe -x ./program -D 'main r[67108863].rest[2] r[-1].id'
	expect_contains "$out" 'rest=+2147483640(%si):s64 id=-32(%si):s64'
}

test_thread_local_without_debug_info() {
	local argument
	echo '__thread int depth;' | gcc -xc -c -o depth.o -
	gcc -g -O2 -o program "$FIXTURES"/{apart,main,counter}.c depth.o
	for argument in errno depth @depth:s32; do
		probe_fails 'it is thread-local' -x ./program -D "apart $argument"
	done
}
