# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # prepare_library reads what each library sets
# Holds --why against Debian's sources of libraries.
#
# Each library_NAME runs in a copy of its package. It writes valid inputs to $seeds, and sets:
#   files     what to compile, and options
#   failure   the condition on "ret"
#   errors    a Perl pattern that ends where the value of a new error begins
#   handles   1 if it recovers from errors, so that the last one counts and not the first

WHY=$TOP/tests/why
TUNED=(cjson:cjson {http,url}:http-parser image:libstb lodepng:lodepng yaml:libyaml zstd:libzstd mbedtls:mbedtls)
UNSEEN=(jansson:jansson bzip2:bzip2 vorbis:libstb ares:c-ares xz:xz-utils lz4:lz4 webp:libwebp)
LINK=('-Wl,--gc-sections,--unresolved-symbols=ignore-all' -no-pie -lm)
JSON='{"a":[1,-2.5e3,true,false,null],"b":{"c":"d\n\u00e9\ud83d\ude00 é"},"e":[]}'

some_text() { head -c "$1" /usr/share/common-licenses/BSD; }

library_cjson() {
	files=(cJSON.c) failure='ret == 0' errors='return (?=(false|NULL);)|(?=goto fail;)'
	echo "$JSON" >"$seeds/1"
}

library_http() {
	files=(http_parser.c) failure='ret != 0' errors='return (?=(1|s_dead|s_http_host_dead);)'
	printf '0http://me:pw@host.org:8080/a/b?c=d#e' >"$seeds/1"
	printf '1[fe80::1%%25eth0]:65535' >"$seeds/2"
	printf '0/path?query' >"$seeds/3"
}

library_url() {
	library_http
	files=() failure='ret == 1'
}

library_image() {
	files=() failure='ret == 0' errors='stbi__g_failure_reason = (?=str)' handles=1
	gcc -w -I. -o writer -x c - -lm <<-'END'
		#define STB_IMAGE_WRITE_IMPLEMENTATION
		#include "stb_image_write.h"
		int main(void)
		{
			static float light[8 * 2 * 3] = { 1, 2, 3 };
			stbi_write_png("1.png", 4, 4, 3, stbiw__jpg_ZigZag, 0);
			stbi_write_jpg("1.jpg", 4, 4, 3, stbiw__jpg_ZigZag, 50);
			stbi_write_bmp("1.bmp", 4, 4, 3, stbiw__jpg_ZigZag);
			stbi_write_bmp("2.bmp", 4, 4, 4, stbiw__jpg_ZigZag);
			stbi_write_tga("1.tga", 4, 4, 3, stbiw__jpg_ZigZag);
			stbi_write_hdr("1.hdr", 8, 2, 3, light);
		}
	END
	(cd "$seeds" && "$OLDPWD/writer")
	printf 'GIF89a\1\0\1\0\200\0\0\0\0\0\377\377\377!\371\4\1\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;' >"$seeds/gif"
	printf '8BPS\0\1\0\0\0\0\0\0\0\3\0\0\0\1\0\0\0\1\0\10\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\1\0\2\0\2\0\2\0a\0b\0c' >"$seeds/psd"
	printf 'P6 1 1 255 abc' >"$seeds/pnm"
	"$WHY/write-seeds.py" png "$seeds"
}

library_lodepng() {
	files=(-DLODEPNG_MAX_ALLOC=100000 lodepng.c) failure='ret != 0'
	errors='(return|error =) (?=([1-9][0-9]+|code);)|errorvar = (?=code)'
	cp lodepng.cpp lodepng.c
	"$WHY/write-seeds.py" png "$seeds"
}

library_yaml() {
	files=(-Iinclude -DYAML_VERSION_{MAJOR,MINOR,PATCH}"=0" -DYAML_VERSION_STRING=0 src/{api,reader,scanner,parser,loader}.c)
	failure='ret == 0' errors='\s(?=yaml_parser_set_\w*error\w*\(parser,)'
	printf '%s\n' '%YAML 1.1' '%TAG !e! tag:a%20b' '---' 'a: &x !e!b [1, {c: d}]' >"$seeds/1"
	printf '%s\n' '- "a\n\x41\u00e9 é"' "- 'b'" '- |2+' '   c' '- ? &y d' '  : *y' '- !<e> f' '...' >"$seeds/2"
	printf '\377\376a\0:\0 \0\75\330\0\336' >"$seeds/3"
}

