# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Names of functions, events and files, against binutils.
# needs: g++

# shellcheck source=tests/lib/calls.sh
source "$TOP/tests/lib/calls.sh"

setup() {
	g++ -g -O1 -fno-inline -o shapes "$SOURCES/shapes.cc"
	build_versions
}

offsets() { awk '{ sub(/.*:/, "", $2); print $2 }' <<<"$out" | sort -u; }
events() { awk '{ sub(/.*\//, "", $1); print $1 }' <<<"$out" | uniq; }

# compile NAME: a library from the C++ on stdin.
compile() { g++ -shared -fPIC -nostdlib -xc++ -o "$1" - "${@:2}"; }

test_each_listed_function_is_accepted() { "$TOP/scripts/sweep-program" --all "$FIXTURES"/{shapes,libversions.so.1}; }

test_demangling_can_be_turned_off() {
	probe -x "$FIXTURES/shapes" -F 'geometry::flat::*'
	expect_equal "$out" geometry::flat::Grid::clear geometry::flat::scale
	probe -x "$FIXTURES/shapes" -v -F '*flat::scale*'
	expect_equal "$out" 'geometry::flat::scale(int)'
	probe -x "$FIXTURES/shapes" --no-demangle -F '*flat*'
	expect_equal "$out" "$(nm -j "$FIXTURES/shapes" | grep flat | sort)"
}

test_kernel_names_are_demangled_on_request() {
	g++ -c -xc++ -o driver.ko - <<<'namespace driver { void start() {} }'
	probe -m ./driver.ko -F '*'
	expect_equal "$out" _ZN6driver5startEv
	probe -m ./driver.ko --demangle-kernel -F '*'
	expect_equal "$out" driver::start
	probe -m ./driver.ko -D driver::start
	expect_equal "$out" 'p:probe/driver_start driver:_ZN6driver5startEv+0'
}

test_a_tail_must_be_unambiguous() {
	probe_fails "'Grid::clear' could mean geometry::flat::Grid::clear or geometry::solid::Grid::clear." \
		-x "$FIXTURES/shapes" -D Grid::clear
	probe -x "$FIXTURES/shapes" -D clear
	expect_contains "$err" "'clear' matches 2 functions"
}

test_the_whole_name_wins_over_a_longer_one() {
	compile nested <<<'void f() {} namespace a { void f() {} } namespace b { namespace a { void f() {} } }
		struct S { int get(); int get() const; }; int S::get() { return 1; } int S::get() const { return 2; }'
	probe -x nested -D a::f
	expect_equal "$(offsets)" "$(entry_offset nested _ZN1a1fEv)"
	probe -x nested -D ::f
	expect_equal "$(offsets)" "$(entry_offset nested _Z1fv)"
	probe -x nested -D 'S::get()'
	expect_equal "$(offsets)" "$(entry_offset nested _ZN1S3getEv)"
	probe -x nested -D 'S::get(void) const'
	expect_equal "$(offsets)" "$(entry_offset nested _ZNK1S3getEv)"
}

test_event_names_are_distinct_and_fit() {
	local long=a_namespace_whose_name_alone_is_longer_than_any_event_name_may_be
	compile clash <<<"namespace a { void b_c() {} } namespace a_b { void c() {} }
		namespace $long { void one() {} void two() {} }"
	probe -x clash -D 'a*'
	expect_equal "$(events | sort -u | grep -cE '^[A-Za-z_][A-Za-z0-9_]{0,62}$')" 4
	probe -x "$FIXTURES/shapes" -D 'Box::operator?'  -D 'draw(int)' -D 'draw(char const*, int)'
	expect_equal "$(events)" geometry_Box_operator_{star,plus} draw_int draw_char_const_p_int
}

test_a_missing_function_is_explained() {
	probe_fails "Did you mean 'Box::area'?" -x "$FIXTURES/shapes" -D Box::aera
	probe_fails "Did you mean 'touch'?" -x "$FIXTURES/shapes" -D tuoch
	probe_fails "Did you mean 'use_libc'?" -x "$FIXTURES/user" -D use_lib
	probe_fails 'Did you mean draw(char const*, int), draw(int) or' -x "$FIXTURES/shapes" -D 'draw(float)'
	probe_fails 'greet has the versions' -x "$FIXTURES/libversions.so.1" -D greet@LIB_3
	probe_fails 'user only calls malloc.' -x "$FIXTURES/user" -D malloc
	probe_fails 'user only calls malloc.' -x "$FIXTURES/user" -D malloc@plt
	probe_fails 'pthread_create is in libc.so.6. Probe the library, with -x libc.so.6.' -x libpthread -D pthread_create
}

test_folded_code_is_pointed_out() {
	compile folded <<<'int one(int x) { return x; } int other(int) __attribute__((alias("_Z3onei")));'
	probe -x folded -D one
	expect_contains "$err" 'one shares code with other, whose calls hit too'
}

test_merged_c_functions_are_pointed_out_and_aliases_are_not() {
	cat >merged.c <<-'END'
		int get(int);
		static __attribute__((noinline)) int one(int n)
		{
			return get(n) * 3;
		}
		static __attribute__((noinline)) int other(int n)
		{
			return get(n) * 3;
		}
		int both(int n)
		{
			return one(n) - other(n + 1);
		}
		int nickname(int) __attribute__((alias("both")));
	END
	gcc -g -O2 -shared -fPIC -o merged merged.c
	expect_equal "$(symbol_address merged one)" "$(symbol_address merged other)"
	probe -x ./merged -D other
	expect_equal "$err" 'Warning: other shares code with one, whose calls hit too.'
	probe -x ./merged -D one:2
	expect_contains "$err" 'its function shares code with other'
	probe -x ./merged -D both -D nickname -D both:2
	expect_equal "$err" ''
}

