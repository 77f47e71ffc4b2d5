# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The man pages against the program.
# needs: asciidoctor man-db

setup() { make -s -C "$TOP" -f Makefile.perf man "O=$PWD"; }

commands() {
	"$PERF" --help | sed -n 's/^   \([a-z]\+\)  .*/\1/p' | grep -vx 'help\|version' || fail '--help lists no command'
}

# Each option on a line of its own, as "-a, --add" or "--json".
OPTION='(-[[:alnum:]](, --[[:alnum:]-]+)?|--[[:alnum:]-]+)'

options_in_usage() { { "$PERF" "$1" -h 2>&1 || true; } | sed -nE "s/^ {4,8}$OPTION( .*)?$/\1/p" | sort; }

options_in_page() {
	sed -n '/^== OPTIONS/,/^== /p' "$TOP/Documentation/perf-$1.adoc" | tr -d '*' |
		sed -nE "s/^$OPTION([ =[].*|, --no-.*)?::( .*)?$/\1/p" | sort
}

test_pages_and_usage_list_the_same_options() {
	local command
	expect_contains "$(options_in_usage probe)" $'-a, --add\n'
	for command in $(commands); do
		diff -u --label "perf $command -h" <(options_in_usage "$command") \
			--label "perf-$command.adoc" <(options_in_page "$command")
	done
}

test_each_command_has_a_page_with_the_usual_sections() {
	local command section
	for command in $(commands); do
		for section in NAME SYNOPSIS DESCRIPTION OPTIONS EXAMPLES 'EXIT STATUS' 'SEE ALSO'; do
			grep -qx ".SH \"$section\"" "$FIXTURES/man/perf-$command.1" ||
				fail "perf-$command.adoc lacks $section"
		done
	done
}

test_help_shows_our_page_from_the_tree() {
	probe --help
	expect_matches "$out" '^PERF-PROBE\(1\).*PERF_PROBE_TRACEFS'
}

test_help_needs_no_tools() {
	local page
	mkdir empty
	PATH=$PWD/empty probe --help
	cmp .stdout "$TOP/Documentation/perf-probe.adoc"
	for page in perf $(commands | sed 's/^/perf-/'); do
		PATH=$PWD/empty run_perf 0 help "${page#perf-}"
		cmp .stdout "$TOP/Documentation/$page.adoc"
	done
}
