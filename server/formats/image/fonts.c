#include "formats/image/fonts.h"

#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_TRUETYPE_TABLES_H

#include "base/io.h"
#include "base/library.h"
#include "base/limit.h"
#include "formats/file_type.h"

// Links base/leak_suppressions.c into every program that uses Fontconfig.
extern const char fontconfig_leak_suppression[];
static const char *const suppression __attribute__((used)) = fontconfig_leak_suppression;

#define FONT_FUNCTIONS(X)             \
    X(FcConfigCreate)                 \
    X(FcConfigDestroy)                \
    X(FcConfigSetCurrent)             \
    X(FcConfigParseAndLoadFromMemory) \
    X(FcConfigAppFontAddFile)         \
    X(FcConfigGetFonts)               \
    X(FcFontSetAdd)                   \
    X(FcPatternDuplicate)             \
    X(FcPatternDel)                   \
    X(FcPatternAddString)             \
    X(FT_Init_FreeType)               \
    X(FT_Done_FreeType)               \
    X(FT_New_Memory_Face)             \
    X(FT_Load_Sfnt_Table)
LIBRARY_TABLE(fc, LIBRARY_PANGO, FONT_FUNCTIONS)

static const struct {
    const char *file, *package;
} built_in_files[] = {
    {"dejavu/DejaVuSans.ttf", "fonts-dejavu-core"},
    {"dejavu/DejaVuSans-Bold.ttf", "fonts-dejavu-core"},
    {"dejavu/DejaVuSerif.ttf", "fonts-dejavu-core"},
    {"dejavu/DejaVuSerif-Bold.ttf", "fonts-dejavu-core"},
    {"dejavu/DejaVuSansMono.ttf", "fonts-dejavu-core"},
    {"dejavu/DejaVuSansMono-Bold.ttf", "fonts-dejavu-core"},
    {"wqy/wqy-microhei.ttc", "fonts-wqy-microhei"},
    {"noto/NotoColorEmoji.ttf", "fonts-noto-color-emoji"},
};

#define ALIAS(name, family) \
    "<alias binding='same'><family>" name "</family><prefer><family>" family "</family></prefer></alias>"

// clang-format off
static const char rules[] =
    "<fontconfig>"
    ALIAS("sans", "DejaVu Sans") ALIAS("sans-serif", "DejaVu Sans")
    ALIAS("serif", "DejaVu Serif") ALIAS("Times New Roman", "DejaVu Serif") ALIAS("Georgia", "DejaVu Serif")
    ALIAS("mono", "DejaVu Sans Mono") ALIAS("monospace", "DejaVu Sans Mono") ALIAS("Courier New", "DejaVu Sans Mono")
    ALIAS("emoji", "Noto Color Emoji")
    // Where a character is looked for next.
    "<match><edit name='family' mode='append_last' binding='strong'>"
    "  <string>DejaVu Sans</string><string>WenQuanYi Micro Hei</string><string>Noto Color Emoji</string>"
    "</edit></match>"
    // Emoji are bitmaps of one size. Pango looks for their scale under this name, and Cairo in the matrix.
    "<match target='font'>"
    "  <test name='outline'><bool>false</bool></test>"
    "  <edit name='pixelsizefixupfactor'>"
    "    <divide><name target='pattern'>pixelsize</name><name target='font'>pixelsize</name></divide>"
    "  </edit>"
    "  <edit name='matrix'><matrix>"
    "    <name>pixelsizefixupfactor</name><double>0</double><double>0</double><name>pixelsizefixupfactor</name>"
    "  </matrix></edit>"
    "  <edit name='size'><divide><name>size</name><name>pixelsizefixupfactor</name></divide></edit>"
    "</match>"
    "</fontconfig>";
// clang-format on

static FcConfig *config_with_rules(void)
{
    FcConfig *config = allocated(fc.FcConfigCreate());
    fc.FcConfigParseAndLoadFromMemory(config, (const FcChar8 *)rules, FcTrue);
    return config;
}

