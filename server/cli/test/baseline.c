#include "cli/test/baseline.h"

#include <string.h>

#include "cli/test/pictures.h"
#include "formats/file_type.h"
#include "formats/image/apng.h"
#include "formats/tar.h"

enum { BASELINE_FPS = 24 };

// The files of a reply, by what can be done with them.
typedef struct {
    FileList pngs, lossy;
    StringList others;
} Contents;

static Bytes keep_buffer(Buffer *buffer, Arena *arena)
{
    Bytes kept = {arena_copy(arena, buffer->data, buffer->size), buffer->size};
    buffer_free(buffer);
    return kept;
}

Bytes picture_as_png(Image image, Arena *arena)
{
    Buffer file = {0};
    image_encode(&image, (Encoding){FORMAT_PNG, COMPRESSION_FAST, 0}, &file, (Place){0});
    return keep_buffer(&file, arena);
}

static bool is_lossy(FileKind kind)
{
    return kind == FILE_JPEG || kind == FILE_WEBP;
}

// In a sequence each pass has a folder, which stands for all of its files.
static void add_other(StringList *others, const char *name, Arena *arena)
{
    const char *slash = strchr(name, '/');
    name = arena_copy(arena, name, slash ? (size_t)(slash + 1 - name) : strlen(name));
    for (size_t i = 0; i < others->count; i++)
        if (strcmp(others->items[i], name) == 0)
            return;
    *LIST_PUSH(arena, others) = name;
}

// Nothing, if the reply is no tar.
static Contents contents_of_tar(Bytes tar, Arena *arena)
{
    Contents contents = {0};
    for (TarFile file; tar_take_file(&tar, &file);) {
        FileKind kind = file_type_of(file.content).kind;
        if (kind == FILE_PNG)
            *LIST_PUSH(arena, &contents.pngs) = file.content;
        else if (is_lossy(kind))
            *LIST_PUSH(arena, &contents.lossy) = file.content;
        else
            add_other(&contents.others, file.name, arena);
    }
    return contents;
}

static bool animate(FileList stills, Arena *arena, Bytes *png, Place place)
{
    ApngWriter writer = {.frame_count = (int)stills.count, .fps = BASELINE_FPS};
    Buffer file = {0};
    Image first = {0}, frame;
    bool fits =
        stills.count > 0 ||
        place_fail(place, "it gives no picture, and annotations and float depth are not compared; add "
                          "a pass such as \"color\"");
    for (size_t i = 0; fits && i < stills.count; i++) {
        Arena scratch = {0};
        fits = image_decode(stills.items[i], IMAGE_AS_PASS, &scratch, &frame, place);
        if (fits && i == 0)
            first = frame;
        fits = fits &&
               (pictures_are_comparable(&first, &frame) ||
                place_fail(place, "one PNG cannot hold all of these passes; give each a scene of its own"));
        if (fits)
            apng_append_frame(&writer, &frame, &file);
        arena_free(&scratch);
    }
    *png = keep_buffer(&file, arena);
    return fits;
}

bool baselines_of_reply(Bytes reply, Arena *arena, Baselines *baselines, Place place)
{
    FileKind kind = file_type_of(reply).kind;
    *baselines = (Baselines){.png = reply};
    if (kind == FILE_PNG)
        return true;
    if (is_lossy(kind)) {
        Image image;
        if (!image_decode(reply, IMAGE_AS_STORED, arena, &image, place))
            return false;
        baselines->png = picture_as_png(image, arena);
        return true;
    }
    Contents contents = contents_of_tar(reply, arena);
    baselines->left_out = contents.others;
    if (!contents.pngs.count)
        return animate(contents.lossy, arena, &baselines->png, place);
    return animate(contents.pngs, arena, &baselines->png, place) &&
           (!contents.lossy.count || animate(contents.lossy, arena, &baselines->color_png, place));
}
