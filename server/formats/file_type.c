#include "formats/file_type.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define BINARY "application/octet-stream"
#define TO_IMAGE "convert it to PNG or JPEG"
#define TO_GLB "import it into Blender and export it as GLB"
#define FROM_CAD \
    "it holds curved solids, so export a mesh from the CAD program or from FreeCAD, as GLB, 3MF or STL"
#define UNPACK "unpack it first"

enum { ANYWHERE = -1, HEAD_SIZE = 2048, TEXT_HEAD_SIZE = 65536 };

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
#define UNKNOWN {FILE_UNKNOWN, "a file of unknown type", BINARY, NULL}
// Not as image/svg+xml, since a browser would run its scripts.
#define SVG {FILE_SVG, "an SVG drawing", BINARY, NULL}
#define FBX {FILE_FBX, "an FBX model", BINARY, NULL}
#define STL {FILE_STL, "an STL model", "model/stl", NULL}
#define ZIP {FILE_ZIP, "a ZIP archive", "application/zip", NULL}

// The first match wins, so short and loose signatures come last.
static const Signature signatures[] = {
    {{AT(0, "\x89PNG\r\n\x1a\n")},           {FILE_PNG, "a PNG image", "image/png", NULL}},
    {{AT(0, "\xff\xd8\xff")},                {FILE_JPEG, "a JPEG image", "image/jpeg", NULL}},
    {{AT(0, "RIFF"), AT(8, "WEBP")},         {FILE_WEBP, "a WebP image", "image/webp", NULL}},
    {{AT(0, "#?")},                          {FILE_RADIANCE, "a Radiance HDR image", "image/vnd.radiance", NULL}},
    {{AT(0, "\xff\xfe"), AT(ANYWHERE, "<\0s\0v\0g")}, SVG},
    {{AT(0, "\xfe\xff"), AT(ANYWHERE, "<\0s\0v\0g")}, SVG},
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
    {{AT(0, "\xabKTX 20")},                  {FILE_KTX2, "a KTX2 texture", "image/ktx2", NULL}},
    {{AT(0, "\xabKTX 11")},                  OTHER("a KTX 1 texture", TO_IMAGE)},
    {{AT(0, "v/1\x01")},                     {FILE_EXR, "an OpenEXR image", "image/x-exr", NULL}},
    {{AT(0, "BM"), AT(6, "\0\0\0\0")},       OTHER("a BMP image", TO_IMAGE)},
    {{AT(0, "%PDF")},                        OTHER("a PDF document", NULL)},
    {{AT(0, "Kaydara FBX")},                 FBX},
    {{AT(0, "; FBX")},                       FBX},
    {{AT(0, "BLENDER")},                     OTHER("a Blender file", "export it as GLB")},
    {{AT(0, "PXR-USDC")},                    OTHER("a USD model", TO_GLB)},
    {{AT(0, "#usda")},                       OTHER("a USD model", TO_GLB)},
    {{AT(0, "ply"), AT(ANYWHERE, "format ")}, {FILE_PLY, "a PLY model", BINARY, NULL}},
    {{AT(0, "ISO-10303-21")},                OTHER("a STEP model", FROM_CAD)},
    {{AT(0, "DRACO")},                       OTHER("a bare Draco mesh", "convert it to GLB")},
    {{AT(0, "PK\3\4")},                      ZIP},
    {{AT(0, "PK\5\6")},                      ZIP},
    {{AT(0, "\x1f\x8b")},                    OTHER("a gzip archive", UNPACK)},
    {{AT(0, "\x28\xb5\x2f\xfd")},            OTHER("a Zstandard archive", UNPACK)},
    {{AT(0, "version https://git-lfs")},     OTHER("a Git LFS pointer", "fetch the file with `git lfs pull`")},
};

