# SPDX-License-Identifier: GPL-2.0
# Makes gcc's unoptimized x86-64 assembly note its branches for breaker.c. Each FILE.s gives a
# FILE.noted.s, and the output is a table of their places in C. Moves leave the flags alone.

function emit(text) { print text >output }

function note(branch) {
	emit("movq step_count(%rip), %r11; leaq 1(%r11), %r10; movq %r10, step_count(%rip); movzwl %r11w, %r11d")
	emit("movl $" branch ", step_branches(,%r11,4); movq %rbp, step_frames(,%r11,8)")
}

FNR == 1 { output = FILENAME; sub(/s$/, "noted.s", output) }
$1 == ".file" && NF > 2 { files[$2] = $NF; gsub(/"/, "", files[$2]) }
$1 == ".loc" { place = files[$2] " " $3 }
$1 == ".type" && $3 == "@function" { name = $2; sub(/,/, "", name) }
match($0, /[\t $](malloc|calloc|realloc|free)(@|\(|$)/) { $0 = substr($0, 1, RSTART) "twin_" substr($0, RSTART + 1) }

$1 ~ /^j/ && ($1 != "jmp" || $2 ~ /^\*/) || $1 ~ /^cmov/ {
	places[++count] = name " " place
	note(count)
	emit($0)
	emit("movb $1, branch_marks+" ++marks "(%rip)")
	next
}

{ emit($0) }
/^\.L[0-9]+:/ && last !~ /^\.align/ { emit("movb $1, branch_marks+" ++marks "(%rip)") }
$0 == "\tmovq\t%rsp, %rbp" { note(0) }
{ last = $1 }

END {
	print "const char *const branch_places[] = { 0,"
	for (i = 1; i <= count; i++)
		print "\"" places[i] "\","
	print "};"
}
