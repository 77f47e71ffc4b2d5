# SPDX-License-Identifier: GPL-2.0
# make -f Makefile.perf [prefix=DIR] [DESTDIR=DIR] man|install|uninstall
#
# Only perf-probe goes on the PATH. All that bears the name of a file of the system's perf stays in
# a folder of its own, where man finds the pages exactly when that folder is on the PATH.

prefix ?= /usr/local
bindir ?= $(prefix)/bin
libexecdir ?= $(prefix)/libexec
datadir ?= $(prefix)/share
docdir ?= $(datadir)/doc/perf-probe
bashcompletiondir ?= $(datadir)/bash-completion/completions
zshcompletiondir ?= $(datadir)/zsh/site-functions
ASCIIDOCTOR ?= asciidoctor

home = $(DESTDIR)$(libexecdir)/perf-probe
VERSION = $(shell sed -n 's/.*PERF_VERSION "\(.*\)"/\1/p' version.h)
MAN_SOURCES := Documentation/perf.adoc $(wildcard Documentation/perf-*.adoc)
MAN_PAGES := $(MAN_SOURCES:Documentation/%.adoc=$(OUT)/man/%.1)
CAN_MAKE_PAGES := $(shell command -v $(ASCIIDOCTOR))

# What the program reads at run time, by the same path beside it as in the tree (util/base/self.h).
RUNTIME_FILES += $(MAN_SOURCES)

DOCUMENTS := README.md CHANGELOG.md $(wildcard Documentation/*.adoc)
EXTRA_PRODUCTS += $(MAN_PAGES)

.PHONY: man install uninstall runtime-links
man: $(MAN_PAGES)

$(MAN_PAGES) &: $(MAN_SOURCES) version.h
	@echo "  MAN     $(notdir $(MAN_PAGES))"
	@$(ASCIIDOCTOR) -b manpage --failure-level WARN -a 'mansource=perf-probe $(VERSION)' \
		-a 'manmanual=perf Manual' -D $(OUT)/man $(MAN_SOURCES)

install: $(PERF) $(if $(CAN_MAKE_PAGES),man)
	@echo "  INSTALL $(home)"
	@install -D $(PERF) '$(home)/perf'
	@install -d '$(DESTDIR)$(bindir)' '$(DESTDIR)$(docdir)'
	@ln -sfnr '$(home)/perf' '$(DESTDIR)$(bindir)/perf-probe'
	@for file in $(RUNTIME_FILES); do \
		install -D -m "$$(test -x $$file && echo 755 || echo 644)" $$file '$(home)'/$$file || exit; \
	done
	@install -m 644 $(DOCUMENTS) '$(DESTDIR)$(docdir)'
	@install -D -m 644 completion/perf-probe.bash '$(DESTDIR)$(bashcompletiondir)/perf-probe'
	@install -D -m 644 completion/perf-probe.zsh '$(DESTDIR)$(zshcompletiondir)/_perf-probe'
ifdef CAN_MAKE_PAGES
	@install -D -m 644 -t '$(home)/man/man1' $(MAN_PAGES)
else
	@echo "Without asciidoctor there are no man pages; --help will show their AsciiDoc source." >&2
endif
	$(REPORT_LEFT_OUT)

# docdir may be a folder that others share.
uninstall:
	rm -rf '$(home)'
	@rm -f $(foreach name,$(notdir $(DOCUMENTS)),'$(DESTDIR)$(docdir)/$(name)')
	@rmdir '$(DESTDIR)$(docdir)' 2>/dev/null || true
	rm -f '$(DESTDIR)$(bindir)/perf-probe' '$(DESTDIR)$(bashcompletiondir)/perf-probe' \
		'$(DESTDIR)$(zshcompletiondir)/_perf-probe'

ifdef O
all: runtime-links
runtime-links:
	@mkdir -p $(addprefix $(O)/,$(sort $(dir $(RUNTIME_FILES))))
	@for file in $(RUNTIME_FILES); do test -e $(O)/$$file || ln -sfr $$file $(O)/$$file; done
endif
