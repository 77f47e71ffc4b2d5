# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # jq has variables of its own
# --json, read back with jq, and its keys against Documentation/json.adoc.
# needs: jq

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

setup() {
	build_program program
	objcopy --strip-debug --redefine-sym $'far_away=far\xff\e\x01\xc3\xa9' program hostile
}

program=$FIXTURES/program

# gives FILTER EXPECTED_LINE...: the output is one document, all of whose keys are documented.
gives() {
	local key manual
	manual=$(<"$TOP/Documentation/json.adoc")
	for key in $(jq -r '[paths[] | strings] | unique[]' .stdout); do
		[[ $manual == *"\`$key\`"* ]] || fail "json.adoc does not mention $key"
	done
	expect_equal "$(jq -rs "if map(.version) != [1] then error else .[0] end | $1" .stdout)" "${@:2}"
}

line_of() { grep -nF -m1 "$1" "$SOURCES/pieces.c" | cut -d: -f1; }

test_define() {
	local offset
	offset=$(entry_offset "$program" plain)
	probe --json -x "$program" -D 'plain id=request->id' -D plain%return
	gives '.error, (.probes[] | "\(.group):\(.event) \(.kind) \(.return) \(.path) \(.offset)")' null \
		"probe_program:plain uprobe false $program $offset" "probe_program:plain__return uprobe true $program $offset"
	gives '.probes[0].arguments[] | .name, .fetch, .expression' id '+0(%si)' 'request->id'
}

test_add_list_and_delete() {
	probe --json -x "$program" 'plain number'
	expect_equal "$err" ''
	gives '.probes[].definition' "$(<tracefs/uprobe_events)"
	echo 'p:other/odd' >tracefs/kprobe_events
	probe --json -l
	gives '.probes[] | "\(.event) \(.understood) \(.function) \(.arguments[0].name)"' 'odd false null null' 'plain true plain number'
	probe --json -l absent
	gives .probes '[]'
	probe --json -d plain
	gives '.deletions[] | "\(.group):\(.event) \(.outcome)"' 'probe_program:plain removed'
}

test_functions_with_any_bytes() {
	probe --json -x "$program" -F 'pl*'
	gives '.functions[]' plain plain_alias
	probe --json -x "$FIXTURES/hostile" -F 'far*'
	gives '.functions[] | gsub("\\\\(?<c>[^x])"; .c)' $'far\\xff\e\x01\xc3\xa9'
	! grep -q '[^ -~]' .stdout || fail 'it is not plain ASCII'
}

test_lines() {
	local first
	first=$(line_of 'int plain(')
	probe --json -x "$program" -L plain
	gives '.sources[].lines[].text' "$(sed -n "$first,/^}/p" "$SOURCES/pieces.c")"
	gives '.sources[] | .function, .path, (.lines[3] | .line, .number, .probeable)' \
		plain "$SOURCES/pieces.c" $((first + 3)) 3 true
}

test_variables() {
	probe --json -x "$program" -V plain --range
	gives '.places[] | .place, (.variables[] | "\(.name) \(.kind) \(.readable) \(.ranges[0].start)")' \
		plain+0 'number parameter true 0' 'request parameter true 0'
}

test_explain() {
	probe --json -x "$program" --explain 'inlined@pieces.c'
	gives '.targets[] | .file, .build_id' "$program" "$(build_id "$program")"
	gives "[.probes[].frames[1] | select(.function == \"run_pieces\").line] | sort[]" \
		"$(line_of 'inlined(one);')" "$(line_of 'inlined(one + 1);')"
}

test_failures_and_warnings_are_in_the_document() {
	run_perf 1 probe --json -q -x "$program" -D absent
	expect_equal "$err" ''
	gives '.error | .code, (.message | split("\n")[0])' ENOENT "Probe point 'absent' not found."
	probe --json -x "$program" -D 'split%return'
	gives '.warnings | join("\n")' "$err"
	expect_contains "$err" inlined
}
