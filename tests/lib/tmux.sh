# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A real terminal: a tmux server on a socket in the test's folder, which ends with the test.

term() { tmux -u -S "$terminal_socket" "$@"; }

# open_terminal [COMMAND...]: 80x24, by default with bash. Its prompt is "$", and perf is $PERF.
open_terminal() {
	if ((!$#)); then
		open_terminal bash --norc --noprofile
		await '$'
		return
	fi
	terminal_socket=$PWD/tmux
	trap 'term kill-server' EXIT
	HOME=$PWD PS1='$ ' LC_ALL=C.UTF-8 term -f /dev/null new-session -d -x 80 -y 24 \
		env -u NO_COLOR -u PAGER -u PERF_PAGER -u LESS 'PS1=$ ' "$@" \; set status off \; set escape-time 0
}

keys() { term send-keys "$@"; }
type_text() { term send-keys -l -- "$1"; }
enter() { term send-keys -l -- "$1" \; send-keys Enter; }
screen() { term capture-pane -p; }
screen_with_colours() { term capture-pane -pe; }

# await TEXT...: waits until the screen shows them all, and sets $shown.
await() {
	local text deadline=$((SECONDS + 90))
	while shown=$(screen); do
		for text in "$@" ''; do [[ $shown == *"$text"* ]] || break; done
		[[ $text ]] || return 0
		((SECONDS < deadline)) || break
		if [[ ${IN_GUEST:-} ]]; then sleep 0.5; else sleep 0.03; fi
	done
	fail "the screen never showed: $text" "$shown"
}

# Keys that come earlier are echoed by the terminal, and shift all that is printed later.
await_browser() { await ' perf probe: '; }
