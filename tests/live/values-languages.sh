# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # $params and $retval are for perf
# Values in Go, Rust and other builds of C++, against the programs' own logs.
# kernels: amd64-6.1 amd64-sid arm64-6.1 ppc64el-6.1
# needs: g++ clang rustc golang-go

# shellcheck source=tests/lib/values.sh
source "$TOP/tests/lib/values.sh"

setup() {
	GOARCH=${ARCH/ppc64el/ppc64le} GOCACHE=$CACHE/go CGO_ENABLED=0 go build -o queue "$SOURCES/queue.go"
	[[ $ARCH == amd64 ]] || return 0
	g++ -g -O0 -o objects-gcc-O0 "$SOURCES/objects.cc"
	clang++ -g -O0 -fstandalone-debug -o objects-clang-O0 "$SOURCES/objects.cc"
	clang++ -g -O2 -fstandalone-debug -o objects-clang-O2 "$SOURCES/objects.cc"
	"${RUSTC:-/usr/bin/rustc}" -g -o ledger-debug "$SOURCES/ledger.rs"
	"${RUSTC:-/usr/bin/rustc}" -g -O -o ledger-release "$SOURCES/ledger.rs"
}

test_go() {
	probe -x "$FIXTURES/queue" -a 'work=main.work n name.len queue.Limit name[0]:u8[2]' \
		-a 'main.work%return value=$retval' -a 'size=Queue.Size $params' -a 'descend=main.descend depth'
	traced "$FIXTURES/queue"
	expect_equal "$(hit_values work)" "$(logged work | sed 's/$/ len=2 Limit=4 name={104,105}/')"
	expect_equal "$(hit_values main_work__return)" "$(logged result)"
	expect_equal "$(hit_values size)" 'queue_Length=3 queue_Limit=4 unit='{8,9}
	expect_logged descend
}

test_go_runs_on_with_every_line_probed() {
	"$FIXTURES/queue" >unprobed
	probe -x "$FIXTURES/queue" 'line=queue.go;*'
	traced "$FIXTURES/queue"
	expect_equal "$(<log)" "$(<unprobed)"
	(($(grep -c ' line[_0-9]*: ' trace) > 500)) || fail "too few hits" "$(head trace)"
}

test_go_stack_and_globals() {
	probe -x "$FIXTURES/queue" -a 'main.tally:0 pair tallies' -a 'main.tally:5 seen'
	expect_lacks "$err" Warning
	traced "$FIXTURES/queue"
	expect_equal "$(hit_values main_tally)" 'pair={5,6} tallies=21'
	expect_equal "$(hit_values main_tally_L5)" 'seen={0,6}'
}

if [[ $ARCH == amd64 ]]; then
	test_cxx() {
		local build
		for build in gcc-O0 clang-O0 clang-O2; do check_objects "$FIXTURES/objects-$build"; done
	}

	test_rust() {
		local build
		for build in debug release; do
			probe -x "$FIXTURES/ledger-$build" -a 'post number memo=memo.length:u items=items.length:u' \
				-a 'deposit amount self.balance'
			[[ $build == release ]] || probe -x "$FIXTURES/ledger-$build" -a 'item=post items[1]:u' -a 'stamp day'
			traced "$FIXTURES/ledger-$build"
			expect_logged post deposit
			[[ $build == release ]] || { expect_logged stamp && expect_equal "$(hit_values item)" items={8,8,8}; }
			probe -d '*'
		done
	}
fi
