# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# What --complete offers, and what Tab then does in bash and in zsh.
# needs: g++ kmod tmux zsh

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"
# shellcheck source=tests/lib/tmux.sh
source "$TOP/tests/lib/tmux.sh"

setup() {
	build_program 'my program'
	build_module module.ko
	objcopy -g -R .note.gnu.build-id --redefine-sym 'far_away=far$(touch harm)' --redefine-sym early=farther \
		--redefine-sym "split=far';harm'" --redefine-sym 'plain=net/http.(*Server).Serve' 'my program' hostile
	g++ -g -O1 -o shapes "$SOURCES/shapes.cc"
}

before_each() {
	fake_tracefs
	cp "$FIXTURES"/* .
	printf '%s\n' 'p:probe/vfs_read _text+16' 'p:mine/vfs_write _text+32' >tracefs/kprobe_events
}

# offers LINE EXPECTED_LINE...
offers() {
	probe --complete "perf probe $1"
	expect_equal "$out$err" "${@:2}"
}

test_each_kind_of_word() {
	local target="-x 'my program'"
	offers '--max-p' 'words --max-p' --max-probes
	offers "$target pla" 'parts pla' plain plain_alias
	offers "$target -fa name=plain_" 'parts plain_' plain_alias
	offers "$target --vars=rar" 'words rar' rarely
	offers "$target -D 'plain " 'parts ' number request
	offers "$target plain number r" 'parts r' request
	offers "$target \"plain x=request->extent.s" 'parts s' start
	offers "$target 'plain request->path:us" 'parts us' ustring
	offers "$target 'plain%r" 'parts r' return
	offers '-d ' 'words ' mine:vfs_write probe:vfs_read
	offers '-l vfs_r' 'words vfs_r' vfs_read
	offers '--trace vfs_read --cal' 'words --cal' --call-graph --calls
	offers '--trace vfs_read -- ./se' 'files ./se'
	offers '-k /boot/' 'files /boot/'
	offers '-m ./' 'files ./'
	offers '--symfs ' 'directories '
	offers '-x absent pla' 'parts pla'
}

test_modules_loaded_and_installed() {
	local modules=lib/modules/9.9
	mkdir -p proc/sys/kernel $modules
	echo 9.9 >proc/sys/kernel/osrelease
	echo 'nf_loaded 16384 0 - Live 0x0' >proc/modules
	printf '%s\n' 'kernel/net/nf-nat.ko.xz: kernel/lib/nf_needed.ko' 'kernel/fs/xfs.ko:' >$modules/modules.dep
	PERF_PROBE_PROCFS=$PWD/proc offers '--symfs . -m nf' 'words nf' nf_loaded nf_nat
}

test_functions_of_loaded_modules() {
	load_module module.ko
	offers '--symfs root clon' 'parts clon' cloned
	offers '--symfs root bpf' 'parts bpf'
	offers "--symfs root 'plain n" 'parts n' number
}

test_special_names_inside_single_quotes() {
	offers '-x shapes twice' 'parts twice'
	offers "-x shapes 'twice<i" 'parts twice<i' 'twice<int>'
	offers "-x shapes 'sum=geometry::Box::operator+ s" 'parts s' step
	offers "-x shapes 'geometry::Box::operator bool t" 'parts t' this
	offers "-x hostile 'far" 'parts far' 'far$(touch harm)' farther
	offers '-x hostile "far' 'parts far' farther
}

test_the_command_of_perf() {
	probe --complete 'perf --no-pager pr'
	expect_equal "$out" 'words pr' probe
	probe --complete 'perf record ./se'
	expect_equal "$out" 'files ./se'
}

test_it_changes_nothing_and_offers_no_shell_syntax() {
	offers '-d vfs_read -x hostile -a farther -a far' 'parts far' farther
	expect_equal "$(wc -l <tracefs/kprobe_events) $(<tracefs/uprobe_events)" '2 '
}

# completes TYPED LINE: Tab turns the one into the other.
completes() {
	keys C-u
	type_text "perf-probe $1"
	keys Tab '#'
	await "perf-probe $2#"
}

press_tab_in_each_place() {
	local target='-x my\ program'
	completes --max-p '--max-probes '
	completes '-x my' "$target "
	completes '--exec=hos' '--exec=hostile '
	completes "$target -L rar" "$target -L rarely "
	completes "$target --add=log_p" "$target --add=log_path"
	completes "$target 'log_p" "$target 'log_path"
	completes "$target 'plain number req" "$target 'plain number request"
	completes "$target -D \"plain request->ext" "$target -D \"plain request->extent"
	completes "$target plain request-\\>pa" "$target plain request-\\>path"
	completes "-x hostile 'net/" "-x hostile 'net/http.(*Server).Serve"
	completes "-x hostile -L 'net/http.(*S" "-x hostile -L 'net/http.(*Server).Serve' "
	completes "-x shapes 'twice<i" "-x shapes 'twice<int>"
	completes "-x hostile 'far\$" "-x hostile 'far\$(touch harm)"
	completes '-d probe:v' '-d probe:vfs_read '
}

link_as_installed() {
	mkdir bin
	ln -s "$PERF" bin/perf-probe
	PATH=$PWD/bin:$PATH
}

test_bash() {
	link_as_installed
	open_terminal
	enter "source ${TOP@Q}/completion/perf-probe.bash; echo ready \$?"
	await $'ready 0\n$'
	press_tab_in_each_place
}

test_zsh() {
	link_as_installed
	ln -s "$TOP/completion/perf-probe.zsh" bin/_perf-probe
	open_terminal zsh -f
	enter 'bindkey -e; fpath+=($PWD/bin); autoload compinit; compinit -Du; echo ready $?'
	await $'ready 0\n$'
	press_tab_in_each_place
}