library_zstd() {
	files=(-Ilib -DZSTD_DISABLE_ASM -DDYNAMIC_BMI2=0 -DZSTD_TRACE=0 lib/decompress/*.c
		lib/common/{entropy_common,error_private,fse_decompress,xxhash,zstd_common}.c)
	failure='(long)ret < 0' errors='return (?=ERROR\()'
	some_text 60 | zstd >"$seeds/1"
	some_text 300 | zstd -19 >"$seeds/2"
	some_text 1400 | zstd -19 --no-check >"$seeds/3"
}

library_mbedtls() {
	files=(-Iinclude -Ilibrary library/{x509,x509_crt,asn1parse,oid,pk,pk_wrap,pkparse,rsa,rsa_internal,bignum}.c
		library/{ecp,ecp_curves,platform,platform_util,constant_time}.c)
	failure='ret < 0' errors='(return\( ?|return |ret = )(?=MBEDTLS_ERR_\w+ ?\)?;|MBEDTLS_ERROR_ADD\([^)]*,\s*MBEDTLS_ERR)' handles=1
	sed -i '/^#define MBEDTLS_\(THREADING\|USE_PSA\)/d' include/mbedtls/config.h
	cp tests/data_files/{server1.crt,test-ca.crt,cli-rsa-sha256.crt}.der "$seeds"
	for file in cert_example_multi server1.ext_ku server1.key_usage server9 test-ca-any_policy_with_qualifier server5-othername; do
		openssl x509 -in "tests/data_files/$file.crt" -outform der -out "$seeds/$file"
	done
}

library_jansson() {
	touch src/jansson_private_config.h
	files=(-Isrc -Iandroid -DHAVE_STDINT_H -DHAVE_UNISTD_H src/{load,value,hashtable,hashtable_seed,memory,error,strbuffer,strconv,utf}.c)
	failure='ret == 0' errors='(?<!void )(?=\berror_set\()'
	echo "$JSON" >"$seeds/1"
}

library_bzip2() {
	files=(bzlib.c decompress.c huffman.c crctable.c randtable.c) failure='ret < 0'
	errors='(RETURN\(|return )(?=BZ_(DATA_ERROR|UNEXPECTED|OUTBUFF))'
	some_text 20 | bzip2 -1 >"$seeds/1"
	some_text 90 | bzip2 -1 >"$seeds/2"
}

library_vorbis() {
	files=(-DNDEBUG) failure='ret == 0' errors='return (?=error\()'
	head -c 4200 /usr/share/sounds/freedesktop/stereo/phone-outgoing-busy.oga >"$seeds/1"
}

library_ares() {
	./configure -q >/dev/null
	files=(-Iinclude -Isrc/lib -DHAVE_CONFIG_H src/lib/ares_{parse_{a,mx,txt,soa,srv,naptr,caa,ns}_reply,expand_{name,string},data,strdup}.c
		src/lib/ares_{_parse_into_addrinfo,_addrinfo2hostent,getaddrinfo,freeaddrinfo,free_hostent,free_string,library_init,strcasecmp}.c)
	failure='ret != 0' errors='(return|status =) (?=ARES_E|-1;)'
	"$WHY/write-seeds.py" dns "$seeds"
}

library_xz() {
	./configure -q --disable-{threads,encoders,nls,assembler} --enable-checks=crc32 --enable-decoders=lzma1,lzma2,delta,x86 >/dev/null
	files=(-DHAVE_CONFIG_H -Isrc/common -Isrc/liblzma/{api,common,check,lz,lzma,rangecoder,delta,simple}
		src/liblzma/common/{common,block_util,index,index_hash,vli_size,{filter,stream_flags}_common}.c
		src/liblzma/common/{stream_buffer,stream,stream_flags,block,block_header,filter,filter_flags,vli}_decoder.c
		src/liblzma/{check/check,lz/lz_decoder,lzma/lzma{,2}_decoder,delta/delta_{common,decoder},simple/{simple_{,de}coder,x86}}.c)
	failure='ret != 0' errors='(return|ret =) (?=LZMA_\w+_ERROR;)'
	some_text 40 | xz -0 -C none >"$seeds/1"
	some_text 90 | xz -C none -T2 --x86 --delta --lzma2=preset=0 >"$seeds/2"
}

library_lz4() {
	files=(-Ilib lib/{lz4,lz4frame,xxhash}.c) failure='(long)ret < 0' errors='return (?=LZ4F_returnErrorCode)'
	some_text 200 | lz4 -q -BX -B4 >"$seeds/1"
}

library_webp() {
	files=(src/dec/*.c src/utils/{bit_reader,color_cache,huffman,quant_levels_dec,random,rescaler,thread}_utils.c
		src/utils/utils.c src/dsp/{alpha_processing,cpu,dec,dec_clip_tables,filters,lossless,rescaler,upsampling,yuv}.c -U__SSE2__)
	failure='ret != 0' errors='(return|status_? =) (?=VP8_STATUS_(?!OK)|VP8SetError)'
	{ printf 'P7\nWIDTH 4\nHEIGHT 4\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n' && some_text 64; } >image.pam
	cwebp -quiet image.pam -o "$seeds/1"
	cwebp -quiet -noalpha image.pam -o "$seeds/2"
	cwebp -quiet -lossless image.pam -o "$seeds/3"
}

# fetch_source PACKAGE FOLDER
fetch_source() {
	local apt=amd64/sources
	mkdir -p "$CACHE/apt/$apt"
	debian_source bookworm | sed 's/^deb/deb-src/' >"$CACHE/apt/$apt/sources.list"
	refresh_apt "$apt" && cd "$2" && private_apt "$apt" apt-get source "$1" >/dev/null && mv ./*/ source
}

# mark_errors PATTERN: each calls note_error(), without a branch, and the lines stay as they are.
mark_errors() {
	# shellcheck disable=SC2016 # Perl has the dollars
	find . -name '*.[ch]' -print0 | ERRORS=$1 xargs -0 perl -0777 -pi -e \
		's/$ENV{ERRORS}/$& ? "$& (note_error(), 0) ? 0 : " : "if (note_error(), 0); else "/ge'
}

# prepare_library NAME PACKAGE: makes the folder NAME, with the source, the inputs and their truth.
prepare_library() (
	local name=$1 package=$CACHE/sources/$2 seeds files failure errors handles=0 options
	once "$package" fetch_source "$2" "$package"
	rm -rf "$name"
	mkdir -p "$name"/{seeds,inputs,twin}
	cp -r "$package/source" "$name"
	seeds=$PWD/$name/seeds
	cd "$name/source" || exit
	"library_$name"
	echo "$failure" >../failure
	options=(-w -g -I. -ffunction-sections "-DWITH_$name" "-DFAILURE=$failure" "${files[@]}" "$WHY/attempts.c")
	printf '"%s"\n' "${options[@]}" >../options
	cd ../twin || exit
	cp -r ../source/. .
	mark_errors "$errors"
	gcc -S -O0 -fcf-protection=none "${options[@]}"
	awk -f "$WHY/note-branches.awk" ./*.s >places.c
	echo "const _Bool handles_errors = $handles;" >>places.c
	gcc -o twin ./*.noted.s places.c "$WHY/breaker.c" "${LINK[@]}"
	./twin ../inputs "$seeds"/* >../truth
)

# build_library NAME COMPILER_LEVEL
build_library() { (cd "$1/source" && "${2%_*}" "-${2#*_}" @../options -o "../$2" "${LINK[@]}"); }

# In a guest: record_library NAME BUILD [OPTION...]
record_library() {
	cp "$1/$2" "/tmp/$1_$2" # perf cannot guard a file on the host's share
	"$PERF" probe --trace --json --why --mmap-pages 131072 -x "/tmp/$1_$2" "${@:3}" --filter "$(<"$1/failure")" \
		'attempt number' -- "/tmp/$1_$2" "$1/inputs" >"$1/$2.answers"
}
