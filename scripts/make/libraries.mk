# SPDX-License-Identifier: GPL-2.0
# The libraries of scripts/lib/libraries.txt, as pkg-config finds them.

PKG_CONFIG ?= pkg-config
ifdef SYSROOT
PKG_CONFIG := env PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) \
	PKG_CONFIG_LIBDIR=$(subst $() ,:,$(patsubst %,$(SYSROOT)/usr/%/pkgconfig,lib/$(MULTIARCH) lib64 lib share)) \
	$(PKG_CONFIG)
endif

libraries = $(shell awk '$$3 == "$(1)" && /^[a-z]/ && $$2 !~ /^</ { print $$2 }' scripts/lib/libraries.txt)
pkg_config = $(shell $(PKG_CONFIG) $(1) 2>/dev/null)
LINKED_LIBRARIES := $(call libraries,linked)
LOADED_LIBRARIES := $(call libraries,loaded)

# Warnings in their headers are not ours. The system's own folder must stay behind libperf's.
PERF_CPPFLAGS += $(patsubst -I%,-isystem %,$(filter-out -I$(SYSROOT)/usr/include, \
	$(call pkg_config,--cflags $(LINKED_LIBRARIES) $(LOADED_LIBRARIES))))
PERF_LIBS := $(call pkg_config,--libs $(LINKED_LIBRARIES)) -liberty

.PHONY: check-libraries print-loaded-libraries
check-libraries:
	@CC='$(CC)' CPPFLAGS='$(SYSROOT:%=--sysroot=%) $(CPPFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' \
		scripts/make/check-libraries

print-loaded-libraries:
	@echo $(call pkg_config,--libs $(LOADED_LIBRARIES)) -lZydis
