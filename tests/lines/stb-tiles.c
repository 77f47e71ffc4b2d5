// SPDX-License-Identifier: GPL-2.0
/* Runs the tiles, noise, waves and divisions of libstb-dev. */
#include <stdio.h>

#define STB_DIVIDE_IMPLEMENTATION
#define STB_HERRINGBONE_WANG_TILE_IMPLEMENTATION
#define STB_HEXWAVE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_divide.h>
#include <stb/stb_herringbone_wang_tile.h>
#include <stb/stb_hexwave.h>
#include <stb/stb_perlin.h>

static void lay_tiles(int is_corner)
{
	static unsigned char template[1 << 18], map[12 * 12 * 3];
	stbhw_config config = { is_corner, 2, { 2, 1, 1, 1, 1, 1 }, 1, 1 };
	stbhw_tileset tiles;
	int width, height;

	config.corner_type_color_template[0][1] = 1;
	stbhw_get_template_size(&config, &width, &height);
	stbhw_make_template(&config, template, width, height, width * 3);
	if (!stbhw_build_tileset_from_image(&tiles, template, width * 3, width, height))
		return;
	printf("%d\n", stbhw_generate_image(&tiles, NULL, map, 12 * 3, 12, 12));
	stbhw_free_tileset(&tiles);
}

static void play(float peak)
{
	static float samples[64];
	HexWave wave;

	hexwave_init(8, 4, NULL);
	hexwave_create(&wave, 1, peak, 0.5F, 0);
	for (int i = 0; i < 4; i++) {
		hexwave_generate_samples(samples, 5 + 15 * i, &wave, 0.0625F * (float)(i + 1));
		hexwave_change(&wave, i & 1, peak * (float)i, 0.25F, 0.125F * (float)i);
	}
	hexwave_shutdown(NULL);
	printf("%.2f\n", samples[3]);
}

int main(int argc, char **argv)
{
	for (int i = 0; i < 2; i++)
		lay_tiles(i * argc);
	play(0.25F * (float)argc);
	for (int i = -4; i < 5; i += argc) {
		float x = (float)i * 0.75F;

		printf("%.2f %.2f %.2f %.2f\n", stb_perlin_ridge_noise3(x, 1, -x, 2, 0.5F, 1, 3),
		       stb_perlin_fbm_noise3(x, x, 2, 2, 0.5F, 2),
		       stb_perlin_turbulence_noise3(1, x, x, 2, 0.5F, 2),
		       stb_perlin_noise3_wrap_nonpow2(x, -x, x, 3, 5, 0, 7));
		for (int j = -3; j < 4; j += 2)
			printf("%d %d %d %d %d %d\n", stb_div_trunc(i, j), stb_div_floor(i, j),
			       stb_div_eucl(i, j), stb_mod_trunc(i, j), stb_mod_floor(i, j),
			       stb_mod_eucl(i, j));
	}
	return 0;
}
