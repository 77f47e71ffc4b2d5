# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # variables in quotes are for the shell in the terminal
# perf probe --tui in tmux, with real keys. tests/live/browser.sh watches hits.
# needs: g++ kmod procps tmux

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"
# shellcheck source=tests/lib/tmux.sh
source "$TOP/tests/lib/tmux.sh"

setup() {
	build_program program
	build_module module.ko
	g++ -g -O1 -o shapes "$SOURCES/shapes.cc"
	build_program lost "-fdebug-prefix-map=$SOURCES=/nowhere"
	objcopy --strip-debug --remove-section=.note.gnu.build-id \
		--redefine-sym $'far_away=far\e]0;harm\a\xff' program bare
}

# launch ARGUMENTS: in a shell that afterwards says how it ended and how it left the terminal.
launch() {
	cp "$FIXTURES"/* .
	cat >run <<-EOF
		before=\$(stty -g)
		${ENVIRONMENT:-} "\$PERF" probe $1 >printed
		status=\$?
		[[ \$(stty -g) == "\$before" ]] && echo "restored, status \$status"
		read -r
	EOF
	open_terminal bash run
}

browse() {
	launch "$1"
	await_browser
}

expect_end() {
	await "restored, status $1"
	expect_equal "$(term display -p 'alternate #{alternate_on} cursor #{cursor_flag} keypad #{keypad_flag}')" \
		'alternate 0 cursor 1 keypad 0'
}

line_of() { grep -nF -m1 "$1" "$SOURCES/pieces.c" | cut -d: -f1; }

test_from_a_search_to_a_command() {
	local spec='plain number:x request->path:string request->extent.start'
	browse '-x program --tui'
	await '[Functions]' ' run_pieces'
	type_text 'AIN pl'
	await '2 of' '> plain ' plain_alias 'calls[PLAIN]++;'
	keys Enter
	await '[Source]' "* $(line_of 'sink = request->id') " 'number' 'struct request'
	keys Tab t t t Down Right Down Down Space Down Right Down Space
	await "$spec" "p:probe_program/plain " ":$(entry_offset program plain)" 'start=+16(%si):s32'
	keys q
	expect_end 0
	expect_equal "$(<printed)" "$PERF probe -x program -a '$spec'"
	expect_equal "$(<tracefs/uprobe_events)" ''
}

test_lines_returns_and_specs_by_hand() {
	local line=$(($(line_of 'sink = rarely(rank)') - $(line_of 'int log_path(')))
	browse '-x program --tui log_path'
	keys Home
	for ((i = 0; i < line; i++)); do keys Down; done
	await ">* $(line_of 'sink = rarely(rank)')" " log_path:$line" "log_path_L$line "
	keys r
	await 'log_path%return $retval' 'r:probe_program/log_path__return'
	keys e C-u
	type_text 'log_path rnak'
	await 'Did you mean'
	keys C-w
	enter 'first=path[0]'
	await 'first=+0(%si)'
	keys C-c
	expect_end 0
	expect_equal "$(<printed)" "$PERF probe -x program -a 'log_path first=path[0]'"
}

test_functions_that_share_a_name_or_are_only_inlined() {
	browse '-x program --tui helper'
	await '1 of 2' ' helper@pieces'
	keys o
	await '2 of 2'
	keys /
	await 'Function:'$'\n'
	enter inlined
	await 'inlined in ' 'consume(value);' 'p:probe_program/inlined '
}

test_the_kernel_comes_with_its_loaded_modules() {
	load_module "$FIXTURES/module.ko"
	browse '--symfs root --tui'
	await ' vfs_read' ' cloned '
	expect_lacks "$shown" bpf_prog
	enter plain
	await "* $(line_of 'sink = request->id') " 'struct request' 'p:probe/plain pie_ces:plain+0'
}

test_a_name_is_not_read_as_a_spec() {
	browse '-x shapes --tui'
	enter 'operator bool'
	await 'operator bool() const' 'p:probe_shapes/'
	keys q
	expect_end 0
	expect_equal "$(<printed)" "$PERF probe -x shapes -a 'operator\ bool'"
}

test_add_list_and_delete() {
	echo 'p:other/theirs _text+16' >tracefs/kprobe_events
	browse '-x program --tui plain'
	keys Tab Space a
	await 'Added probe_program:plain.'
	expect_equal "$(<tracefs/uprobe_events)" \
		"p:probe_program/plain $PWD/program:$(entry_offset program plain) number=%di:s32"
	keys Space a
	await 'Added probe_program:plain_1.'
	keys l
	await '> other:theirs' 'probe_program:plain_1'
	keys d n d
	await 'Delete other:theirs?'
	expect_lacks "$(<tracefs/kprobe_events)" '-:'
	keys y
	await 'Removed event: other:theirs'
	expect_contains "$(<tracefs/kprobe_events)" '-:other/theirs'
	keys q
	expect_end 0
	expect_equal "$(<printed)" "$PERF probe -x program -a 'plain number'" \
		"$PERF probe -x program -f -a plain" "$PERF probe -x program -d other:theirs"
}

test_it_browses_without_tracefs_or_source() {
	ENVIRONMENT='PERF_PROBE_TRACEFS=/nowhere' browse '-x lost --tui plain'
	await 'no source' "* $(line_of 'sink = request->id')  plain:3" 'p:probe_lost/plain '
	keys a
	await 'Nothing was added.'
	keys l
	await '[Probes]' /nowhere
	keys w h Escape
	await '[Source]'
}

test_an_edited_source_is_not_taken_for_the_builds() {
	cp "$SOURCES/verdicts.c" .
	gcc -g -o verdicts verdicts.c
	sed -i '1i /* one */\n/* two */' verdicts.c
	browse '-x verdicts --tui judge'
	await 'not the source of this build'
}

