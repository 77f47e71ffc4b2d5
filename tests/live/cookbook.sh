# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Runs each section of Documentation/cookbook.adoc as a test, against the output that it shows.
# kernels: amd64-6.1
# needs: jq procps libpq5 libxml2

COOKBOOK=$TOP/Documentation/cookbook.adoc

# Unpacked, since installing it would start a server on this machine.
fetch_postgres() {
	local server
	refresh_apt amd64
	server=$(private_apt amd64 apt-cache depends postgresql | awk '$1 == "Depends:" { print $2 }')
	unpack_package amd64 "$server" "$1" && unpack_package amd64 "${server/-/-client-}" "$1"
}

setup() {
	source "$TOP/scripts/lib/common.sh"
	once "$CACHE/postgres" fetch_postgres "$CACHE/postgres"
	ln -s "$CACHE"/postgres/usr/lib/postgresql/*/bin postgres-bin
	ln -s "$TOP/samples" .
	eval "$(grep '^ gcc ' "$COOKBOOK")"
}

perf() { "$PERF" "$@"; }

# Evens out spaces, and what differs between runs: durations, times, addresses and process IDs.
even_out() {
	sed -E 's/[[:space:]]+/ /g; s/^ //; s/ $//; s/[0-9]+(\.[0-9]+)?[num]?s\b/DURATION/g; s/[0-9]+\.[0-9]{6}/TIME/
		s/\b[0-9a-f]{12,16}\b/ADDRESS/g; s/^([a-z]+) [0-9]+ /\1 PID /'
}

# check_command COMMAND EXPECTED_LINES: it succeeds, and prints those lines in that order.
check_command() {
	local rest line pattern
	echo "\$ $1"
	eval "$1" >output 2>&1 </dev/null || fail "it failed:" "$(<output)"
	rest=$'\n'$(even_out <output)$'\n'
	while read -r line; do
		[[ $line ]] || continue
		pattern=$(printf %q "$line")
		pattern=$'*\n'${pattern//.../*}$'\n'
		# shellcheck disable=SC2053,SC2295 # it is a pattern
		[[ $rest == $pattern* ]] && rest=$'\n'${rest#$pattern} && continue
		fail "expected the line: $line" 'in:' "$(<output)"
	done < <(even_out <<<"$2")
}

# The server runs from a file that only its own mount namespace has.
start_container() {
	# shellcheck disable=SC2016
	unshare --mount sh -c 'mount -t tmpfs none /mnt && cp "$0" /mnt && exec /mnt/server' "$FIXTURES/server" &
	container=$!
	trap 'kill $container' EXIT
	until [[ $(<"/proc/$container/comm") == server ]]; do sleep 0.5; done
}

start_disk() {
	modprobe null_blk
	while dd if=/dev/nullb0 of=/dev/null iflag=direct count=5 status=none; do sleep 0.2; done &
	reader=$!
	trap 'kill $reader; until rmmod null_blk; do sleep 0.5; done' EXIT
}

# It refuses to run as root, but needs root's way into the fixtures.
start_postgres() {
	local as_daemon=(setpriv --reuid=1 --regid=1 --clear-groups --securebits=+no_setuid_fixup
		--inh-caps=+dac_override --ambient-caps=+dac_override)
	export PATH=$FIXTURES/postgres-bin:$PATH PGDATA=$PWD/data PGHOST=$PWD PGDATABASE=postgres PGUSER=daemon
	"${as_daemon[@]}" initdb --no-sync --no-locale >initdb.log
	"${as_daemon[@]}" pg_ctl start -t 300 -l postgres.log -o "-k $PWD -h '' -F" >/dev/null
	# shellcheck disable=SC2064 # the array is local
	trap "${as_daemon[*]} pg_ctl stop -m immediate" EXIT
}

run_section() {
	local line command='' expected=''
	cp "$FIXTURES/server" .
	case $1 in
	*container*) start_container ;;
	*disk*) start_disk ;;
	*SQL*) start_postgres ;;
	esac
	while IFS= read -r line; do
		if [[ $line == '$ '* || $line == ---- ]]; then
			[[ -z $command ]] || check_command "$command" "$expected"
			command=${line:2} expected=''
			[[ $line != ---- ]] || command=''
		else
			expected+=$line$'\n'
		fi
	done < <(awk -v title="== $1" '/^== / { inside = $0 == title } inside' "$COOKBOOK")
	[[ -e output ]] || fail 'the section has no command'
	expect_no_probes
}

while read -r title; do
	name=${title//[^A-Za-z ]/} name=${name// /_}
	eval "test_${name,,}() { run_section ${title@Q}; }"
done < <(sed -n 's/^== //p' "$COOKBOOK")
