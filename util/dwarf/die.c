// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/die.h"

#include "util/base/string.h"
#include "util/dwarf/unit-lines.h"

#define MAX_ORIGIN_CHAIN 16

Dwarf_Die *die__first_child(Dwarf_Die *parent, Dwarf_Die *child)
{
	return dwarf_child(parent, child) ? NULL : child;
}

/* Past the last sibling, libdw gives the address of the entry that ends the list. */
static void die_children__check(struct die_children *children)
{
	if (children->status || !children->end)
		return;
	children->next_status = dwarf_siblingof(&children->child, &children->next);
	if (children->next_status < 0 || children->next.addr <= children->child.addr ||
	    children->next.addr > children->end)
		children->status = -1;
}

struct die_children die__children(Dwarf_Die *parent)
{
	struct die_children children = {};
	Dwarf_Die sibling = {};

	children.status = dwarf_child(parent, &children.child);
	if (!children.status && dwarf_hasattr(parent, DW_AT_sibling) &&
	    dwarf_siblingof(parent, &sibling) >= 0)
		children.end = sibling.addr;
	die_children__check(&children);
	return children;
}

void die_children__resume(struct die_children *children, Dwarf_Off child)
{
	if (!dwarf_offdie(dwarf_cu_getdwarf(children->child.cu), child, &children->child))
		children->status = -1;
	die_children__check(children);
}

void die_children__advance(struct die_children *children)
{
	if (children->end) {
		children->child = children->next;
		children->status = children->next_status;
	} else {
		children->status = dwarf_siblingof(&children->child, &children->child);
	}
	die_children__check(children);
}

bool die__has_name(Dwarf_Die *die, const char *name)
{
	return streq_or_null(dwarf_diename(die), name);
}

bool die__number(Dwarf_Die *die, unsigned int attribute, u64 *value)
{
	Dwarf_Attribute found;
	Dwarf_Word word;

	if (dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &word))
		return false;
	*value = word;
	return true;
}

const char *die__text(Dwarf_Die *die, unsigned int attribute)
{
	Dwarf_Attribute found;

	return dwarf_formstring(dwarf_attr_integrate(die, attribute, &found));
}

bool die__reference(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *result)
{
	Dwarf_Attribute found;

	if (!dwarf_formref_die(dwarf_attr_integrate(die, attribute, &found), result))
		return false;
	/* A type that lives in a type unit may be reached through a stub with its signature. */
	return !dwarf_attr(result, DW_AT_signature, &found) || dwarf_formref_die(&found, result);
}

bool die__peel_type(Dwarf_Die *type, Dwarf_Die *result)
{
	Dwarf_Attribute signature;

	if (dwarf_peel_type(type, result))
		return false;
	return !dwarf_attr(result, DW_AT_signature, &signature) ||
	       dwarf_formref_die(&signature, result);
}

Dwarf_Die die__origin(Dwarf_Die *die)
{
	Dwarf_Die origin = *die, next;
	Dwarf_Attribute link;

	for (int i = 0; i < MAX_ORIGIN_CHAIN; i++) {
		if (!dwarf_formref_die(dwarf_attr(&origin, DW_AT_abstract_origin, &link), &next))
			break;
		origin = next;
	}
	return origin;
}

Dwarf_Die die__declaration(Dwarf_Die *die)
{
	Dwarf_Die origin = die__origin(die), declaration;

	return die__reference(&origin, DW_AT_specification, &declaration) ? declaration : origin;
}

const char *unit_file(Dwarf_Die *unit, u64 number)
{
	struct unit_lines *lines = unit_lines__of(unit);
	const char *path = lines ? unit_lines__file(lines, number) : NULL;
	Dwarf_Files *files;

	if (path || dwarf_getsrcfiles(unit, &files, NULL))
		return path;
	return dwarf_filesrc(files, number, NULL, NULL);
}

/* Not dwarf_decl_file(): in elfutils 0.188 it rejects file 0, which DWARF 5 uses. */
const char *die__file(Dwarf_Die *die, unsigned int attribute)
{
	Dwarf_Attribute found;
	Dwarf_Half version;
	Dwarf_Word index;
	Dwarf_Die unit;

	if (dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &index) ||
	    !dwarf_cu_die(found.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL))
		return NULL;
	return index || version >= 5 ? unit_file(&unit, index) : NULL;
}

bool die__is_function(Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	return tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
}

bool die__has_code(Dwarf_Die *die)
{
	return dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges) ||
	       dwarf_hasattr(die, DW_AT_entry_pc);
}

bool die__entry(Dwarf_Die *die, struct image_addr *entry)
{
	Dwarf_Addr base, start = 0, end;
	Dwarf_Attribute attribute;
	Dwarf_Word distance;
	bool has_start = !dwarf_lowpc(die, &start) || dwarf_ranges(die, 0, &base, &start, &end) > 0;

	entry->value = start;
	if (!dwarf_attr(die, DW_AT_entry_pc, &attribute))
		return has_start;
	if (!dwarf_formaddr(&attribute, &start)) {
		entry->value = start;
		return true;
	}
	/* Since DWARF 5 it may be a distance from the start. */
	if (!dwarf_formudata(&attribute, &distance))
		entry->value += distance;
	return has_start;
}

bool die__is_big_endian(Dwarf_Die *die)
{
	const char *identity = elf_getident(dwarf_getelf(dwarf_cu_getdwarf(die->cu)), NULL);

	return identity && identity[EI_DATA] == ELFDATA2MSB;
}

bool call_site__callee(Dwarf_Die *die, Dwarf_Die *callee)
{
	int tag = dwarf_tag(die);
	Dwarf_Attribute link;

	if (tag != DW_TAG_call_site && tag != DW_TAG_GNU_call_site)
		return false;
	return dwarf_formref_die(
		dwarf_attr(die, tag == DW_TAG_call_site ? DW_AT_call_origin : DW_AT_abstract_origin,
			   &link),
		callee);
}

bool call_site__return_address(Dwarf_Die *site, Dwarf_Addr *address)
{
	Dwarf_Attribute attribute;

	return !dwarf_formaddr(dwarf_attr(site, DW_AT_call_return_pc, &attribute) ?:
				       dwarf_attr(site, DW_AT_low_pc, &attribute),
			       address);
}

Elf_Data *unit_section(Dwarf_CU *unit, const char *name)
{
	Elf *elf = dwarf_getelf(dwarf_cu_getdwarf(unit));
	size_t names, index;

	if (elf_getshdrstrndx(elf, &names) || elf_getshdrnum(elf, &index))
		return NULL;
	/* Linkers put these last, and the checks of values ask thousands of times. */
	while (index--) {
		Elf_Scn *section = elf_getscn(elf, index);
		GElf_Shdr header;
		const char *rest = gelf_getshdr(section, &header) ?
					   elf_strptr(elf, names, header.sh_name) :
					   NULL;

		rest = rest ? skip_prefix(rest, ".debug_") ?: skip_prefix(rest, ".zdebug_") : NULL;
		rest = rest ? skip_prefix(rest, name) : NULL;
		if (rest && (!*rest || streq(rest, ".dwo")) && !(header.sh_flags & SHF_COMPRESSED))
			return elf_getdata(section, NULL);
	}
	return NULL;
}
