# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Without -m, -L looks in the loaded modules as -a does.
# needs: kmod

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

setup() { build_module module.ko; }

test_lines_of_a_function_an_inlined_one_and_a_file() {
	local range
	load_module "$FIXTURES/module.ko"
	for range in 'plain:sink = request->id' 'inlined:consume(value)' 'pieces.c:sink = request->id'; do
		probe --symfs root -L "${range%%:*}"
		expect_contains "$out" "${range#*:}"
	done
}

test_a_misspelt_name_downloads_nothing() {
	local id
	id=$(readelf -n "$FIXTURES/module.ko" | sed -n 's/.*Build ID: //p')
	install -D "$FIXTURES/module.ko" "server/buildid/$id/debuginfo"
	strip -g -o stripped.ko "$FIXTURES/module.ko"
	load_module stripped.ko
	export DEBUGINFOD_URLS=file://$PWD/server DEBUGINFOD_CACHE_PATH=$PWD/downloads
	probe_fails 'not found' --symfs root -L palin
	[[ ! -e downloads/$id/debuginfo ]] || fail 'it was downloaded'
	probe --symfs root -L plain
	cmp "downloads/$id/debuginfo" "$FIXTURES/module.ko"
}
