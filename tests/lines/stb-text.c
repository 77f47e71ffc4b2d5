// SPDX-License-Identifier: GPL-2.0
/* Runs the lexer, the containers and the rectangle packer of libstb-dev. */
#include <stdio.h>

#define STB_C_LEXER_IMPLEMENTATION
#define STB_DS_IMPLEMENTATION
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb/stb_c_lexer.h>
#include <stb/stb_ds.h>
#include <stb/stb_rect_pack.h>

static const char text[] = "#include <a.h>\n/* a\n comment */ int f(char *s) { // why\n"
			   "if (s[0] == 'x' && s[1] != '\\n') return 0x1f + 017 - 12u;\n"
			   "n <<= 2; n >>= 1; p->q++; n -= 1.5e3; n |= a || b; n %= c <= d;\n"
			   "return g(\"a\\tb\", s, --n, n >= 3, n & 1, n ^ 2, n / 2); }";

int main(void)
{
	struct {
		char *key;
		int value;
	} *names = NULL;
	struct {
		long key;
		int value;
	} *tokens = NULL;
	stbrp_rect rectangles[9] = {};
	stbrp_node nodes[32];
	stbrp_context packer;
	stb_lex_location where;
	stb_lexer lexer;
	char store[64];

	sh_new_arena(names);
	stb_c_lexer_init(&lexer, text, text + sizeof(text) - 1, store, sizeof(store));
	for (int i = 0; stb_c_lexer_get_token(&lexer); i++) {
		if (lexer.token == CLEX_id)
			shput(names, lexer.string, i);
		else if (i % 3)
			hmput(tokens, lexer.token, i);
		else
			(void)hmdel(tokens, lexer.token);
	}
	stb_c_lexer_get_location(&lexer, text + 40, &where);
	printf("%d %d %d\n", shget(names, "n"), shget(names, "none"), shdel(names, "s"));
	shfree(names);
	hmfree(tokens);
	for (int heuristic = 0; heuristic < 2; heuristic++) {
		for (int i = 0; i < 9; i++)
			rectangles[i] = (stbrp_rect){ i, i * 7 % 13, i * 5 % 17 + 1 };
		stbrp_init_target(&packer, 24, 24, nodes, 32);
		stbrp_setup_heuristic(&packer, heuristic);
		printf("%d\n", stbrp_pack_rects(&packer, rectangles, 9));
	}
	return 0;
}
