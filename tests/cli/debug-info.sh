# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Where debug info is found, the forms in which it is read, and what is refused.
# needs: binutils-gold dwz

# shellcheck source=tests/lib/debug-forms.sh
source "$TOP/tests/lib/debug-forms.sh"

setup() {
	build_forms "${!GCC_FORMS[@]}"
	mkdir other && (cd other && parcel gcc -O1 && detach_debug_info)
}

take() { cp "$FIXTURES/$1"/* .; }

# By the x86-64 calling convention, the second parameter is in %si.
expect_dwarf() {
	probe "$@" -D 'ship count'
	expect_matches "$out" ":$(entry_offset "$FIXTURES/plain/parcel" ship) count=%si:s32\$"
	expect_equal "$err" ''
}

describe() {
	local spec specs=()
	for spec in "${PARCEL_SPECS[@]}"; do specs+=(-D "$spec"); done
	probe -x "$FIXTURES/$1/parcel" "${specs[@]}"
	expect_equal "$err" ''
	out=${out//"$FIXTURES/$1/"/}
}

# The code is the same in all. tests/live/debug-info.sh proves the values themselves.
test_every_form_reads_like_the_plain_one() {
	local form plain
	describe plain
	plain=$out
	expect_equal "$(grep -c /stamp <<<"$plain")" 2
	for form in "${!GCC_FORMS[@]}"; do
		# Without the note that holds a build ID, the data lies elsewhere.
		[[ $form == debuglink-checksum ]] && continue
		describe "$form"
		expect_equal "$out" "$plain"
	done
}

test_debuglink_in_each_place() {
	take debuglink
	mkdir -p .debug "root/usr/lib/debug$PWD"
	expect_dwarf -x ./parcel
	mv parcel.debug .debug/
	expect_dwarf -x ./parcel
	mv .debug/parcel.debug "root/usr/lib/debug$PWD/"
	expect_dwarf -x ./parcel --symfs root
}

test_absence_names_the_places_and_the_remedy() {
	cp "$FIXTURES/debuglink/parcel" .
	probe_fails 'Looked in:' -x ./parcel --symfs root -D 'ship count'
	expect_contains "$err" "$PWD/.debug/parcel.debug"
	expect_contains "$err" "$(by_build_id root parcel)"
	expect_contains "$err" 'Rebuild it with -g'
}

test_absence_names_the_package() {
	mkdir -p root/{etc,usr/bin,var/lib/dpkg/info}
	cp "$FIXTURES/debuglink/parcel" root/usr/bin/
	echo ID=debian >root/etc/os-release
	printf '/.\n/bin\n/bin/parcel\n' >root/var/lib/dpkg/info/post.office:amd64.list
	printf '/.\n/bin\n/bin/parcels\n' >root/var/lib/dpkg/info/other.list
	probe_fails 'The package post.office-dbgsym' -x root/usr/bin/parcel --symfs "$PWD/root" -D 'ship count'
	rm -r root/var
	printf 'ID="rocky"\nID_LIKE="rhel centos fedora"\n' >root/etc/os-release
	probe_fails 'dnf debuginfo-install' -x root/usr/bin/parcel --symfs "$PWD/root" -D 'ship count'
}

test_advice_quotes_the_path() {
	mkdir -p root/{etc,usr/bin}
	cp "$FIXTURES/debuglink/parcel" 'root/usr/bin/a;b'
	echo ID=fedora >root/etc/os-release
	probe_fails "rpm -qf '/usr/bin/a;b')" -x 'root/usr/bin/a;b' --symfs root -D 'ship count'
}

test_symfs_however_it_is_spelt() {
	local root
	mkdir -p root/usr/{bin,lib/debug/usr/bin}
	cp "$FIXTURES/debuglink/parcel" root/usr/bin/
	cp "$FIXTURES/debuglink/parcel.debug" root/usr/lib/debug/usr/bin/
	for root in "$PWD/root" "$PWD/root/" root ./root/; do
		expect_dwarf -x root/usr/bin/parcel --symfs "$root"
	done
}

test_debug_file_option() {
	cp "$FIXTURES/debuglink/parcel" .
	expect_dwarf -x ./parcel --debug-file "$FIXTURES/debuglink/parcel.debug"
	probe_fails "its build ID is $(build_id "$FIXTURES/other/parcel"), not $(build_id parcel)" \
		-x ./parcel --debug-file "$FIXTURES/other/parcel.debug" -D ship
	probe_fails 'No such file' -x ./parcel --debug-file absent -D ship
}

test_linked_file_of_another_build_is_refused() {
	cp "$FIXTURES/debuglink/parcel" "$FIXTURES/other/parcel.debug" .
	probe_fails "its build ID is $(build_id "$FIXTURES/other/parcel"), not $(build_id parcel)" -x ./parcel -D 'ship count'
}

test_checksum_stands_in_for_a_build_id() {
	take debuglink-checksum
	expect_equal "$(build_id parcel)" ''
	expect_dwarf -x ./parcel
	echo >>parcel.debug
	probe_fails 'is from another build' -x ./parcel -D 'ship count'
}

test_dwz_file_by_build_id_missing_and_stale() {
	take dwz
	mv common "$(by_build_id root common)"
	expect_dwarf -x ./parcel --symfs root
	probe_fails 'to common, which is missing' -x ./parcel -D 'ship count'
	probe -x ./parcel -D ship
	expect_contains "$err" 'which is missing'
	cp "$FIXTURES/dwz-strings/common" .
	probe_fails "its build ID is $(build_id common), not $(build_id "$FIXTURES/dwz/common")" -x ./parcel -D 'ship count'
}

test_dwo_files_moved_missing_and_stale() {
	mkdir built moved
	(cd built && parcel gcc -gsplit-dwarf)
	mv built/* moved/
	expect_dwarf -x moved/parcel
	rm moved/parcel.dwo
	mkfifo built/parcel.dwo
	probe -x moved/parcel -D stamp
	expect_contains "$err" 'some inlined calls and variables cannot be found'
	expect_contains "$err" "$PWD/built/parcel.dwo is not a regular file"
	cp moved/parcel-main.dwo moved/parcel.dwo
	probe_fails 'moved/parcel.dwo (from another build)' -x moved/parcel -D 'ship count'
}

test_type_units_in_a_package_are_read_or_named_as_unreadable() {
	local plain
	describe plain
	plain=$out
	mkdir "$FIXTURES/typed-package" && cd "$FIXTURES/typed-package" || return
	parcel gcc -gdwarf-4 -gsplit-dwarf -fdebug-types-section
	pack_dwo dwp
	if pkg-config --atleast-version=0.191 libdw; then
		describe typed-package
		expect_equal "$out" "$plain"
	else
		probe_fails 'elfutils cannot read the type units in' -x ./parcel -D 'ship parcel->weight'
	fi
}

test_mini_debug_info_gives_symbols() {
	cp "$FIXTURES/plain/parcel" .
	keep_mini_debug_info
	rm parcel.debug
	probe -x ./parcel -D route
	expect_equal "$out" "p:probe_parcel/route $PWD/parcel:$(entry_offset "$FIXTURES/plain/parcel" route)"
}
