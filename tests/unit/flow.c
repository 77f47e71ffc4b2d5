// SPDX-License-Identifier: GPL-2.0
/* Control flow, of functions in this very program. A digit is an instruction's number in one. */
#include <kselftest_harness.h>

#include "util/code/flow.h"
#include "util/target/program.h"

#ifdef __x86_64__

#define FUNCTION(name, code)                                                                    \
	asm(".pushsection .text; .type " #name ", @function; " #name ": " code "; .size " #name \
	    ", . - " #name "; .popsection")

FUNCTION(straight, "inc %eax; call straight; ret");
FUNCTION(diamond, "je 1f; inc %eax; jmp 2f; 1: dec %eax; 2: ret");
FUNCTION(nested, "1: inc %eax; 2: dec %ecx; jne 2b; js 1b; ret");
FUNCTION(padded, "je 1f; ret; nop; 1: jmp straight");
FUNCTION(landing_pad, "ret; inc %eax; ud2");
FUNCTION(entered_twice, "inc %eax; je 2f; 1: dec %eax; 2: dec %ecx; jne 1b; ret");
FUNCTION(indirect, "jmp *%rax; ret; 1: dec %eax; jne 1b; ret");
FUNCTION(dies, "inc %eax; 1: jmp 1b");
FUNCTION(calls_dying, "je 1f; call dies; nop; 1: ret");
FUNCTION(calls_living, "je 1f; call straight; 1: ret");
FUNCTION(calls_abort, "je 1f; call abort; 1: ret");
FUNCTION(ends_in_call, "je 1f; js 2f; call straight; 1: ret; 2: call straight");

static const struct {
	const char *function;
	const char *edges, *leaving, *joins, *loop_heads;
} cases[] = {
	{ "straight", "01 12", "2", "", "" },
	{ "diamond", "01 03 12 24 34", "4", "4", "" },
	{ "nested", "01 12 21 23 30 34", "4", "0 1", "0 1" },
	{ "padded", "01 03", "1 3", "", "" },
	/* The node after the last instruction leads to those that no known jump reaches. */
	{ "landing_pad", "12 31", "0 2", "", "" },
	{ "indirect", "05 23 32 34 51 52", "0 1 4", "", "2" },
	/* Nothing follows a call that never returns, as the callee's code or name shows. */
	{ "calls_dying", "01 03", "1 3", "", "" },
	{ "calls_living", "01 02 12", "2", "2", "" },
	{ "calls_abort", "01 02", "1 2", "2", "" },
	/* A function such as error() returns from some calls and not from others. */
	{ "ends_in_call", "01 03 12 14 23", "3 4", "3", "" },
};

static struct error *build_flow(struct context *context, const char *name, struct flow *flow)
{
	struct targets *targets = arena__new(context->arena, struct targets);
	struct code_ranges ranges = {};
	const struct symbol *symbol;
	struct target *target;
	u64 start;

	targets->context = context;
	TRY(targets__named_program(targets, "/proc/self/exe", &target));
	symbol = symbols__named(target->symbols, name);
	start = site__address(symbol->site).value;
	vec__push(context->arena, &ranges, (struct code_range){ start, start + symbol->size });
	return flow__build(flow, context->arena, target, &ranges, start, NULL);
}

static void add_if(struct arena *arena, struct strings *list, bool is_wanted, u32 node)
{
	if (is_wanted)
		vec__push(arena, list, arena__printf(arena, "%u", node));
}

TEST(the_graph_is_that_of_the_assembly)
{
	struct context context;
	ARENA(arena);

	context__init(&context, &arena);
	context.no_index = true;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct strings edges = {}, leaving = {}, joins = {}, heads = {};
		struct flow flow;

		ASSERT_EQ(NULL, build_flow(&context, cases[i].function, &flow))
		TH_LOG("%s", cases[i].function);
		for (u32 node = 0; node < flow.node_count; node++) {
			vec_for_each(next, &flow.nodes[node].successors)
				vec__push(&arena, &edges,
					  arena__printf(&arena, "%u%u", node, *next));
			add_if(&arena, &leaving, flow.nodes[node].leaves, node);
			add_if(&arena, &joins, flow.nodes[node].is_join, node);
			vec_for_each(edge, &flow.back_edges)
				add_if(&arena, &heads, edge->head == node, node);
		}
		strings__sort_unique(&edges);
		EXPECT_STREQ(cases[i].edges, strings__join(&arena, &edges, " "))
		TH_LOG("%s", cases[i].function);
		EXPECT_STREQ(cases[i].leaving, strings__join(&arena, &leaving, " "))
		TH_LOG("%s", cases[i].function);
		EXPECT_STREQ(cases[i].joins, strings__join(&arena, &joins, " "))
		TH_LOG("%s", cases[i].function);
		EXPECT_STREQ(cases[i].loop_heads, strings__join(&arena, &heads, " "))
		TH_LOG("%s", cases[i].function);
	}
}

TEST(the_code_before_a_loop_with_two_entries_is_no_part_of_it)
{
	struct strings names = {};
	struct context context;
	struct flow flow;
	ARENA(arena);

	context__init(&context, &arena);
	context.no_index = true;
	ASSERT_EQ(NULL, build_flow(&context, "entered_twice", &flow));
	ASSERT_EQ(1, flow.back_edges.count);
	flow_for_each_loop(loop, &flow, &arena) {
		vec_for_each(node, &loop.members)
			add_if(&arena, &names, true, *node);
	}
	strings__sort_unique(&names);
	EXPECT_STREQ("2 3 4", strings__join(&arena, &names, " "));
}

#endif

TEST_HARNESS_MAIN
