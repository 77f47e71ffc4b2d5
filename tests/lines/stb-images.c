// SPDX-License-Identifier: GPL-2.0
/* Writes a small picture in three formats with libstb-dev, and reads each back. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_NO_HDR
#define STBI_NO_JPEG
#define STBI_NO_LINEAR
#define STBI_NO_SIMD
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#define WIDTH 7
#define HEIGHT 5

static unsigned char file[4096];
static int file_size;

static void append(void *context, void *data, int size)
{
	memcpy(file + file_size, data, size);
	file_size += size;
}

static void read_back(int channels)
{
	int width, height, stored;
	unsigned char *pixels =
		stbi_load_from_memory(file, file_size, &width, &height, &stored, channels);

	printf("%d\n", pixels ? pixels[9] : -1);
	stbi_image_free(pixels);
	file_size = 0;
}

int main(void)
{
	unsigned char pixels[WIDTH * HEIGHT * 4];

	for (size_t i = 0; i < sizeof(pixels); i++)
		pixels[i] = i % 40 < 16 ? 200 : i * i % 31;
	stbi_write_png_to_func(append, NULL, WIDTH, HEIGHT, 3, pixels, 0);
	read_back(4);
	for (int channels = 3; channels <= 4; channels++) {
		stbi_write_bmp_to_func(append, NULL, WIDTH, HEIGHT, channels, pixels);
		read_back(channels - 2);
		stbi_set_flip_vertically_on_load(channels == 4);
		stbi_write_tga_to_func(append, NULL, WIDTH, HEIGHT, channels, pixels);
		read_back(3);
	}
	append(NULL, "no picture", 10);
	read_back(0);
	return 0;
}
