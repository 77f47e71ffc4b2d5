// SPDX-License-Identifier: GPL-2.0
/* Runs the resizer, the texture compressor, the path finder and the font of libstb-dev. */
#include <stdio.h>
#include <string.h>

#define STB_CONNECTED_COMPONENTS_IMPLEMENTATION
#define STBCC_GRID_COUNT_X_LOG2 4
#define STBCC_GRID_COUNT_Y_LOG2 4
#define STB_DXT_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb/stb_connected_components.h>
#include <stb/stb_dxt.h>
#include <stb/stb_easy_font.h>
#include <stb/stb_image_resize.h>

int main(int argc, char **argv)
{
	static unsigned char pixels[256], small[36], large[484], block[16], walls[256];
	static char vertices[8000], text[] = "Two\nlines";
	static stbcc_grid grid;

	for (int i = 0; i < 256; i++) {
		pixels[i] = i * i % 251 + argc;
		walls[i] = i % 16 == 7 || i % 37 == argc;
	}
	stbir_resize_uint8(pixels, 8, 8, 0, small, 3, 3, 0, 3 + argc);
	stbir_resize_uint8_srgb(small, 3, 3, 0, large, 11, 5, 0, 3 + argc, 3, 0);
	stb_compress_dxt_block(block, pixels, argc, STB_DXT_HIGHQUAL);
	stb_compress_dxt_block(block, large, 0, STB_DXT_NORMAL);
	stb_compress_bc4_block(block + 8, small);
	stbcc_init_grid(&grid, walls, 16, 16);
	printf("%d\n", stbcc_query_grid_node_connection(&grid, 0, 0, 15, 15));
	stbcc_update_grid(&grid, 7, 4, 0);
	printf("%d\n", stbcc_query_grid_node_connection(&grid, 0, 0, 15, 15));
	printf("%d\n", stb_easy_font_print(0, 0, text, NULL, vertices, sizeof(vertices)));
	printf("%d %d\n", stb_easy_font_width(text), stb_easy_font_height(text));
	printf("%d %d %d\n", block[1], block[9], vertices[18]);
	return 0;
}
