#include "formats/file_type.h"

#include <string.h>

#define BINARY "application/octet-stream"
#define TO_IMAGE "convert it to PNG or JPEG"
#define TO_HDR "convert it to Radiance .hdr"
#define TO_GLB "export it as GLB, which Blender can do"
#define UNPACK "unpack it first"

enum { ANYWHERE = -1, HEAD_SIZE = 2048 };

// Bytes that a file of some type has at an offset, or ANYWHERE in its head.
typedef struct {
    int offset;
    const char *bytes;
    size_t size;
} Mark;

typedef struct {
    Mark marks[2];
    FileType type;
} Signature;

// clang-format off
#define AT(offset, text) {offset, text, sizeof(text) - 1}
#define OTHER(name, advice) {FILE_OTHER, name, BINARY, advice}

// The first match wins, so short and loose signatures come last.
static const Signature signatures[] = {
    {{AT(0, "\x89PNG\r\n\x1a\n")},           {FILE_PNG, "a PNG image", "image/png", NULL}},
    {{AT(0, "\xff\xd8\xff")},                {FILE_JPEG, "a JPEG image", "image/jpeg", NULL}},
    {{AT(0, "RIFF"), AT(8, "WEBP")},         {FILE_WEBP, "a WebP image", "image/webp", NULL}},
    {{AT(0, "#?")},                          {FILE_RADIANCE, "a Radiance HDR image", "image/vnd.radiance", NULL}},
    {{AT(0, "glTF")},                        {FILE_GLB, "a GLB model", "model/gltf-binary", NULL}},
    {{AT(1, "PNG")},                         OTHER("a PNG image with a damaged signature", "copy it again, as binary")},
    {{AT(4, "ftyp"), AT(ANYWHERE, "avif")},  OTHER("an AVIF image", TO_IMAGE)},
    {{AT(4, "ftypavis")},                    OTHER("an AVIF image", TO_IMAGE)},
    {{AT(4, "ftyphe")},                      OTHER("a HEIC image", TO_IMAGE)},
    {{AT(4, "ftyp"), AT(ANYWHERE, "mif1")},  OTHER("a HEIC or HEIF image", TO_IMAGE)},
    {{AT(4, "ftyp")},                        OTHER("an MP4 or QuickTime video", NULL)},
    {{AT(0, "GIF8")},                        OTHER("a GIF image", TO_IMAGE)},
    {{AT(0, "II*\0")},                       OTHER("a TIFF or camera raw image", TO_IMAGE)},
    {{AT(0, "MM\0*")},                       OTHER("a TIFF or camera raw image", TO_IMAGE)},
    {{AT(0, "8BPS")},                        OTHER("a Photoshop (PSD) document", TO_IMAGE)},
    {{AT(4, "JXL \r\n")},                    OTHER("a JPEG XL image", TO_IMAGE)},
    {{AT(0, "\xff\x0a")},                    OTHER("a JPEG XL image", TO_IMAGE)},
    {{AT(4, "jP  \r\n")},                    OTHER("a JPEG 2000 image", TO_IMAGE)},
    {{AT(0, "DDS ")},                        OTHER("a DDS texture", TO_IMAGE)},
    {{AT(0, "\xabKTX 20")},                  OTHER("a KTX2 texture", TO_IMAGE)},
    {{AT(0, "\xabKTX 11")},                  OTHER("a KTX texture", TO_IMAGE)},
    {{AT(0, "v/1\x01")},                     OTHER("an OpenEXR image", TO_HDR)},
    {{AT(0, "BM"), AT(6, "\0\0\0\0")},       OTHER("a BMP image", TO_IMAGE)},
    {{AT(0, "%PDF")},                        OTHER("a PDF document", NULL)},
    {{AT(0, "Kaydara FBX")},                 OTHER("an FBX model", TO_GLB)},
    {{AT(0, "; FBX")},                       OTHER("an FBX model", TO_GLB)},
    {{AT(0, "BLENDER")},                     OTHER("a Blender file", "export it as GLB")},
    {{AT(0, "PXR-USDC")},                    OTHER("a USD model", TO_GLB)},
    {{AT(0, "#usda")},                       OTHER("a USD model", TO_GLB)},
    {{AT(0, "PK\3\4"), AT(ANYWHERE, ".usd")}, OTHER("a USDZ model", TO_GLB)},
    {{AT(0, "ply"), AT(ANYWHERE, "format ")}, OTHER("a PLY model", TO_GLB)},
    {{AT(0, "solid"), AT(ANYWHERE, "facet")}, OTHER("an STL model", TO_GLB)},
    {{AT(0, "ISO-10303-21")},                OTHER("a STEP model", "convert it to GLB")},
    {{AT(0, "DRACO")},                       OTHER("a bare Draco mesh", "convert it to GLB")},
    {{AT(0, "PK\3\4")},                      OTHER("a ZIP archive", UNPACK)},
    {{AT(0, "\x1f\x8b")},                    OTHER("a gzip archive", UNPACK)},
    {{AT(0, "\x28\xb5\x2f\xfd")},            OTHER("a Zstandard archive", UNPACK)},
    {{AT(0, "version https://git-lfs")},     OTHER("a Git LFS pointer", "fetch the file with `git lfs pull`")},
};

