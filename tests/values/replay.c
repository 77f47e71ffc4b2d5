// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: replay DEFINITIONS TRACE PROGRAM
 *
 * Stands in for the kernel, on x86-64: runs PROGRAM under ptrace, stops where the lines of
 * DEFINITIONS would have uprobes, and writes what they would record to TRACE. It adds no probe.
 */
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_PROBES 4096
#define MAX_CALLS 64

typedef unsigned long word;

static struct probe {
	char *event, *arguments;
	word offset, address;
	bool is_return;
} probes[MAX_PROBES];

/* A call under a return probe. */
static struct call {
	struct probe *probe;
	word address, stack;
} calls[MAX_CALLS];

static struct trap {
	word address;
	unsigned char byte;
} traps[2 * MAX_PROBES];

static int probe_count, call_count, trap_count, memory;
static struct user_regs_struct registers;
static FILE *trace;

static word peek(word address, size_t size)
{
	word value = 0;

	return pread(memory, &value, size, (off_t)address) < 0 ? 0 : value;
}

static void poke(word address, unsigned char byte)
{
	if (pwrite(memory, &byte, 1, (off_t)address) != 1)
		err(2, "cannot write at %lx", address);
}

static struct trap *set_trap(word address)
{
	struct trap *trap = traps;

	while (trap < traps + trap_count && trap->address != address)
		trap++;
	if (trap == traps + trap_count)
		traps[trap_count++] = (struct trap){ address, peek(address, 1) };
	poke(address, 0xcc);
	return trap;
}

static word register_named(const char *name)
{
	/* In the order of struct user_regs_struct. */
	static const char *const names[] = { "r15", "r14",     "r13", "r12", "bp",    "bx", "r11",
					     "r10", "r9",      "r8",  "ax",  "cx",    "dx", "si",
					     "di",  "orig_ax", "ip",  "cs",  "flags", "sp" };
	word values[sizeof(registers) / sizeof(word)];

	memcpy(values, &registers, sizeof(values));
	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
		if (!strncmp(name, names[i], strlen(names[i])))
			return values[i];
	}
	errx(2, "unknown register %s", name);
}

/* The value of an operand or, if it @is_memory, its address. */
static word evaluate(const struct probe *probe, char *text, bool *is_memory)
{
	word number, base;

	*is_memory = false;
	if (*text == '%')
		return register_named(text + 1);
	if (*text == '\\')
		return strtoul(text + 1, NULL, 0);
	if (*text == '$')
		return register_named(strncmp(text, "$retval", 7) ? "sp" : "ax");
	if (*text == '@') {
		*is_memory = true;
		return strtoul(text + 1, NULL, 0) +
		       (text[1] == '+' ? probe->address - probe->offset : 0);
	}
	number = strtoul(text, &text, 0);
	if (*text != '(')
		errx(2, "unknown operand at %s", text);
	base = evaluate(probe, text + 1, is_memory);
	base = *is_memory ? peek(base, sizeof(word)) : base;
	*is_memory = true;
	return base + number;
}

static void print_number(word value, char format, word width)
{
	value <<= 64 - width;
	if (format == 's')
		fprintf(trace, "%ld", (long)value >> (64 - width));
	else
		fprintf(trace, "%lu", value >> (64 - width));
}

static void print_argument(const struct probe *probe, char *text)
{
	char *operand = strchr(text, '=') + 1, *type = strchr(operand, ':') + 1, *rest;
	word width = strtoul(type + 1, &rest, 10), value, shift = 0;
	bool is_memory;

	value = evaluate(probe, operand, &is_memory);
	fprintf(trace, " %.*s", (int)(operand - text), text);
	if (strstr(type, "string")) {
		fputc('"', trace);
		for (int c; (c = (int)peek(value++, 1)) >= ' ';)
			fputc(c, trace);
		fputc('"', trace);
	} else if (*rest == '[') {
		for (word i = 0; i < strtoul(rest + 1, NULL, 10); i++) {
			fputc(i ? ',' : '{', trace);
			print_number(peek(value + i * width / 8, width / 8), *type, width);
		}
		fputc('}', trace);
	} else {
		if (*type == 'b')
			shift = strtoul(rest + 1, NULL, 10);
		print_number((is_memory ? peek(value, (shift + width + 7) / 8) : value) >> shift,
			     *type, width);
	}
}

