// SPDX-License-Identifier: GPL-2.0
/* $42, %eax, -8(%rbp), name+4(%rip), 4+name(%rip), name */
#include "arch/syntax.h"

#include <stdio.h>
#include <string.h>

/* The kernel has one name for rax, eax, ax and al, and one for r8, r8d, r8w and r8b. */
static const char *kernel_name(const char *name, char *whole)
{
	size_t length = strlen(name);

	if (length < 2 || length > 4)
		return "";
	if (name[0] == 'r' && name[1] >= '0' && name[1] <= '9')
		snprintf(whole, MAX_REGISTER_NAME, "%.*s", (int)strcspn(name, "dwbl"), name);
	else if (length == 2 && name[1] == 'l')
		snprintf(whole, MAX_REGISTER_NAME, "%cx", name[0]);
	else if (length == 3 && name[2] == 'l')
		snprintf(whole, MAX_REGISTER_NAME, "%.2s", name);
	else
		snprintf(whole, MAX_REGISTER_NAME, "%s",
			 name + (length == 3 && strchr("re", *name)));
	return whole;
}

const struct operand_syntax x86_64_syntax = {
	.constant_prefix = "$",
	.relative_base = "%rip",
	.has_bare_symbols = true,
	.kernel_name = kernel_name,
};

const struct operand_syntax i386_syntax = {
	.constant_prefix = "$",
	.has_bare_symbols = true,
	.kernel_name = kernel_name,
};
