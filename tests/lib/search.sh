# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# agrees_with_libdw FILE [UNITS]: with a new index and with a reused one. The scanner must read all
# but UNITS units itself.
agrees_with_libdw() {
	local first
	echo "+ compare-search $1" >&2
	first=$("$BUILD/tests/tools/compare-search" "$1")
	expect_matches "$first" "^[1-9][0-9]* functions, [1-9][0-9]* files, [1-9][0-9]* ranges, ${2:-0} units left"
	expect_equal "$("$BUILD/tests/tools/compare-search" "$1")" "$first"
}

# forms_agree_with_libdw FORM...: those of tests/lib/debug-forms.sh. Split units are libdw's to read.
forms_agree_with_libdw() {
	local form
	build_forms "$@"
	for form; do
		agrees_with_libdw "$PWD/$form/parcel" "$([[ $form == *dw[op]* ]] && echo 2)"
	done
}