static void print_hit(const struct probe *probe)
{
	char *copy = strdup(probe->arguments), *rest = copy, *argument;

	fprintf(trace, "program: %s: (%#lx)", probe->event, probe->offset);
	while ((argument = strsep(&rest, " \n"))) {
		if (*argument)
			print_argument(probe, argument);
	}
	fputc('\n', trace);
	free(copy);
}

static void handle_trap(void)
{
	while (call_count && calls[call_count - 1].address == registers.rip &&
	       calls[call_count - 1].stack == registers.rsp)
		print_hit(calls[--call_count].probe);
	for (struct probe *probe = probes; probe < probes + probe_count; probe++) {
		if (probe->address != registers.rip)
			continue;
		if (!probe->is_return) {
			print_hit(probe);
		} else if (call_count < MAX_CALLS) {
			calls[call_count] =
				(struct call){ probe, peek(registers.rsp, 8), registers.rsp + 8 };
			set_trap(calls[call_count++].address);
		}
	}
}

/*
 * From an offset in the file to an address, with the program stopped before its first instruction.
 */
static word address_of(pid_t child, word offset)
{
	word start, end, mapped;
	char line[4096], mode[8];
	FILE *maps;

	snprintf(line, sizeof(line), "/proc/%d/maps", child);
	maps = fopen(line, "r");
	while (maps && fgets(line, sizeof(line), maps)) {
		if (sscanf(line, "%lx-%lx %7s %lx", &start, &end, mode, &mapped) == 4 &&
		    mode[2] == 'x' && offset - mapped < end - start) {
			fclose(maps);
			return start + offset - mapped;
		}
	}
	errx(2, "%#lx is not mapped", offset);
}

/* "p:GROUP/EVENT PATH:OFFSET ARGUMENTS" */
static void read_definitions(const char *path, pid_t child)
{
	FILE *file = fopen(path, "r");

	if (!file)
		err(2, "%s", path);
	for (char *line = NULL;
	     probe_count < MAX_PROBES && getline(&line, &(size_t){ 0 }, file) > 0; line = NULL) {
		struct probe *probe = &probes[probe_count++];

		probe->is_return = *line == 'r';
		probe->event = strchr(strsep(&line, " "), '/') + 1;
		probe->offset = strtoul(strchr(line, ':') + 1, &probe->arguments, 0);
		probe->address = address_of(child, probe->offset);
		set_trap(probe->address);
	}
	fclose(file);
}

static int resume(pid_t child, int request)
{
	int status;

	if (ptrace(request, child, 0, 0) || waitpid(child, &status, 0) < 0)
		err(2, "cannot resume the program");
	return status;
}

int main(int argc, char **argv)
{
	char path[64];
	int status;
	pid_t child;

	if (argc != 4 || !(trace = fopen(argv[2], "we")))
		errx(2, "usage: replay DEFINITIONS TRACE PROGRAM");
	child = fork();
	if (!child) {
		if (!ptrace(PTRACE_TRACEME, 0, 0, 0))
			execv(argv[3], argv + 3);
		err(2, "cannot trace %s", argv[3]);
	}
	if (waitpid(child, &status, 0) < 0 || !WIFSTOPPED(status))
		return 2;
	snprintf(path, sizeof(path), "/proc/%d/mem", child);
	memory = open(path, O_RDWR);
	read_definitions(argv[1], child);
	while (status = resume(child, PTRACE_CONT),
	       WIFSTOPPED(status) && WSTOPSIG(status) == SIGTRAP) {
		struct trap *trap;

		ptrace(PTRACE_GETREGS, child, 0, &registers);
		trap = set_trap(--registers.rip);
		handle_trap();
		ptrace(PTRACE_SETREGS, child, 0, &registers);
		poke(trap->address, trap->byte);
		resume(child, PTRACE_SINGLESTEP);
		poke(trap->address, 0xcc);
	}
	return fclose(trace) || status ? 2 : 0;
}
