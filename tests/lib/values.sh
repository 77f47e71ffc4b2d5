# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For fixtures that print, after a label, the very text that their probe must record.

# build_values OUTPUT COMPILER [OPTION...]
build_values() {
	[[ -e libvalues.so ]] || $CC -g -O2 -shared -fPIC -o libvalues.so "$SOURCES/values-library.c"
	# shellcheck disable=SC2016
	"${@:2}" -g -o "$1" "$SOURCES/values.c" -L. -lvalues '-Wl,-rpath,$ORIGIN'
}

# values_line TEXT: the point for the line of values.c that holds TEXT.
values_line() { echo "values.c:$(line_of "$SOURCES/values.c" "$1")"; }

# expect_logged EVENT...: each recorded what the program printed under its name.
expect_logged() {
	local event
	for event; do expect_equal "$event: $(hit_values "$event")" "$event: $(logged "$event")"; done
}

# check_objects PROGRAM: a build of objects.cc.
check_objects() {
	probe -x "$1" -a 'weigh factor this->count size this->price this->Priced.tag this->made stock' \
		-a 'restock item.count extra spare label=item.label._M_dataplus._M_p:string' \
		-a 'redeem ticket.number desk'
	traced "$1"
	expect_logged weigh restock redeem
	probe -d '*'
}