test_the_rest_of_a_coroutine_is_no_call() {
	compile split -g <<<'void task() {} void rest() asm("_Z4taskv.resume"); void rest() {}'
	probe -x split -D task
	expect_equal "$(offsets)" "$(entry_offset split _Z4taskv)"
	compile inlined -g -O2 -std=c++20 <<-'END'
		#include <coroutine>
		struct Task { struct promise_type {
			Task get_return_object() { return {}; }
			std::suspend_always initial_suspend() { return {}; }
			std::suspend_always final_suspend() noexcept { return {}; }
			void unhandled_exception() {}
		}; };
		Task task() { co_await std::suspend_always{}; }
	END
	probe -x inlined -D task
	expect_equal "$(offsets)" "$(entry_offset inlined _Z4taskv)"
}

test_a_thunk_that_holds_a_copy_of_its_function_is_probed() {
	local source='struct L { virtual void l(); }; struct R { virtual int get(int); }; struct B : L, R { int n; int get(int) override; };'
	compile copied -g -O2 <<<"$source int B::get(int k) { return n + k; }"
	probe -x copied -D 'B::get k'
	expect_equal "$(grep -c ' k=%si:' <<<"$out") $err" '2 '
	expect_equal "$(offsets)" "$(entry_offset copied _ZN1B3getEi)" "$(entry_offset copied '_ZThn.*getEi')"
	probe_fails 'It can be read at 1 of the 2 places' -x copied -D 'B::get this'
	strip copied
	probe -x copied -D B::get
	expect_equal "$(offsets | wc -l)" 2
	compile jumping -g -O0 <<<"$source int B::get(int k) { return n + k; }"
	probe -x jumping -D B::get
	expect_equal "$(offsets)" "$(entry_offset jumping _ZN1B3getEi)"
}

test_variants_that_share_one_body_hit_only_there() {
	compile unified -g -Os <<<'int n; struct V {}; struct A : virtual V { A(int); }; __attribute__((noinline)) A::A(int k) { n += k; }'
	probe -x unified -D A::A
	expect_equal "$(offsets)" "$(entry_offset unified _ZN1AC4Ei)"
}

test_standard_aliases() {
	compile text <<<$'#include <string>\nvoid f(const std::string &) {} void f(const std::wstring &) {}'
	probe -x text -D 'f(const std::string &)'
	expect_equal "$(offsets)" "$(entry_offset text '_Z1f.*basic_stringIc.*')"
}

test_a_version_that_calls_another_is_pointed_out() {
	probe -x libc -D realpath
	expect_contains "$err" 'One version of realpath calls another'
	local both=$out
	probe -x libc -D realpath@GLIBC_2.3
	expect_equal "${both##* }$(wc -l <<<"$both")" "${out##* }1"
	probe -x "$FIXTURES/libversions.so.1" -D greet
	expect_equal "$err" ''
}

test_ifunc_gives_its_choices_however_it_is_built() {
	local options
	for options in -O0 '-O2 -no-pie -fno-pic' '-O2 -fcf-protection'; do
		# shellcheck disable=SC2086
		$CC $options -nostdlib -Wl,-e,sum,--unresolved-symbols=ignore-all -o chooser "$SOURCES/versions.c" \
			-Wl,--version-script="$SOURCES/versions.map"
		probe -x chooser -D sum
		expect_equal "$(offsets)" "$({ entry_offset chooser sum_slowly && entry_offset chooser sum_quickly; } | sort)"
	done
	probe_fails 'An offset needs the name of one' -x chooser -D sum+4
}

test_programs_and_libraries_by_name() {
	local name libc
	libc=$(realpath "$(ldd "$FIXTURES/user" | awk '$1 ~ /^libc\.so/ { print $3 }')")
	for name in libc c libc.so libc.so.6; do
		probe -x $name -D getpid
		expect_contains "$out" "p:probe_libc/getpid $libc:"
	done
	PATH=$FIXTURES:$PATH probe -x shapes -D main
	expect_contains "$out" " $FIXTURES/shapes:"
	LD_LIBRARY_PATH=$FIXTURES probe -x libversions -D reserve
	expect_contains "$out" " $FIXTURES/libversions.so.1:"
	LD_LIBRARY_PATH=$FIXTURES probe_fails "Did you mean 'libversions'?" -x libversoins -D reserve
	cp "$FIXTURES/libversions.so.1" . && cp libversions.so.{1,2}
	LD_LIBRARY_PATH=$PWD probe_fails "could mean $PWD/libversions.so.1 or $PWD/libversions.so.2" -x versions -D sum
}

test_process_must_exist_and_have_the_library() {
	probe_fails 'There is no process 99999999.' -p 99999999 -D main
	probe_fails 'There is no process 99999999.' --target-ns 99999999 -x libc -D getpid
	probe_fails "Process $$ has not loaded libversions." -p $$ -x libversions -D sum
	probe -p $$ -D getpid
	expect_contains "$out" "p:probe_libc/getpid $(awk '$6 ~ /\/libc\.so/ { print $6; exit }' /proc/$$/maps):"
}
