# SPDX-License-Identifier: GPL-2.0
# libperf, built from the kernel source that scripts/kernel-source has unpacked. Without it, or with
# NO_LIBPERF=1, all but perf record and perf probe --trace still works.
#
#   KERNEL_SOURCE=DIR  takes libperf from another kernel tree

KERNEL_SOURCE ?= $(shell scripts/kernel-source --path)
KERNEL_TOOLS := $(KERNEL_SOURCE)/tools
HAVE_LIBPERF := $(if $(NO_LIBPERF),,$(wildcard $(KERNEL_TOOLS)/lib/perf/evlist.c))

# The library is made again when libperf comes or goes.
LIBPERF_CHOICE := $(OUT)/libperf-$(if $(HAVE_LIBPERF),on,off)
EXTRA_PRODUCTS += $(LIBPERF_CHOICE)
$(LIBPERF_CHOICE):
	@mkdir -p $(@D) && rm -f $(OUT)/libperf-o[nf]* && touch $@
$(OUT)/util/trace/rings.o $(OUT)/util/trace/rings-absent.o: $(LIBPERF_CHOICE)

ifeq ($(HAVE_LIBPERF),)
LIBRARY_SOURCES := $(filter-out util/trace/rings.c util/trace/libperf-%,$(LIBRARY_SOURCES))
else
LIBRARY_SOURCES := $(filter-out util/trace/rings-absent.c,$(LIBRARY_SOURCES))
PERF_CPPFLAGS += -isystem $(KERNEL_TOOLS)/lib/perf/include
EXTRA_ARCHIVES += $(OUT)/libperf.a

# The kernel's name for the compiler's architecture.
KERNEL_ARCH := $(shell $(CC) -dumpmachine | sed -E 's/-.*//; s/^(x86_64|i.86)$$/x86/; \
	s/^arm.*/arm/; s/^aarch64.*/arm64/; s/^(powerpc|riscv|s390).*/\1/')
LIBPERF_INCLUDES := $(addprefix -isystem $(KERNEL_TOOLS)/,lib/perf/include lib include \
	arch/$(KERNEL_ARCH)/include arch/$(KERNEL_ARCH)/include/uapi include/uapi)
LIBPERF_OBJECTS := $(patsubst %,$(OUT)/libperf/%.o,api/fd/array zalloc \
	$(addprefix perf/,core cpumap evlist evsel lib mmap threadmap xyarray))

EXTRA_PRODUCTS += $(OUT)/libperf.a $(LIBPERF_OBJECTS)

$(OUT)/util/trace/libperf-descriptor.o: PERF_CPPFLAGS += $(LIBPERF_INCLUDES)

$(OUT)/libperf/%.o: $(KERNEL_TOOLS)/lib/%.c
	@echo "  CC      libperf/$*.c"
	@mkdir -p $(@D)
	@$(CC) $(filter-out -iquote .,$(PERF_CPPFLAGS)) $(LIBPERF_INCLUDES) $(CPPFLAGS) -std=gnu11 \
		$(OPTIMIZE) -fno-strict-aliasing -w $(CFLAGS) -c -o $@ $<

$(OUT)/libperf.a: $(LIBPERF_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^
endif
