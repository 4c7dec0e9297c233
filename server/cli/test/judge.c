#include "cli/test/judge.h"

#include "cli/test/baseline.h"
#include "cli/test/pictures.h"
#include "formats/file_type.h"
#include "formats/image/apng.h"

static FileList frames_of(Bytes file, Arena *arena)
{
    FileList stills = {0};
    if (file_type_of(file).kind == FILE_PNG)
        apng_split(file, arena, &stills);
    if (stills.count == 0)
        *LIST_PUSH(arena, &stills) = file;
    return stills;
}

// An expected and an actual frame.
typedef struct {
    Image expected, actual;
    Arena arena;
} Pair;

static bool decode_frame(Bytes file, const char *subject, Arena *arena, Image *image, TestResult *result)
{
    Problem problem = {0};
    bool is_read = image_decode(file, IMAGE_AS_PASS, arena, image, (Place){&problem, NULL, subject});
    if (!is_read) {
        result->verdict = VERDICT_ERROR;
        result->summary = result_text(&result->arena, "%s", problem.errors.items[0].message);
    }
    problem_free(&problem);
    return is_read;
}

// Frees the pair's last frames.
static bool decode_pair(Bytes expected, Bytes actual, Pair *pair, TestResult *result)
{
    arena_free(&pair->arena);
    *pair = (Pair){0};
    return decode_frame(actual, "the render", &pair->arena, &pair->actual, result) &&
           (!expected.data || decode_frame(expected, "the baseline", &pair->arena, &pair->expected, result));
}

static const char *shape_of(const Image *image, size_t frames, Arena *arena)
{
    const char *size = arena_printf(arena, "%d x %d%s", image->width, image->height,
                                    image->format == PIXELS_GREY16 ? " in 16-bit grey" : "");
    return frames > 1 ? arena_printf(arena, "%zu frames of %s", frames, size) : size;
}

static void describe(Difference difference, const Image *image, Standard standard, TestResult *result)
{
    double ratio = (double)difference.pixels / image->width / image->height;
    result->verdict = ratio > standard.max_diff_ratio ? VERDICT_DIFFERS : VERDICT_PASSED;
    if (difference.pixels)
        result->summary =
            arena_printf(&result->arena, "%zu pixel%s (%.3g%%) off, by up to %d", difference.pixels,
                         difference.pixels == 1 ? "" : "s", ratio * 100, difference.largest);
    else if (difference.largest)
        result->summary =
            arena_printf(&result->arena, "within tolerance, off by up to %d", difference.largest);
    else
        result->summary = "identical";
}

// Leaves the worst frame in `pair`.
static bool compare_frames(FileList expected, FileList actual, Standard standard, Pair *pair,
                           TestResult *result)
{
    Difference worst = {0};
    size_t worst_frame = 0;
    for (size_t i = 0; i < actual.count; i++) {
        if (!decode_pair(expected.items[i], actual.items[i], pair, result))
            return false;
        if (expected.count != actual.count || !pictures_are_comparable(&pair->expected, &pair->actual)) {
            result->verdict = VERDICT_DIFFERS;
            result->summary = arena_printf(&result->arena, "the render is %s, and the baseline %s",
                                           shape_of(&pair->actual, actual.count, &pair->arena),
                                           shape_of(&pair->expected, expected.count, &pair->arena));
            return false;
        }
        Difference difference = pictures_compare(&pair->expected, &pair->actual, standard.tolerance);
        if (difference.pixels > worst.pixels || (worst.pixels == 0 && difference.largest > worst.largest)) {
            worst = difference;
            worst_frame = i;
        }
    }
    describe(worst, &pair->actual, standard, result);
    if (actual.count > 1 && worst.largest) {
        result->summary = arena_printf(&result->arena, "frame %zu: %s", worst_frame, result->summary);
        decode_pair(expected.items[worst_frame], actual.items[worst_frame], pair, result);
    }
    return worst.largest == 0;
}

static void keep_pictures(Pair *pair, int tolerance, TestResult *result)
{
    if (pair->actual.pixels)
        result->actual = picture_as_png(picture_for_display(&pair->actual, &pair->arena), &result->arena);
    if (!pair->expected.pixels)
        return;
    result->expected = picture_as_png(picture_for_display(&pair->expected, &pair->arena), &result->arena);
    if (pictures_are_comparable(&pair->expected, &pair->actual))
        result->difference = picture_as_png(
            picture_of_difference(&pair->expected, &pair->actual, tolerance, &pair->arena), &result->arena);
}

bool judge(Bytes expected, Bytes actual, Standard standard, TestResult *result)
{
    Arena scratch = {0};
    Pair pair = {0};
    FileList frames = frames_of(actual, &scratch);
    bool is_same = false;
    if (expected.data) {
        is_same = compare_frames(frames_of(expected, &scratch), frames, standard, &pair, result);
    } else {
        result->verdict = VERDICT_MISSING;
        result->summary = "it has no baseline; --update saves one";
        decode_pair(expected, frames.items[0], &pair, result);
    }
    if (standard.makes_pictures && verdict_fails(result->verdict))
        keep_pictures(&pair, standard.tolerance, result);
    arena_free(&pair.arena);
    arena_free(&scratch);
    return is_same;
}

void judge_keep_thumbnail(Bytes actual, TestResult *result)
{
    Arena scratch = {0};
    Image image;
    result->expected = result->difference = (Bytes){0};
    if (decode_frame(frames_of(actual, &scratch).items[0], "the render", &scratch, &image, result))
        result->actual = picture_as_png(picture_thumbnail(&image, &scratch), &result->arena);
    arena_free(&scratch);
}
