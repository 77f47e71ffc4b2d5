// SPDX-License-Identifier: GPL-2.0
/* After the header of a line table comes a small program, which gives the rows when it is run. */
#include "util/dwarf/scan/unit.h"

struct line_machine {
	struct scanner *scanner;
	const struct line_program *program;
	const struct line_set *only;
	struct cursor code;
	u64 address, line, column, file;
	bool is_statement, ends_prologue;
	bool is_discarded; /* the linker has dropped this sequence's code */
};

static inline void machine__reset(struct line_machine *machine)
{
	machine->address = machine->column = 0;
	machine->line = machine->file = 1;
	machine->is_statement = machine->program->starts_statements;
	machine->ends_prologue = machine->is_discarded = false;
}

static bool is_before(const struct scanned_row *a, const struct scanned_row *b)
{
	return a->address < b->address || (a->address == b->address && a->is_end > b->is_end);
}

static inline void scanner__add_row(struct scanner *scanner, struct scanned_row row)
{
	size_t count = scanner->rows.count;

	if (count && is_before(&row, &scanner->rows.items[count - 1]))
		vec__push(scanner->arena, &scanner->run_ends, count);
	vec__push(scanner->arena, &scanner->rows, row);
}

static inline __attribute__((always_inline)) void machine__add_row(struct line_machine *machine,
								   bool is_end)
{
	if ((!machine->only ||
	     (line_set__has(machine->only, machine->line) && machine->is_statement)) &&
	    !machine->is_discarded) {
		if (machine->line >> LINE_BITS | machine->column >> COLUMN_BITS |
		    machine->file >> FILE_BITS)
			cursor__fail(&machine->code);
		scanner__add_row(machine->scanner,
				 (struct scanned_row){ machine->address, machine->line,
						       machine->column, machine->file,
						       machine->is_statement,
						       machine->ends_prologue, is_end });
	}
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
	} else if (opcode == DW_LNE_set_address &&
		   size == machine->program->encoding.address_size) {
		machine->address = cursor__number(&machine->code, size);
		/* The rows of a long function would run on into those of the code that is there. */
		machine->is_discarded |= !machine->address;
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

static bool run(struct scanner *scanner, const struct line_program *program,
		const struct line_set *only)
{
	struct line_machine machine = { scanner, program, only, program->code };
	struct {
		int line;
		unsigned int address;
	} advances[UINT8_MAX + 1];

	for (unsigned int special = 0; special <= UINT8_MAX; special++) {
		advances[special].line = program->line_base + (int)(special % program->line_range);
		advances[special].address = special / program->line_range * program->address_step;
	}
	machine__reset(&machine);
	while (machine.code.at < machine.code.end) {
		u8 opcode = *machine.code.at++, special = opcode - program->opcode_base;

		if (opcode < program->opcode_base) {
			run_standard(&machine, opcode);
			continue;
		}
		machine.line += advances[special].line;
		machine.address += advances[special].address;
		machine__add_row(&machine, false);
	}
	return !machine.code.has_failed;
}

/* How many of the rows, which are in order, go before @other. With @or_tie, ties do too. */
static size_t count_before(const struct scanned_row *rows, size_t count,
			   const struct scanned_row *other, bool or_tie)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (or_tie ? !is_before(other, &rows[middle]) : is_before(&rows[middle], other))
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

/* Runs hardly interleave, so they are merged in blocks. */
static void merge(const struct scanned_row *left, const struct scanned_row *right,
		  const struct scanned_row *end, struct scanned_row *to)
{
	const struct scanned_row *middle = right;

	while (left < middle && right < end) {
		size_t count = count_before(left, middle - left, right, true);

		to = mempcpy(to, left, count * sizeof(*to));
		left += count;
		count = left < middle ? count_before(right, end - right, left, false) : 0;
		to = mempcpy(to, right, count * sizeof(*to));
		right += count;
	}
	to = mempcpy(to, left, (middle - left) * sizeof(*to));
	memcpy(to, right, (end - right) * sizeof(*to));
}

/* A table is a few long runs, so this takes a pass or two. */
static void sort_rows(struct scanner *scanner, struct scanned_row *sorted)
{
	struct scanned_row *from = scanner->rows.items, *to = sorted, *spare;
	size_t *ends = scanner->run_ends.items;

	for (size_t runs = scanner->run_ends.count; runs > 1; runs = (runs + 1) / 2) {
		for (size_t i = 0, start = 0; i < runs; start = ends[i / 2], i += 2) {
			size_t end = ends[i + 1 < runs ? i + 1 : i];

			merge(from + start, from + ends[i], from + end, to + start);
			ends[i / 2] = end;
		}
		spare = from;
		from = to;
		to = spare;
	}
	if (from != sorted)
		memcpy(sorted, from, scanner->rows.count * sizeof(*from));
}

bool scanner__rows(struct scanner *scanner, u64 offset, const struct line_set *only,
		   struct arena *arena, struct scanned_rows *found)
{
	struct line_program program;
	size_t count;

	scanner->rows.count = scanner->run_ends.count = 0;
	if (!scanner__open_line_program(scanner, offset, &program) || !program.line_range ||
	    !run(scanner, &program, only))
		return false;
	count = scanner->rows.count;
	*found = (struct scanned_rows){ arena__alloc(arena, count, sizeof(*found->items)), count };
	if (!count)
		return true;
	vec__push(scanner->arena, &scanner->run_ends, count);
	sort_rows(scanner, found->items);
	found->items[count - 1].is_end |= !only;
	return true;
}
