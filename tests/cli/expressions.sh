# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The expressions that tracefs can fetch, and where a spec splits into arguments.
# shellcheck disable=SC2016

setup() {
	cat >own.c <<-'END'
		struct link { struct link *next; };
		__attribute__((noipa)) long work(struct link *p, long a, long *b) { return a + *b + !p; }
		int main(void) { return work(0, 1, &(long){ 2 }); }
	END
	cat >other.c <<-'END'
		#include <stddef.h>
		#include <stdio.h>
		struct link { struct link *next; };
		struct node { char tag; short ids[5]; struct link link; long weight; } node;
		enum { LAST_ID = 4 } last;
		struct twin { int one; } first;
		__attribute__((constructor)) static void tell(void) {
			printf("%zu %zu %zu\n", offsetof(struct node, ids[LAST_ID]),
			       offsetof(struct node, weight) - offsetof(struct node, link), sizeof(node));
		}
	END
	echo 'struct twin { int two; } second;' >third.c
	$CC -g -O2 -o program own.c other.c third.c
}

# fetches ARGUMENTS OPERANDS
fetches() {
	probe -x "$FIXTURES/program" -D "work $1"
	expect_equal "${out#* * }" "$2"
}

refuses() { probe_fails "$2" -x "$FIXTURES/program" -D "work $1"; }

test_constant_offsets_are_those_of_the_compiler() {
	local id weight size
	read -r id weight size < <("$FIXTURES/program")
	fetches '((struct node *)p)->ids[LAST_ID] container_of(p, struct node, link)->weight sizeof(struct node)' \
		"ids=+$id(%di):s16 weight=+$weight(%di):s64 sizeof_node=\\$size:x64"
	fetches 'x=*(b + 2) y=((u16 *)$arg3)[1 << 2] z=b@2' 'x=+16(%dx):s64 y=+8(%dx):x16 z=+0(%dx):s64[2]'
}

test_spaces() {
	fetches 'a -8(%sp) *b @0x10 %si' 'a=%si:s64 -8(%sp) b=+0(%dx):s64 @0x10 %si'
	fetches 'x=(int) a y=*(b - 1):u z=(a) + 0 w=(a) v=1 < 2 ? a : 0:x' 'x=%si:s32 y=-8(%dx):u64 z=%si:s64 w=%si:s64 v=%si:x64'
}

test_the_rest_is_refused_with_its_cause() {
	refuses 'a - *b' '--trace can compute it'
	refuses 'b[a]' '--trace can compute it'
	refuses 'b@a' '--trace can compute it'
	refuses 'a:ip' '--trace shows it'
	refuses '*this_cpu_ptr(b)' 'is for probes in the kernel'
	refuses 'a / (1 - 1)' 'divides by zero'
	refuses '(int)a << 32' 'shifts a number of 32 bits too far'
	refuses '((struct twin *)p)->one' "mean different things by the type 'struct twin'"
	probe_misused 'less nesting' -D "work $(printf '(%.0s' {1..300})a"
	probe_misused 'to be shorter' -D "work a$(printf '+a%.0s' {1..3000})"
}

# The compiler reads each name back, and must come to the member that is missing.
test_missing_parts_are_named_in_c() {
	local argument names
	cat >wide.c <<-'END'
		struct wide { long a; long double c; };
		__attribute__((noipa)) long work(void *p, struct wide (*rows)[2]) { return !p + !rows; }
		#ifdef NAMES
		#include <stdio.h>
		int main(void) {
			struct wide all[4], (*rows)[2] = (void *)all;
			void *p = all;
			long double *named[] = { NAMES };
			for (unsigned i = 0; i < sizeof(named) / sizeof(*named); i++)
				printf("%d ", named[i] == &all[i].c);
		}
		#else
		int main(void) { return work(0, 0); }
		#endif
	END
	$CC -g -O2 -o wide wide.c
	for argument in '*(struct wide *)p' '*rows' '**rows' '*&rows[0]'; do
		probe -x wide -D "work $argument"
		names=${err#*recorded without } names=${names%%: *}
		$CC -DNAMES="&${names//, /, \&}" -o named wide.c
		expect_matches "$(./named)" '^(1 )+$'
	done
	probe -x wide -D 'work *rows[0]@2'
	expect_contains "$err" 'without (*rows[0]@2)[0].c, (*rows[0]@2)[1].c:'
}

# Only numbers have an order, and only BPF compares them.
test_an_escaped_character_is_a_number() {
	refuses "\$arg2 < 'a'" '--trace can compute it'
	refuses "\$arg2 < '\\n'" '--trace can compute it'
	refuses "\$arg2 < '\\x41'" '--trace can compute it'
	refuses '$arg2 < "\n"' 'is a string'
}

test_a_bad_operand_is_quoted_without_garbage() {
	refuses '+$arg1(@node)' "The offset '%di' is not a number"
	expect_lacks "$err" '@node'
}
