// `output` and `sequence`: what the reply is made of.
#include <limits.h>

#include "scene/tables.h"

const char *const pass_names[] = {"color", "depth", "normal", "id", "fog_map", NULL};
static const char *const format_names[] = {"png", "jpeg", "webp", NULL};
static const char *const compression_names[] = {"fast", "small", NULL};
static const char *const antialias_names[] = {"auto", "none", "fxaa", "ssaa", NULL};
static const char *const container_names[] = {"apng", "tar", "stream", NULL};

static const Field output_fields[] = {
    {FIELD(SceneOutput, width, FIELD_INT), RANGE(1, INT_MAX), .unit = "pixels",
     .help = "The size defaults to the background image's, or else 1280 x 720. Given one side, the other "
             "keeps that aspect."},
    {FIELD(SceneOutput, height, FIELD_INT), RANGE(1, INT_MAX), .unit = "pixels", .help = "See `width`."},
    {FIELD(SceneOutput, format, FIELD_ENUM), .fallback = "\"png\"", .names = format_names,
     .help = "The image format. JPEG has no alpha, so it is flattened onto white."},
    {FIELD(SceneOutput, quality, FIELD_INT), .fallback = "90", RANGE(1, 100),
     .only_for = VARIANT(FORMAT_JPEG) | VARIANT(FORMAT_WEBP), .help = "Higher is truer and larger."},
    {FIELD(SceneOutput, compression, FIELD_ENUM), .fallback = "\"fast\"", .names = compression_names,
     .only_for = VARIANT(FORMAT_PNG), .help = "Trades encoding time for size. The pixels are the same."},
    {FIELD(SceneOutput, antialias, FIELD_ENUM), .fallback = "\"auto\"", .names = antialias_names,
     .help = "How edges are smoothed. `auto` is at least as good as 4x MSAA; `ssaa` also smooths shading."},
    {FIELD(SceneOutput, pass, FIELD_PASSES), .fallback = "\"color\"", .names = pass_names,
     .help =
         "What the picture shows. `depth` and `id` are 16-bit grey with 0 where nothing is, and `normal` is "
         "the world normal as n * 0.5 + 0.5; these three skip antialiasing and effects. `fog_map` is the "
         "fog of war's grid. A list returns a tar with a PNG for each."},
    {FIELD(SceneOutput, depth_scale, FIELD_NUMBER), .fallback = "1000", ABOVE(0, 1e12),
     .unit = "levels a metre", .help = "Multiplies view depth in the depth pass, which saturates at 65535."},
};

bool passes_include(const PassList *passes, Pass pass)
{
    for (size_t i = 0; i < passes->count; i++)
        if (passes->items[i] == pass)
            return true;
    return false;
}

static void check_output(const void *object, Problem *problem)
{
    const SceneOutput *output = object;
    Place longer_side = output->width >= output->height ? AT(output, width) : AT(output, height);
    limit_allows_image(output->width, output->height, longer_side);
    if (output->format != FORMAT_PNG && (output->pass.is_list || output->pass.items[0] != PASS_COLOR))
        place_fail(AT(output, format),
                   "must be \"png\" for a list of passes, and for any pass but \"color\"");
    if (!passes_include(&output->pass, PASS_DEPTH))
        WARN_IF_GIVEN(output, depth_scale, "without the depth pass");
}

const FieldTable output_table = {
    .name = "output",
    .help = "The size, format and content of the picture.",
    FIELDS(SceneOutput, output_fields),
    .variant_key = "format",
    .check = check_output,
};

static const Field sequence_fields[] = {
    {FIELD(SceneSequence, frames, FIELD_INT), .required = true, RANGE(1, INT_MAX),
     .help = "How many frames to render. Frame k shows the moment `time + k / fps`."},
    {FIELD(SceneSequence, fps, FIELD_DOUBLE), .fallback = "24", RANGE(0.001, 1000), .unit = "frames a second",
     .help = "The frame rate."},
    {FIELD(SceneSequence, container, FIELD_ENUM), .fallback = "\"apng\"", .names = container_names,
     .help =
         "`apng` is an animated PNG that loops. `tar` holds 0000.png and so on. `stream` sends each frame as "
         "it is drawn, as multipart/x-mixed-replace."},
};

static void check_sequence(const void *object, Problem *problem)
{
    const SceneSequence *sequence = object;
    limit_allows(LIMIT_FRAMES, sequence->frames, AT(sequence, frames));
}

const FieldTable sequence_table = {
    .name = "sequence",
    .help = "Renders a run of frames, from `time` on, in place of one picture.",
    FIELDS(SceneSequence, sequence_fields),
    .check = check_sequence,
};
