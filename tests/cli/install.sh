# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# make install, into a temporary root. tests/live/package.sh installs the .deb and a fresh clone.
# needs: asciidoctor man-db

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

prefix='/opt/my tools'
root="$FIXTURES/root$prefix"

# tests/live/package.sh may be making the same man pages.
make_in() { flock "$TOP/Makefile.perf" make -s -C "$TOP" -f Makefile.perf "prefix=$prefix" "DESTDIR=$1" "${@:2}"; }

setup() {
	build_program program
	make_in "$PWD/root" install
}

test_it_stays_under_the_prefix_and_hides_nothing() {
	expect_equal "$(find "$FIXTURES/root" ! -type d ! -path "$root/*")" ''
	expect_equal "$(ls "$root/bin")" perf-probe
	expect_equal "$(cd "$root/share" && find . ! -type d ! -path './doc/perf-probe/*' | sort)" \
		./bash-completion/completions/perf-probe ./zsh/site-functions/_perf-probe
	expect_lacks "$(PATH=$root/bin:$PATH man -w perf-probe 2>&1)" "$root"
	expect_equal "$(PATH=$root/libexec/perf-probe:$PATH man -w perf-probe)" \
		"$root/libexec/perf-probe/man/man1/perf-probe.1"
}

test_perf_probe_is_perf_probe() {
	PERF=$root/bin/perf-probe run_perf 0 -x "$FIXTURES/program" -D plain
	expect_equal "$out" "p:probe_program/plain $FIXTURES/program:$(entry_offset "$FIXTURES/program" plain)"
	PERF=$root/bin/perf-probe run_perf 0 --help
	expect_matches "$out" '^PERF-PROBE\(1\).*PERF_PROBE_TRACEFS'
}

test_perf_test_runs_there() {
	PERF=$root/libexec/perf-probe/perf run_perf 0 test 'Inlined copies'
	expect_matches "$out$err" 'Inlined copies are probed *: Ok'
}

test_clean_and_uninstall_spare_the_files_of_others() {
	mkdir -p out/util/target shared
	touch out/{perf,perf.o,util/target/target.o,notes} shared/{browser.adoc,notes}
	make_in "$PWD" clean "O=$PWD/out"
	make_in "$PWD" uninstall docdir=/shared
	expect_equal "$(find out shared -type f)" out/notes shared/notes
}

test_uninstall_leaves_no_file() {
	cp -a "$FIXTURES/root" .
	make_in "$PWD/root" uninstall
	expect_equal "$(find root ! -type d)" ''
}
