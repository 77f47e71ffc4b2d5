# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Where a function is inlined into many units, its copies and their lines are kept for the next run.

# Answers are saved from 32 units on. Each unit has one copy of add() and one of take().
UNITS=40

setup() {
	local unit
	cat >copied.h <<-'END'
		extern volatile int sum;
		static inline __attribute__((always_inline)) void add(int n)
		{
			sum += n;
		}
		static inline __attribute__((always_inline)) void take(int n)
		{
			sum -= n;
		}
	END
	for ((unit = 0; unit < UNITS; unit++)); do
		printf '#include "copied.h"\nvoid f%d(int n)\n{\nsum = 1;\nadd(n);\nsum = 2;\ntake(n);\n}\n' \
			"$unit" >"unit$unit.c"
	done
	echo 'volatile int sum; int main(void) {}' >main.c
	echo 'char about[] __attribute__((section(".modinfo"))) = "name=module";' >about.c
	gcc -g -O1 -c unit*.c main.c about.c
	gcc -o program unit*.o main.o
	gcc -r -o module.ko unit*.o main.o about.o
}

before_each() {
	fake_tracefs
	export XDG_CACHE_HOME=$PWD/cache
}

# ask FILE FUNCTION [KIND...]: the output is that of --no-index, and just these answers are reused.
ask() {
	local question=("$([[ $1 == *.ko ]] && echo -m || echo -x)" "$FIXTURES/$1" -D "$2 n") expected
	probe --no-index "${question[@]}"
	expected=$out
	expect_equal "$(wc -l <<<"$out")" $UNITS
	probe -v "${question[@]}"
	expect_equal "$out" "$expected"
	expect_equal "$(sed -nE 's/^Using the index .*\.(copies|lines)-.*/\1/p' <<<"$err" | uniq | xargs)" "${*:3}"
}

test_answers_are_reused() {
	local file
	for file in program module.ko; do
		ask $file add
		ask $file add copies lines
		ask $file take
		ask $file take copies lines
		ask $file add copies lines
	done
}

test_recalled_copies_are_where_addr2line_sees_them() {
	local offsets
	ask program add
	ask program add copies lines
	# In a position-independent program of GNU ld's, the code's offsets are its addresses.
	offsets=$(grep -o ':0x[0-9a-f]*' <<<"$out" | tr -d :)
	expect_equal "$(addr2line -fipse "$FIXTURES/program" <<<"$offsets" | sed 's/ at .*//; s/.* //' |
		paste - - | sort)" "$(seq -f $'add\tf%g' 0 $((UNITS - 1)) | sort)"
}

test_a_damaged_answer_is_found_again() {
	local kinds file
	ask program add
	for kinds in copies:lines lines:copies; do
		file=$(echo cache/perf-probe/*."${kinds%:*}"-*.index)
		cp "$file" intact
		# The first item, which follows a header of 128 bytes.
		printf 'a bad first item' | dd of="$file" bs=1 seek=136 conv=notrunc status=none
		ask program add "${kinds#*:}"
		expect_contains "$err" 'is damaged'
		cmp "$file" intact
		truncate -s -1 "$file"
		ask program add "${kinds#*:}"
		cmp "$file" intact
	done
}

# A file's name has only a hash of its question, which another question may share.
test_the_answer_to_another_question_is_not_taken() {
	local kind file
	ask program add
	mv cache/perf-probe other
	ask program take
	for kind in copies lines; do
		file=$(echo cache/perf-probe/*."$kind"-*.index)
		cp "$file" "intact.$kind"
		cp other/*."$kind"-*.index "$file"
	done
	ask program take copies lines
	for kind in copies lines; do cmp cache/perf-probe/*."$kind"-*.index "intact.$kind"; done
}

test_the_matches_among_many_symbols_are_reused() {
	local reused
	seq 50000 | awk '{ printf ".type f%d, @function\nf%d: ret\n.size f%d, 1\n", $1, $1, $1 }' >many.s
	gcc -shared -nostdlib -Wl,--build-id -o many many.s
	for reused in '' matches; do
		probe -v -x ./many -D 'f4999?'
		expect_equal "$(sed -nE 's/^Using the index .*\.(matches)-.*/\1/p' <<<"$err" | uniq)" "$reused"
		expect_equal "$(grep -o '0x.*' <<<"$out" | sort)" \
			"$(nm many | sed -nE 's/^0*(.*) t f4999.$/0x\1/p' | sort)"
	done
	probe -x ./many -D 'f4998?'
	expect_contains "$out" /f49980
}