// Consulted only for text that is not JSON.
static const Signature text_signatures[] = {
    {{AT(ANYWHERE, "<COLLADA")},             OTHER("a COLLADA model", TO_GLB)},
    {{AT(ANYWHERE, "<html")},                OTHER("an HTML page", "download the file itself, not the page about it")},
    {{AT(ANYWHERE, "<!DOCTYPE html")},       OTHER("an HTML page", "download the file itself, not the page about it")},
    {{AT(ANYWHERE, "<svg")},                 OTHER("an SVG drawing", "convert it to PNG")},
    {{AT(ANYWHERE, "FBXHeaderExtension")},   OTHER("an FBX model", TO_GLB)},
    {{AT(ANYWHERE, "D_SIZE")},               OTHER("a .cube LUT", NULL)},
    {{AT(0, "v ")},                          OTHER("a Wavefront OBJ model", TO_GLB)},
    {{AT(ANYWHERE, "\nv ")},                 OTHER("a Wavefront OBJ model", TO_GLB)},
    {{AT(ANYWHERE, "mtllib ")},              OTHER("a Wavefront OBJ model", TO_GLB)},
};
// clang-format on

static bool has_mark(Bytes head, Mark mark)
{
    if (mark.size == 0)
        return true;
    if (mark.offset == ANYWHERE)
        return memmem(head.data, head.size, mark.bytes, mark.size);
    return head.size >= mark.offset + mark.size &&
           memcmp(head.data + mark.offset, mark.bytes, mark.size) == 0;
}

static const FileType *first_match(Bytes head, const Signature *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (has_mark(head, rows[i].marks[0]) && has_mark(head, rows[i].marks[1]))
            return &rows[i].type;
    return NULL;
}

static bool starts_like_json(Bytes file)
{
    size_t at = has_mark(file, (Mark)AT(0, "\xef\xbb\xbf")) ? 3 : 0;
    while (at < file.size && file.data[at] && strchr(" \t\r\n", file.data[at]))
        at++;
    return at < file.size && file.data[at] == '{';
}

// It has no signature, but its triangle count gives its size.
static bool is_binary_stl(Bytes file)
{
    enum { COUNT_OFFSET = 80, HEADER_SIZE = 84, TRIANGLE_SIZE = 50 };
    uint32_t triangles;
    if (file.size <= HEADER_SIZE)
        return false;
    memcpy(&triangles, file.data + COUNT_OFFSET, sizeof triangles);
    return file.size == HEADER_SIZE + (uint64_t)le32toh(triangles) * TRIANGLE_SIZE;
}

FileType file_type_of(Bytes file)
{
    if (file.size == 0)
        return (FileType)OTHER("an empty file", NULL);
    Bytes head = {file.data, MIN(file.size, HEAD_SIZE)};
    const FileType *type = first_match(head, signatures, COUNT_OF(signatures));
    if (type)
        return *type;
    if (starts_like_json(file))
        return (FileType){FILE_JSON, "a JSON or glTF document", "application/json", NULL};
    if (is_binary_stl(file))
        return (FileType)OTHER("an STL model", TO_GLB);
    if (!memchr(head.data, 0, head.size))
        type = first_match(head, text_signatures, COUNT_OF(text_signatures));
    return type ? *type : (FileType){FILE_UNKNOWN, "a file of unknown type", BINARY, NULL};
}

bool file_type_refuse(Bytes file, const char *wanted, Place place)
{
    FileType type = file_type_of(file);
    if (type.kind == FILE_UNKNOWN)
        return place_fail(place, "this is not %s", wanted);
    if (!type.advice)
        return place_fail(place, "this is %s, not %s", type.name, wanted);
    return place_fail(place, "this is %s, not %s; %s", type.name, wanted, type.advice);
}