// Consulted only for text that is not JSON.
static const Signature text_signatures[] = {
    {{AT(ANYWHERE, "<COLLADA")},             {FILE_COLLADA, "a Collada model", "model/vnd.collada+xml", NULL}},
    {{AT(ANYWHERE, "<html")},                OTHER("an HTML page", "download the file itself, not the page about it")},
    {{AT(ANYWHERE, "<!DOCTYPE html")},       OTHER("an HTML page", "download the file itself, not the page about it")},
    {{AT(ANYWHERE, "FBXHeaderExtension")},   FBX},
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

static Bytes from(Bytes bytes, size_t offset)
{
    return (Bytes){bytes.data + offset, bytes.size - offset};
}

static Bytes without_leading_space(Bytes text)
{
    size_t at = has_mark(text, (Mark)AT(0, "\xef\xbb\xbf")) ? 3 : 0;
    while (at < text.size && isspace(text.data[at]))
        at++;
    return from(text, at);
}

static bool starts_with_word(Bytes text, const char *word)
{
    size_t size = strlen(word);
    return text.size > size && strncasecmp((const char *)text.data, word, size) == 0 &&
           isspace(text.data[size]);
}

static bool has_line_starting_with(Bytes text, const char *word)
{
    while ((text = without_leading_space(text)).size) {
        if (starts_with_word(text, word))
            return true;
        while (text.size && text.data[0] != '\n' && text.data[0] != '\r')
            text = from(text, 1);
    }
    return false;
}

static uint32_t number_at(Bytes file, size_t offset, size_t size)
{
    uint32_t number = 0;
    memcpy(&number, file.data + offset, size);
    return le32toh(number);
}

// A binary STL has no signature: 80 bytes of anything, a count, and then facets that start with their normal.
enum { STL_COUNT = 80, STL_FACETS = 84, STL_FACET_SIZE = 50 };

static bool has_size_of_stl(Bytes file)
{
    return file.size > STL_FACETS &&
           file.size == STL_FACETS + (uint64_t)number_at(file, STL_COUNT, 4) * STL_FACET_SIZE;
}

// Finds one that is padded, cut short or miscounted, so that its reader can say so.
static bool has_facets_of_stl(Bytes file)
{
    enum { FACETS_TRIED = 8 };
    size_t count = file.size < STL_FACETS ? 0 : MIN((file.size - STL_FACETS) / STL_FACET_SIZE, FACETS_TRIED);
    bool has_extent = false;
    for (size_t i = 0; i < count; i++) {
        float facet[12];
        memcpy(facet, file.data + STL_FACETS + i * STL_FACET_SIZE, sizeof facet);
        float length = facet[0] * facet[0] + facet[1] * facet[1] + facet[2] * facet[2];
        if (length != 0 && !(fabsf(length - 1) < 0.01f))
            return false;
        for (size_t j = 3; j < COUNT_OF(facet); j++) {
            if (fpclassify(facet[j]) == FP_SUBNORMAL || !(fabsf(facet[j]) < 1e9f))
                return false;
            has_extent |= facet[j] != 0;
        }
    }
    return has_extent;
}

// The directory ends an archive, and an archive that is stored inside has its own just before. Gives the
// whole tail if no end record says where it starts.
static Bytes directory_of_archive(Bytes file)
{
    enum { END_SIZE = 22, END_START = 16, LOCATOR_SIZE = 20, END_64_SIZE = 56, END_64_START = 48 };
    Bytes tail = from(file, file.size - MIN(file.size, END_SIZE + UINT16_MAX));
    for (size_t left = END_SIZE; left <= tail.size; left++) {
        size_t end = file.size - left, end_64 = end - MIN(end, LOCATOR_SIZE + END_64_SIZE);
        if (!has_mark(from(file, end), (Mark)AT(0, "PK\5\6")))
            continue;
        bool is_zip64 = end - end_64 > END_64_SIZE && has_mark(from(file, end_64), (Mark)AT(0, "PK\6\6"));
        size_t start = number_at(file, is_zip64 ? end_64 + END_64_START : end + END_START, 4);
        if (start < end && has_mark(from(file, start), (Mark)AT(0, "PK\1\2")))
            return from(file, start);
    }
    return tail;
}

static bool ends_with(Bytes text, const char *end)
{
    size_t size = strlen(end);
    return text.size >= size && memcmp(text.data + text.size - size, end, size) == 0;
}

// A USDZ starts with its model. So may a download that has other formats too, so it is opened like any ZIP.
static FileType type_of_archive(Bytes file)
{
    enum { NAME_SIZE = 26, NAME = 30 };
    Bytes names = directory_of_archive(file);
    if (has_mark(names, (Mark)AT(ANYWHERE, "_rels/.rels")) && has_mark(names, (Mark)AT(ANYWHERE, ".model")))
        return (FileType){FILE_3MF, "a 3MF model", "model/3mf", NULL};
    if (file.size > NAME) {
        Bytes first = {file.data + NAME, MIN(number_at(file, NAME_SIZE, 2), file.size - NAME)};
        if (ends_with(first, ".usd") || ends_with(first, ".usda") || ends_with(first, ".usdc"))
            return (FileType){FILE_ZIP, "a USDZ model", BINARY, TO_GLB};
    }
    return (FileType)ZIP;
}

static FileType type_of_text(Bytes text)
{
    if (has_mark(without_leading_space(text), (Mark)AT(0, "<")) && has_mark(text, (Mark)AT(ANYWHERE, "<svg")))
        return (FileType)SVG;
    if (starts_with_word(without_leading_space(text), "solid") &&
        (has_line_starting_with(text, "facet") || has_line_starting_with(text, "endsolid") ||
         has_mark(text, (Mark)AT(ANYWHERE, "outer loop"))))
        return (FileType)STL;
    if (has_line_starting_with(text, "v") || has_line_starting_with(text, "mtllib"))
        return (FileType){FILE_OBJ, "a Wavefront OBJ model", "model/obj", NULL};
    if (has_line_starting_with(text, "LUT_1D_SIZE") || has_line_starting_with(text, "LUT_3D_SIZE"))
        return (FileType)OTHER("a .cube LUT", NULL);
    return (FileType)UNKNOWN;
}

// A binary STL's header may be UTF-16 too.
bool file_is_utf16(Bytes file)
{
    return (has_mark(file, (Mark)AT(0, "\xff\xfe")) || has_mark(file, (Mark)AT(0, "\xfe\xff"))) &&
           !has_size_of_stl(file) && !has_facets_of_stl(file);
}

// What tells the text formats apart is ASCII, which is the low byte of each pair.
static FileType type_of_utf16(Bytes text)
{
    uint8_t low_bytes[TEXT_HEAD_SIZE / 2];
    size_t size = 0;
    for (size_t at = text.data[0] == 0xff ? 2 : 3; at < text.size; at += 2)
        low_bytes[size++] = text.data[at] && text.data[at] < 0x80 ? text.data[at] : '?';
    FileType type = file_type_of((Bytes){low_bytes, size});
    return file_is_model(type.kind) ? type : (FileType)UNKNOWN;
}

FileType file_type_of(Bytes file)
{
    if (file.size == 0)
        return (FileType)OTHER("an empty file", NULL);
    Bytes head = {file.data, MIN(file.size, HEAD_SIZE)}, text = {file.data, MIN(file.size, TEXT_HEAD_SIZE)};
    const FileType *type = first_match(head, signatures, COUNT_OF(signatures));
    // An STL's title may start like any other file, as "BMW" does.
    if (has_size_of_stl(file) && (!type || type->kind == FILE_OTHER))
        return (FileType)STL;
    if (type)
        return type->kind == FILE_ZIP ? type_of_archive(file) : *type;
    if (has_mark(without_leading_space(file), (Mark)AT(0, "{")))
        return (FileType){FILE_JSON, "a JSON or glTF document", "application/json", NULL};
    if (file_is_utf16(file))
        return type_of_utf16(text);
    if (memchr(head.data, 0, head.size))
        return has_facets_of_stl(file) ? (FileType)STL : (FileType)UNKNOWN;
    type = first_match(head, text_signatures, COUNT_OF(text_signatures));
    return type ? *type : type_of_text(text);
}

bool file_is_model(FileKind kind)
{
    return kind >= FILE_GLB && kind <= FILE_ZIP;
}

bool file_holds_light(FileKind kind)
{
    return kind == FILE_RADIANCE || kind == FILE_EXR;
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
