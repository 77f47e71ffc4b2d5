# SPDX-License-Identifier: GPL-2.0
# libperf, built from the kernel source that scripts/kernel-source finds or has unpacked. Without
# it, or with NO_LIBPERF=1, all but perf record and perf probe --trace still works.
#
#   KERNEL_SOURCE=DIR  takes libperf from that kernel tree

FIND_KERNEL_SOURCE := KERNEL_SOURCE='$(KERNEL_SOURCE)' scripts/kernel-source
KERNEL_TOOLS := $(shell $(FIND_KERNEL_SOURCE) --path)/tools
ifeq ($(KERNEL_TOOLS),/tools)
$(error Give KERNEL_SOURCE another tree, or leave it out)
endif
comma := ,
HAVE_LIBPERF := $(if $(NO_LIBPERF),,$(wildcard $(KERNEL_TOOLS)/lib/perf/evlist.c))

# The library is made again when libperf comes or goes.
LIBPERF_CHOICE := $(OUT)/libperf-$(if $(HAVE_LIBPERF),on,off)
EXTRA_PRODUCTS += $(LIBPERF_CHOICE)
$(LIBPERF_CHOICE):
	@mkdir -p $(@D) && rm -f $(OUT)/libperf-o[nf]* && touch $@
$(OUT)/util/stream/rings.o $(OUT)/util/stream/rings-absent.o: $(LIBPERF_CHOICE)

ifeq ($(HAVE_LIBPERF),)
LEFT_OUT += 'Built without perf record and perf probe --trace, which need libperf.' \
	$(if $(NO_LIBPERF),'For them$(comma) leave out NO_LIBPERF.', \
	'For them$(comma) run scripts/kernel-source or set KERNEL_SOURCE=DIR$(comma) and make again.')
LIBRARY_SOURCES := $(filter-out util/stream/rings.c util/stream/libperf-%,$(LIBRARY_SOURCES))
else
LIBRARY_SOURCES := $(filter-out util/stream/rings-absent.c,$(LIBRARY_SOURCES))
PERF_CPPFLAGS += -isystem $(KERNEL_TOOLS)/lib/perf/include
EXTRA_ARCHIVES += $(OUT)/libperf.a

# The kernel's name for the compiler's architecture.
KERNEL_ARCH := $(shell $(CC) -dumpmachine | sed -E 's/-.*//; s/^(x86_64|i.86)$$/x86/; \
	s/^arm.*/arm/; s/^aarch64.*/arm64/; s/^(powerpc|riscv|s390).*/\1/')
LIBPERF_INCLUDES := $(addprefix -isystem $(KERNEL_TOOLS)/,lib/perf/include lib lib/api include \
	arch/$(KERNEL_ARCH)/include arch/$(KERNEL_ARCH)/include/uapi include/uapi)
LIBPERF_OBJECTS := $(patsubst %,$(OUT)/libperf/%.o,api/debug api/fd/array api/fs/fs str_error_r zalloc \
	$(addprefix perf/,core cpumap evlist evsel lib mmap threadmap xyarray))

EXTRA_PRODUCTS += $(OUT)/libperf.a $(LIBPERF_OBJECTS)

$(OUT)/util/stream/libperf-descriptor.o: PERF_CPPFLAGS += $(LIBPERF_INCLUDES)

$(OUT)/libperf/%.o: $(KERNEL_TOOLS)/lib/%.c
	@echo "  CC      libperf/$*.c"
	@mkdir -p $(@D)
	@$(CC) $(filter-out -iquote .,$(PERF_CPPFLAGS)) $(LIBPERF_INCLUDES) $(CPPFLAGS) -std=gnu11 \
		$(OPTIMIZE) -fno-strict-aliasing -w $(CFLAGS) -c -o $@ $<

$(OUT)/libperf.a: $(LIBPERF_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^
endif
