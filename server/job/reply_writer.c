#include "job/reply_writer.h"

#include <stdio.h>

#include <webp/encode.h>

#include "formats/tar.h"

// Fixed, so that a request always gives the same bytes. Each part has its length too.
#define BOUNDARY "blitd-frame-5f3c9a71e2d84b06"
#define STREAM_TYPE ("multipart/x-mixed-replace; boundary=" BOUNDARY)
#define STREAM_END "--" BOUNDARY "--\r\n"

static Wrapping choose_wrapping(const Scene *scene, const JobRequest *request)
{
    static const Wrapping of_container[] = {
        [CONTAINER_APNG] = WRAP_APNG, [CONTAINER_TAR] = WRAP_TAR,   [CONTAINER_STREAM] = WRAP_STREAM,
        [CONTAINER_GIF] = WRAP_FILM,  [CONTAINER_WEBP] = WRAP_FILM, [CONTAINER_MP4] = WRAP_FILM};
    if (request->loose_frames)
        return WRAP_FILES;
    if (!GIVEN(scene, sequence))
        return scene->output.pass.is_list ? WRAP_TAR : WRAP_FILES;
    Wrapping wrapping = of_container[scene->sequence.container];
    if (!request->is_for_comparing)
        return wrapping;
    return wrapping == WRAP_FILM ? WRAP_APNG : wrapping == WRAP_STREAM ? WRAP_TAR : wrapping;
}

// Only colour can bear a lossy format.
static ImageFormat format_of_pass(const SceneOutput *output, Pass pass)
{
    return pass == PASS_COLOR ? output->format : FORMAT_PNG;
}

typedef struct {
    const char *extension, *media_type;
} FileLabel;

static FileLabel label_of_pass(const SceneOutput *output, Pass pass)
{
    static const char *const extensions[] = {
        [FORMAT_PNG] = "png", [FORMAT_JPEG] = "jpg", [FORMAT_WEBP] = "webp"};
    ImageFormat format = format_of_pass(output, pass);
    if (pass_is_picture(output, pass))
        return (FileLabel){extensions[format], image_media_type(format)};
    if (pass == PASS_ANNOTATIONS)
        return (FileLabel){"json", "application/json"};
    return output->depth_format == DEPTH_TIFF ? (FileLabel){"tiff", "image/tiff"}
                                              : (FileLabel){"npy", "application/x-npy"};
}

static Place output_place(const Scene *scene, Problem *problem)
{
    return (Place){.problem = problem, .pointer = scene->output.origin.pointer};
}

static FilmFormat film_format(const Scene *scene)
{
    FilmFormat format;
    sequence_film_format(&scene->sequence, &format);
    return format;
}

bool reply_allows_size(const Scene *scene, const JobRequest *request, int width, int height, Problem *problem)
{
    Place place = output_place(scene, problem);
    if (choose_wrapping(scene, request) == WRAP_FILM)
        return film_allows_size(film_format(scene), width, height, place);
    return scene->output.format != FORMAT_WEBP || MAX(width, height) <= WEBP_MAX_DIMENSION ||
           place_fail(place, "WebP holds at most %d pixels a side; use PNG or JPEG", WEBP_MAX_DIMENSION);
}

ReplyWriter reply_writer_start(const Scene *scene, const JobRequest *request)
{
    const char *const media_types[] = {
        [WRAP_FILES] = label_of_pass(&scene->output, scene->output.pass.items[0]).media_type,
        [WRAP_APNG] = "image/apng",
        [WRAP_FILM] = film_media_type(film_format(scene)),
        [WRAP_TAR] = "application/x-tar",
        [WRAP_STREAM] = STREAM_TYPE,
    };
    Wrapping wrapping = choose_wrapping(scene, request);
    const SceneSequence *sequence = &scene->sequence;
    return (ReplyWriter){
        .scene = scene,
        .wrapping = wrapping,
        .head = {.status = STATUS_OK,
                 .media_type = media_types[wrapping],
                 .frames = sequence->frames,
                 .is_live = wrapping == WRAP_STREAM},
        .apng = {.frame_count = sequence->frames,
                 .fps = sequence->fps,
                 .compression = scene->output.compression},
    };
}