FcConfig *fonts_built_in(Problem *problem)
{
    static FcConfig *built_in;
    if (built_in || !fc_load(problem))
        return built_in;
    FcConfig *config = config_with_rules();
    for (size_t i = 0; i < COUNT_OF(built_in_files); i++) {
        const char *path =
            arena_printf(&problem->arena, "/usr/share/fonts/truetype/%s", built_in_files[i].file);
        if (access(path, R_OK) != 0 || !fc.FcConfigAppFontAddFile(config, (const FcChar8 *)path)) {
            fc.FcConfigDestroy(config);
            problem_fail(problem, STATUS_INTERNAL, "this needs the font %s, from the package %s", path,
                         built_in_files[i].package);
            return NULL;
        }
    }
    fc.FcConfigSetCurrent(config);
    return built_in = config;
}

bool font_is_built_in(const char *name)
{
    static const char *const names[] = {"sans", "sans-serif", "serif", "mono", "monospace"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

// HarfBuzz cannot read WOFF, so FreeType unpacks it.
static bool unpack(Bytes file, Arena *arena, Bytes *plain, Place place)
{
    FT_Library library;
    FT_Face face;
    FT_ULong size = 0;
    if (fc.FT_Init_FreeType(&library))
        allocated(NULL);
    bool is_font = !fc.FT_New_Memory_Face(library, file.data, (FT_Long)file.size, 0, &face) &&
                   !fc.FT_Load_Sfnt_Table(face, 0, 0, NULL, &size);
    bool is_read = is_font && limit_allows(LIMIT_DECODED, (double)size, place);
    if (is_read) {
        uint8_t *data = ARENA_NEW(arena, uint8_t, size);
        fc.FT_Load_Sfnt_Table(face, 0, 0, data, &size);
        *plain = (Bytes){data, size};
    }
    fc.FT_Done_FreeType(library);
    return is_font ? is_read : file_type_refuse(file, "a whole TrueType, OpenType or WOFF font", place);
}

// Cairo remembers fonts by their paths, and descriptors are reused. So each font gets a spelling of its own,
// with the bits of a counter as "./" and "/".
static const char *unique_path(int descriptor, Arena *arena)
{
    static uint64_t counter;
    const char *steps = "";
    for (uint64_t bits = ++counter; bits; bits >>= 1)
        steps = arena_printf(arena, "%s%s", steps, bits & 1 ? "./" : "/");
    return arena_printf(arena, "/proc/self/fd/%s%d", steps, descriptor);
}

static bool add_faces(OwnFont *font, const char *path, FcConfig *built_in)
{
    if (!fc.FcConfigAppFontAddFile(font->config, (const FcChar8 *)path))
        return false;
    FcFontSet *faces = fc.FcConfigGetFonts(font->config, FcSetApplication);
    const FcFontSet *others = fc.FcConfigGetFonts(built_in, FcSetApplication);
    for (int i = 0; i < faces->nfont; i++) {
        fc.FcPatternDel(faces->fonts[i], FC_FAMILY);
        fc.FcPatternAddString(faces->fonts[i], FC_FAMILY, (const FcChar8 *)OWN_FONT_FAMILY);
    }
    bool has_face = faces->nfont > 0;
    for (int i = 0; i < others->nfont; i++)
        fc.FcFontSetAdd(faces, fc.FcPatternDuplicate(others->fonts[i]));
    return has_face;
}

bool own_font_open(Bytes file, OwnFont *font, Place place)
{
    FcConfig *built_in = fonts_built_in(place.problem);
    Arena scratch = {0};
    bool is_open = built_in && unpack(file, &scratch, &file, place);
    if (is_open) {
        *font = (OwnFont){config_with_rules(), memfd_create("font", MFD_CLOEXEC), file.size};
        if (font->descriptor < 0 || !io_write(font->descriptor, file))
            is_open = problem_fail(place.problem, STATUS_INTERNAL, "there is no room for another font");
        else if (!add_faces(font, unique_path(font->descriptor, &scratch), built_in))
            is_open = place_fail(place, "the font is damaged");
        if (!is_open)
            own_font_close(font);
    }
    arena_free(&scratch);
    return is_open;
}

void own_font_close(OwnFont *font)
{
    fc.FcConfigDestroy(font->config);
    if (font->descriptor >= 0)
        close(font->descriptor);
}
