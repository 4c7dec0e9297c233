#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "formats/image/codecs.h"

enum {
    EXIF_MARKER = JPEG_APP0 + 1,
    PROFILE_MARKER = JPEG_APP0 + 2,
    MAX_SCANS = 256, // encoders write about ten, and each costs a pass over the picture
    FULL_CHROMA_QUALITY = 90,
    OUTPUT_STEP = 64 * 1024,
};

typedef struct {
    struct jpeg_error_mgr manager;
    jmp_buf exit;
    Place place;
    bool may_lack_end;
} Errors;

_Noreturn static void fail_with(j_common_ptr codec, const char *message)
{
    Errors *errors = (Errors *)codec->err;
    place_fail(errors->place, "the JPEG cannot be %s: %s", codec->is_decompressor ? "read" : "written",
               message);
    longjmp(errors->exit, 1);
}

static void on_error(j_common_ptr codec)
{
    char message[JMSG_LENGTH_MAX];
    codec->err->format_message(codec, message);
    fail_with(codec, message);
}

// libjpeg only warns where it makes pixels up. Its other warnings are about harmless habits of cameras.
static void on_message(j_common_ptr codec, int level)
{
    int code = level < 0 ? codec->err->msg_code : JMSG_NOMESSAGE;
    if (code == JWRN_HIT_MARKER || (code == JWRN_JPEG_EOF && !((Errors *)codec->err)->may_lack_end))
        fail_with(codec, "it is truncated");
    if (code == JWRN_HUFF_BAD_CODE || code == JWRN_ARITH_BAD_CODE || code == JWRN_MUST_RESYNC)
        on_error(codec);
}

static void on_progress(j_common_ptr codec)
{
    if (((j_decompress_ptr)codec)->input_scan_number > MAX_SCANS)
        fail_with(codec, "it has too many progressive scans");
}

static struct jpeg_error_mgr *errors_to(Place place, Errors *errors)
{
    *errors = (Errors){.place = place};
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = on_error;
    errors->manager.emit_message = on_message;
    return &errors->manager;
}

static void read_metadata(j_decompress_ptr codec, Decoding *decoding)
{
    for (jpeg_saved_marker_ptr marker = codec->marker_list; marker && !decoding->exif.size;
         marker = marker->next)
        if (marker->marker == EXIF_MARKER && marker->data_length > 4 && memcmp(marker->data, "Exif", 4) == 0)
            decoding->exif = (Bytes){arena_copy(decoding->scratch, marker->data, marker->data_length),
                                     marker->data_length};
    JOCTET *profile;
    unsigned size;
    if (jpeg_read_icc_profile(codec, &profile, &size)) {
        decoding->profile = (Bytes){arena_copy(decoding->scratch, profile, size), size};
        free(profile);
    }
}

static bool read_picture(j_decompress_ptr codec, Bytes file, Decoding *decoding)
{
    Errors *errors = (Errors *)codec->err;
    if (setjmp(errors->exit))
        return false;
    jpeg_create_decompress(codec);
    struct jpeg_progress_mgr progress = {.progress_monitor = on_progress};
    codec->progress = &progress;
    jpeg_mem_src(codec, file.data, file.size);
    jpeg_save_markers(codec, EXIF_MARKER, UINT16_MAX);
    jpeg_save_markers(codec, PROFILE_MARKER, UINT16_MAX);
    jpeg_read_header(codec, TRUE);
    if (!decoding_allocate(decoding, codec->image_width, codec->image_height))
        return false;
    read_metadata(codec, decoding);

    // A single Huffman scan that runs out says so, and some webcams leave out the end marker.
    errors->may_lack_end = !jpeg_has_multiple_scans(codec) && !codec->arith_code;
    decoding->is_cmyk = codec->out_color_space == JCS_CMYK;
    if (!decoding->is_cmyk)
        codec->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(codec);
    while (codec->output_scanline < codec->output_height) {
        JSAMPROW row = decoding->image.pixels + (size_t)codec->output_scanline * codec->output_width * 4;
        jpeg_read_scanlines(codec, &row, 1);
    }
    return true;
}

bool jpeg_decode(Bytes file, Decoding *decoding)
{
    Errors errors;
    struct jpeg_decompress_struct codec = {.err = errors_to(decoding->place, &errors)};
    bool is_read = read_picture(&codec, file, decoding);
    jpeg_destroy_decompress(&codec);
    return is_read;
}

static void open_output(j_compress_ptr codec)
{
    codec->dest->next_output_byte = buffer_reserve(codec->client_data, OUTPUT_STEP);
    codec->dest->free_in_buffer = OUTPUT_STEP;
}

static boolean extend_output(j_compress_ptr codec)
{
    buffer_commit(codec->client_data, OUTPUT_STEP);
    open_output(codec);
    return TRUE;
}

static void close_output(j_compress_ptr codec)
{
    buffer_commit(codec->client_data, OUTPUT_STEP - codec->dest->free_in_buffer);
}

static uint8_t *flatten_on_white(const uint8_t *row, int width, uint8_t *flat)
{
    for (int i = 0; i < width * 4; i += 4)
        for (int c = 0; c < 3; c++)
            flat[i + c] = (uint8_t)level_on_white(row + i, c);
    return flat;
}

static bool write_picture(j_compress_ptr codec, const Image *image, int quality, uint8_t *spare_row)
{
    if (setjmp(((Errors *)codec->err)->exit))
        return false;
    jpeg_create_compress(codec);
    struct jpeg_destination_mgr output = {.init_destination = open_output,
                                          .empty_output_buffer = extend_output,
                                          .term_destination = close_output};
    codec->dest = &output;
    codec->image_width = (JDIMENSION)image->width;
    codec->image_height = (JDIMENSION)image->height;
    codec->input_components = 4;
    codec->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, quality, TRUE);
    // Renders have sharp, saturated edges, on which halved chroma shows first.
    if (quality >= FULL_CHROMA_QUALITY)
        codec->comp_info[0].h_samp_factor = codec->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(codec, TRUE);
    while (codec->next_scanline < codec->image_height) {
        JSAMPROW row = image->pixels + (size_t)codec->next_scanline * image->width * 4;
        if (image->has_alpha)
            row = flatten_on_white(row, image->width, spare_row);
        jpeg_write_scanlines(codec, &row, 1);
    }
    jpeg_finish_compress(codec);
    return true;
}

bool jpeg_encode(const Image *image, int quality, Buffer *file, Place place)
{
    Errors errors;
    struct jpeg_compress_struct codec = {.err = errors_to(place, &errors), .client_data = file};
    uint8_t *spare_row = allocated(calloc((size_t)image->width, 4));
    bool is_written = write_picture(&codec, image, quality, spare_row);
    jpeg_destroy_compress(&codec);
    free(spare_row);
    return is_written;
}