// Effects and an animated background can make a later frame transparent where the first is not.
static bool stays_opaque(const Scene *scene, const Image *first_frame)
{
    const Color *color = &scene->background.color;
    return !first_frame->has_alpha && color->a == 1 && scene->effects.count == 0 &&
           !scene_animates(scene, color) && !scene_animates(scene, &color->a) &&
           scene->output.pass.items[0] == PASS_COLOR;
}

static void append_part(Buffer *stream, const char *media_type, Bytes content)
{
    buffer_printf(stream, "--" BOUNDARY "\r\nContent-Type: %s\r\nContent-Length: %zu\r\n\r\n", media_type,
                  content.size);
    buffer_append(stream, content.data, content.size);
    buffer_append_text(stream, "\r\n");
}

// depth.png for a pass, 0007.png for a frame, and depth/0007.png for both.
static void append_to_tar(ReplyWriter *writer, Bytes file, int frame, Pass pass)
{
    const SceneOutput *output = &writer->scene->output;
    const char *extension = label_of_pass(output, pass).extension;
    char name[64];
    if (writer->head.frames == 0)
        snprintf(name, sizeof name, "%s.%s", pass_names[pass], extension);
    else if (output->pass.is_list)
        snprintf(name, sizeof name, "%s/%04d.%s", pass_names[pass], frame, extension);
    else
        snprintf(name, sizeof name, "%04d.%s", frame, extension);
    tar_append_file(&writer->piece, name, file);
}

void reply_writer_add_file(ReplyWriter *writer, Bytes file, int frame, Pass pass)
{
    if (writer->wrapping == WRAP_TAR)
        append_to_tar(writer, file, frame, pass);
    else if (writer->wrapping == WRAP_STREAM)
        append_part(&writer->piece, label_of_pass(&writer->scene->output, pass).media_type, file);
    else
        buffer_append(&writer->piece, file.data, file.size);
}

static bool add_to_film(ReplyWriter *writer, const Image *image, Problem *problem)
{
    const Scene *scene = writer->scene;
    const SceneSequence *sequence = &scene->sequence;
    bool has_own_quality = GIVEN(sequence, quality) || !GIVEN(&scene->output, quality);
    FilmOptions options = {.format = film_format(scene),
                           .width = image->width,
                           .height = image->height,
                           .frames = sequence->frames,
                           .fps = sequence->fps,
                           .quality = has_own_quality ? sequence->quality : scene->output.quality};
    if (!writer->film)
        writer->film = film_open(&options, output_place(scene, problem));
    return writer->film && film_add(writer->film, image);
}

bool reply_writer_add(ReplyWriter *writer, const Image *image, int frame, Pass pass, Problem *problem)
{
    if (writer->wrapping == WRAP_FILM)
        return add_to_film(writer, image, problem);
    if (writer->wrapping == WRAP_APNG) {
        if (frame == 0)
            writer->apng.opaque = stays_opaque(writer->scene, image);
        apng_append_frame(&writer->apng, image, &writer->piece);
        return true;
    }
    const SceneOutput *output = &writer->scene->output;
    Encoding encoding = {.format = format_of_pass(output, pass),
                         .compression = output->compression,
                         .quality = output->quality};
    Place place = output_place(writer->scene, problem);
    if (writer->wrapping == WRAP_FILES)
        return image_encode(image, encoding, &writer->piece, place);
    buffer_clear(&writer->file);
    if (!image_encode(image, encoding, &writer->file, place))
        return false;
    reply_writer_add_file(writer, buffer_bytes(&writer->file), frame, pass);
    return true;
}

void reply_writer_finish(ReplyWriter *writer)
{
    if (writer->wrapping == WRAP_TAR)
        tar_append_end(&writer->piece);
    else if (writer->wrapping == WRAP_STREAM)
        buffer_append_text(&writer->piece, STREAM_END);
}

void reply_writer_free(ReplyWriter *writer)
{
    film_close(writer->film);
    buffer_free(&writer->piece);
    buffer_free(&writer->file);
}

void job_stream_fail(const Problem *problem, Buffer *stream)
{
    Buffer json = {0};
    problem_write_json(problem, &json);
    append_part(stream, "application/problem+json", buffer_bytes(&json));
    buffer_append_text(stream, STREAM_END);
    buffer_free(&json);
}
