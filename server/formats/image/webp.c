#include "formats/image/webp.h"

#include <webp/decode.h>
#include <webp/demux.h>

#include "formats/image/codecs.h"

// Above this the time doubles for a few per cent of the size.
enum { ENCODING_METHOD = 2 };

static Bytes chunk_named(const WebPDemuxer *container, const char *name)
{
    WebPChunkIterator chunk;
    if (!WebPDemuxGetChunk(container, name, 1, &chunk))
        return (Bytes){0};
    Bytes bytes = {chunk.chunk.bytes, chunk.chunk.size};
    WebPDemuxReleaseChunkIterator(&chunk);
    return bytes;
}

// A frame may cover only a part of the canvas; the rest stays transparent.
static bool read_first_frame(const WebPDemuxer *container, Image *image)
{
    WebPIterator frame;
    if (!WebPDemuxGetFrame(container, 1, &frame))
        return false;
    size_t stride = (size_t)image->width * 4, offset = frame.y_offset * stride + (size_t)frame.x_offset * 4;
    image->has_alpha = frame.has_alpha || frame.width < image->width || frame.height < image->height;
    bool is_read = WebPDecodeRGBAInto(frame.fragment.bytes, frame.fragment.size, image->pixels + offset,
                                      stride * image->height - offset, (int)stride);
    WebPDemuxReleaseIterator(&frame);
    return is_read;
}

static bool read_container(const WebPDemuxer *container, Decoding *decoding)
{
    if (!decoding_allocate(decoding, WebPDemuxGetI(container, WEBP_FF_CANVAS_WIDTH),
                           WebPDemuxGetI(container, WEBP_FF_CANVAS_HEIGHT)))
        return false;
    if (WebPDemuxGetI(container, WEBP_FF_FRAME_COUNT) > 1)
        place_warn(decoding->place, "it is animated, and only its first frame is used");
    decoding->exif = chunk_named(container, "EXIF");
    decoding->profile = chunk_named(container, "ICCP");
    return read_first_frame(container, &decoding->image) ||
           place_fail(decoding->place, "the WebP cannot be read: its picture is damaged");
}

bool webp_decode(Bytes file, Decoding *decoding)
{
    WebPDemuxer *container = WebPDemux(&(WebPData){file.data, file.size});
    if (!container)
        return place_fail(decoding->place, "the WebP cannot be read: it is truncated or damaged");
    bool is_read = read_container(container, decoding);
    WebPDemuxDelete(container);
    return is_read;
}

static int append_output(const uint8_t *data, size_t size, const WebPPicture *picture)
{
    buffer_append(picture->custom_ptr, data, size);
    return true;
}

WebPEncodingError webp_compress(const Image *image, int quality, int method, Buffer *file)
{
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, (float)quality) || !WebPPictureInit(&picture))
        return VP8_ENC_ERROR_INVALID_CONFIGURATION;
    config.method = method;
    picture.width = image->width;
    picture.height = image->height;
    picture.writer = append_output;
    picture.custom_ptr = file;
    bool is_written = (image->has_alpha ? WebPPictureImportRGBA
                                        : WebPPictureImportRGBX)(&picture, image->pixels, image->width * 4) &&
                      WebPEncode(&config, &picture);
    WebPEncodingError error = picture.error_code;
    WebPPictureFree(&picture);
    // An import that fails for lack of memory may leave no code.
    return is_written ? VP8_ENC_OK : error != VP8_ENC_OK ? error : VP8_ENC_ERROR_OUT_OF_MEMORY;
}

bool webp_encode(const Image *image, int quality, Buffer *file, Place place)
{
    if (MAX(image->width, image->height) > WEBP_MAX_DIMENSION)
        return place_fail(place, "WebP holds at most %d pixels a side; use PNG or JPEG", WEBP_MAX_DIMENSION);
    WebPEncodingError error = webp_compress(image, quality, ENCODING_METHOD, file);
    return error == VP8_ENC_OK ||
           place_fail(place, "the WebP cannot be written (libwebp's error %d); use PNG or JPEG", error);
}
