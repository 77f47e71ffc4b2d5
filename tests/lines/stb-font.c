// SPDX-License-Identifier: GPL-2.0
/* Draws letters of fonts-dejavu-core with libstb-dev. */
#include <stdio.h>

#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

int main(int argc, char **argv)
{
	static const int letters[] = { 'A', 'g', '8', ' ', 0xe9, 0x416 };
	static unsigned char file[1 << 20], atlas[64 * 64];
	FILE *stream = fopen("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "rb");
	stbtt_packedchar packed[3];
	stbtt_bakedchar baked[3];
	stbtt_pack_context packer;
	stbtt_fontinfo font;
	int width, height, x, y;
	float scale;

	if (!stream || !fread(file, 1, sizeof(file), stream))
		return 1;
	stbtt_InitFont(&font, file, stbtt_GetFontOffsetForIndex(file, 0));
	scale = stbtt_ScaleForPixelHeight(&font, 9 + argc);
	for (int i = 0; i < 6; i++) {
		stbtt_FreeBitmap(stbtt_GetCodepointBitmap(&font, 0, scale, letters[i], &width,
							  &height, &x, &y),
				 NULL);
		stbtt_GetCodepointHMetrics(&font, letters[i], &x, &y);
		printf("%d %d %d\n", width, x,
		       stbtt_GetCodepointKernAdvance(&font, letters[i], 'V'));
	}
	stbtt_FreeSDF(
		stbtt_GetCodepointSDF(&font, scale / 2, 'r', 1, 128, 30, &width, &height, &x, &y),
		NULL);
	printf("%d\n", stbtt_BakeFontBitmap(file, 0, 8, atlas, 64, 64, 'a', 3, baked));
	stbtt_PackBegin(&packer, atlas, 64, 64, 0, 1, NULL);
	stbtt_PackSetOversampling(&packer, 1 + argc, 2 + argc);
	printf("%d\n", stbtt_PackFontRange(&packer, file, 0, 7, 'x', 3, packed));
	stbtt_PackEnd(&packer);
	printf("%d\n", stbtt_FindMatchingFont(file, "DejaVu Sans", 0));
	return 0;
}
