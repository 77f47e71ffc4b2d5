# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# No name from a file adds a line or a field to tracefs, or reaches the terminal as it is.

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

# Each replacement is as long as the name, so the tables of the file stay whole.
poison() {
	sed -i -e 's/far_away/f\nEVIL\x1bc/g' -e 's/log_path/l #\nEVIL/g' -e 's/number/n\nEVIL/g' \
		-e 's/extent/e \x1b[2J/g' -e 's/pieces\.c/\nEVIL\x9b.c/g' "$1"
}

setup() {
	local file
	build_program program
	build_vmlinux vmlinux
	build_module pieces.ko
	for file in program vmlinux pieces.ko; do poison $file; done
	cp program $'pro\nEVIL\e[2J gram'
}

# shellcheck disable=SC2016
each_command() {
	local target command words
	for target in "-x|$FIXTURES/program" "-x|$FIXTURES/pro"$'\nEVIL\e[2J gram' \
		"-k|$FIXTURES/vmlinux" "-m|$FIXTURES/pieces.ko"; do
		for command in "$@"; do
			IFS='|' read -rd '' -a words < <(printf '%s|%s\0' "$target" "$command")
			"$PERF" probe "${words[@]}" 2>&1 || (($? == 1))
		done
	done
}

# shellcheck disable=SC2016
test_terminal() {
	each_command '-F|*' '-v|-D|*' '-v|-D|?*EVIL*+1' '-D|*%return' '--explain|f*' '--explain|plain $params' \
		'-D|EVIL' '-D|plain EVIL' '-D|plain request->nope' '-V|plain' '-L|plain' '-D|plain:1000' \
		'--json|-D|*' '--export|-|f*' '-v|-f|f*' -l >output
	expect_contains "$(<output)" 'f\x0aEVIL\x1bc'
	expect_equal "$(grep -a '^EVIL' output)" ''
	expect_equal "$(tr -d '[:print:]\n\t' <output | od -c)" 0000000
}

test_tab_in_a_name() {
	build_program program
	sed -i 's/far_away/far\taway/g' program
	probe -x program -F 'far*'
	expect_equal "$out" 'far\\x09away' # the first backslash quotes it for a spec
	probe -x program -V 'far*'
	expect_contains "$out" $'\t@<far\\x09away+0>'
	probe_fails 'far\x09away' -x program -D far_away
}

# shellcheck disable=SC2016
test_tracefs() {
	local line='^p:[a-z_]+/[A-Za-z0-9_]+ [!$-~]+( [A-Za-z0-9_]+=[!$-~]+)*$'
	each_command '-D|[fl]*' '-D|plain $params' | grep -a '^[pr]:' >lines
	each_command '-f|[fl]*' '-f|plain $params' >/dev/null
	cat tracefs/?probe_events >>lines
	expect_contains "$(<tracefs/uprobe_events)" /f_EVIL_c
	expect_equal "$(grep -avE "$line" lines)" ''
}
