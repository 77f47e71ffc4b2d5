# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# Installs what the programs in this folder include and read. It uses the current folder.
gather_libraries() {
	need_packages libstb-dev libjsmn-dev libqoi-dev libxxhash-dev fonts-dejavu-core sound-theme-freedesktop duktape-dev
	# Its #line directives name files that the package lacks.
	sed '/^#line /d' /usr/share/duktape/duktape.c >duktape.c
	cp /usr/share/duktape/*.h .
	export CPATH=$PWD
}