test_a_target_that_is_missing() {
	browse '-x absent --tui'
	await 'absent' '[Functions]'
	enter main
	keys Tab Space r w o n e Escape
	await '[Source]'
	keys q
	expect_end 0
}

test_names_stay_text_and_symbols_serve() {
	browse '-x bare --tui "far*"'
	await 'far\x1b]0' 'harm\x07\xff'
	expect_equal "$(term display -p '#{pane_title}')" "$(term display -p '#{host}')"
	keys C-u
	enter plain
	await "p:probe_bare/plain " ":$(entry_offset program plain)"
}

test_any_size_help_and_no_colour() {
	local size
	ENVIRONMENT=NO_COLOR=1 browse '-x program --tui split'
	keys '?'
	await 'search for all the words' 'quit and print the command line'
	keys x
	await 'int split(int number)'
	expect_lacks "$shown" 'consume(sink | 64)'
	[[ ! $(screen_with_colours) =~ $'\e'\[([0-9]*;)*(3[0-8]|4[0-8]|9[0-7]) ]] || fail 'there is colour' "$(screen_with_colours)"
	for size in 1x1 7x3 30x6 200x2; do
		term resize-window -x "${size%x*}" -y "${size#*x}"
		keys Tab Down Tab l h / Down Tab Escape
	done
	term resize-window -x 150 -y 50
	await 'consume(sink | 64)' 'q quit'
	expect_matches "$shown" 'split in .* Variables [^'$'\n'']*'$'\n''>'
}

# end_by SIGNAL DEPTH: the shell's child waits for its own, which is the browser.
end_by() {
	local pid
	browse '-x program --tui plain'
	await 'p:probe_program/plain '
	pid=$(term display -p '#{pane_pid}')
	for _ in $(seq "$2"); do pid=$(pgrep -P "$pid" -x perf); done
	kill "-$1" "$pid"
	expect_end $((128 + $(kill -l "$1")))
}

test_the_terminal_is_restored_after_sigterm() { end_by TERM 1; }
test_the_terminal_is_restored_after_sigkill() { end_by KILL 2; }

test_suspend_and_resume() {
	open_terminal
	enter '$PERF probe -x $FIXTURES/program --tui plain'
	await '[Source]'
	keys C-z
	await Stopped
	enter fg
	await '[Source]' 'p:probe_program/plain '
}

test_it_needs_a_terminal() {
	probe_fails '--tui needs a terminal' -x "$FIXTURES/program" --tui
	ENVIRONMENT=TERM=dumb launch '-x program --tui'
	await "terminal of type 'dumb'" 'restored, status 1'
}
