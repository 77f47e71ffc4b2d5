// SPDX-License-Identifier: GPL-2.0
/* Decodes the start of a sound with libstb-dev's Vorbis decoder. */
#include <stb/stb_vorbis.h>

#define SOUND "/usr/share/sounds/freedesktop/stereo/phone-outgoing-calling.oga"

int main(void)
{
	static unsigned char bytes[8192];
	static short samples[600];
	FILE *file = fopen(SOUND, "r");
	stb_vorbis *decoder;

	if (!file)
		return 1;
	decoder = stb_vorbis_open_memory(bytes, (int)fread(bytes, 1, sizeof(bytes), file), NULL,
					 NULL);
	if (!decoder)
		return 1;
	printf("%u\n", stb_vorbis_stream_length_in_samples(decoder));
	printf("%d\n", stb_vorbis_get_samples_short_interleaved(decoder, 2, samples, 600));
	printf("%d\n", stb_vorbis_seek(decoder, 900));
	stb_vorbis_close(decoder);
	return fclose(file);
}
