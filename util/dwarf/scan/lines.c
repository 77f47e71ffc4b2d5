// SPDX-License-Identifier: GPL-2.0
/* After the header of a line table comes a small program, which gives the rows when it is run. */
#include "util/dwarf/scan/unit.h"

struct line_machine {
	struct scanner *scanner;
	const struct line_program *program;
	struct cursor code;
	u64 address, line, column, file;
	bool is_statement, ends_prologue;
};

static void machine__reset(struct line_machine *machine)
{
	machine->address = machine->column = 0;
	machine->line = machine->file = 1;
	machine->is_statement = machine->program->starts_statements;
	machine->ends_prologue = false;
}

static inline void machine__add_row(struct line_machine *machine, bool is_end)
{
	if (machine->line >> LINE_BITS | machine->column >> COLUMN_BITS |
	    machine->file >> FILE_BITS)
		cursor__fail(&machine->code);
	vec__push(machine->scanner->arena, &machine->scanner->rows,
		  (struct scanned_row){ machine->address, machine->line, machine->column,
					machine->file, machine->is_statement,
					machine->ends_prologue, is_end });
	machine->ends_prologue = false;
}

static inline s64 cursor__sleb(struct cursor *cursor)
{
	const u8 *start = cursor->at;
	u64 value = cursor__uleb(cursor), bits = 7 * (cursor->at - start);

	return bits && bits < 64 ? sign_extend(value, bits) : (s64)value;
}

static inline void run_extended(struct line_machine *machine)
{
	u64 size = cursor__uleb(&machine->code) - 1;
	u8 opcode = cursor__number(&machine->code, 1);

	if (opcode == DW_LNE_end_sequence && !size) {
		machine__add_row(machine, true);
		machine__reset(machine);
	} else if (opcode == DW_LNE_set_address && size == machine->program->address_size) {
		machine->address = cursor__number(&machine->code, size);
	} else if (opcode == DW_LNE_set_discriminator) {
		cursor__skip(&machine->code, size);
	} else {
		cursor__fail(&machine->code);
	}
}

static inline void run_standard(struct line_machine *machine, u8 opcode)
{
	const struct line_program *program = machine->program;
	struct cursor *code = &machine->code;

	switch (opcode) {
	case 0:
		return run_extended(machine);
	case DW_LNS_copy:
		return machine__add_row(machine, false);
	case DW_LNS_advance_pc:
		machine->address += cursor__uleb(code) * program->address_step;
		break;
	case DW_LNS_advance_line:
		machine->line += cursor__sleb(code);
		break;
	case DW_LNS_set_file:
		machine->file = cursor__uleb(code);
		break;
	case DW_LNS_set_column:
		machine->column = cursor__uleb(code);
		break;
	case DW_LNS_negate_stmt:
		machine->is_statement = !machine->is_statement;
		break;
	case DW_LNS_const_add_pc:
		machine->address +=
			(u64)((UINT8_MAX - program->opcode_base) / program->line_range) *
			program->address_step;
		break;
	case DW_LNS_fixed_advance_pc:
		machine->address += cursor__number(code, 2);
		break;
	case DW_LNS_set_prologue_end:
		machine->ends_prologue = true;
		break;
	case DW_LNS_set_isa:
		cursor__uleb(code);
		break;
	case DW_LNS_set_basic_block:
	case DW_LNS_set_epilogue_begin:
		break;
	default:
		cursor__fail(code);
	}
}

static bool run(struct scanner *scanner, const struct line_program *program)
{
	struct line_machine machine = { scanner, program, program->code };

	machine__reset(&machine);
	while (machine.code.at < machine.code.end) {
		u8 opcode = *machine.code.at++, special = opcode - program->opcode_base;

		if (opcode < program->opcode_base) {
			run_standard(&machine, opcode);
			continue;
		}
		machine.line += program->line_base + special % program->line_range;
		machine.address += (u64)(special / program->line_range) * program->address_step;
		machine__add_row(&machine, false);
	}
	return !machine.code.has_failed;
}

static bool is_before(const struct scanned_row *a, const struct scanned_row *b)
{
	return a->address < b->address || (a->address == b->address && a->is_end > b->is_end);
}

static size_t end_of_run(const struct scanned_row *rows, size_t at, size_t count)
{
	while (++at < count && !is_before(&rows[at], &rows[at - 1]))
		continue;
	return at < count ? at : count;
}

/* Merges each two neighbouring runs that are in order. Returns how many runs that leaves. */
static size_t merge_runs(const struct scanned_row *from, struct scanned_row *to, size_t count)
{
	size_t runs = 0;

	for (size_t left = 0, end; left < count; left = end, runs++) {
		size_t middle = end_of_run(from, left, count), right = middle;

		end = end_of_run(from, middle, count);
		while (left < middle && right < end)
			*to++ = from[is_before(&from[right], &from[left]) ? right++ : left++];
		to = mempcpy(to, from + left, (middle - left) * sizeof(*to));
		to = mempcpy(to, from + right, (end - right) * sizeof(*to));
	}
	return runs;
}

/* A table is a few long runs, so this takes a pass or two. */
static void sort_rows(struct scanned_row *rows, struct scanned_row *sorted, size_t count)
{
	while (merge_runs(rows, sorted, count) > 1) {
		if (merge_runs(sorted, rows, count) == 1) {
			memcpy(sorted, rows, count * sizeof(*rows));
			return;
		}
	}
}

bool scanner__rows(struct scanner *scanner, u64 offset, struct arena *arena,
		   struct scanned_rows *found)
{
	struct line_program program;
	size_t count;

	scanner->rows.count = 0;
	if (!scanner__open_line_program(scanner, offset, &program) || !program.line_range ||
	    !run(scanner, &program) || !scanner->rows.count)
		return false;
	count = scanner->rows.count;
	*found = (struct scanned_rows){ arena__alloc(arena, count, sizeof(*found->items)), count };
	sort_rows(scanner->rows.items, found->items, count);
	found->items[count - 1].is_end = true;
	return true;
}
