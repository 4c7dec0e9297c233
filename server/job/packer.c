#include "job/packer.h"

#include <stdio.h>

#include "formats/tar.h"

// Fixed, so that a request always gives the same bytes. Each part has its length too.
#define BOUNDARY "blitd-frame-5f3c9a71e2d84b06"
#define STREAM_END "--" BOUNDARY "--\r\n"

static Packing choose_packing(const Scene *scene, bool loose_frames)
{
    static const Packing of_container[] = {
        [CONTAINER_APNG] = PACK_APNG, [CONTAINER_TAR] = PACK_TAR, [CONTAINER_STREAM] = PACK_STREAM};
    if (loose_frames)
        return PACK_FILES;
    if (GIVEN(scene, sequence))
        return of_container[scene->sequence.container];
    return scene->output.pass.is_list ? PACK_TAR : PACK_FILES;
}

Packer packer_start(const Scene *scene, bool loose_frames)
{
    const char *const media_types[] = {
        [PACK_FILES] = image_media_type(scene->output.format),
        [PACK_APNG] = "image/apng",
        [PACK_TAR] = "application/x-tar",
        [PACK_STREAM] = "multipart/x-mixed-replace; boundary=" BOUNDARY,
    };
    Packing packing = choose_packing(scene, loose_frames);
    const SceneSequence *sequence = &scene->sequence;
    return (Packer){
        .scene = scene,
        .packing = packing,
        .head = {.status = STATUS_OK,
                 .media_type = media_types[packing],
                 .frames = sequence->frames,
                 .is_live = packing == PACK_STREAM},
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
static void append_to_tar(Packer *packer, int frame, Pass pass)
{
    static const char *const extensions[] = {
        [FORMAT_PNG] = "png", [FORMAT_JPEG] = "jpg", [FORMAT_WEBP] = "webp"};
    const SceneOutput *output = &packer->scene->output;
    char name[64];
    if (packer->head.frames == 0)
        snprintf(name, sizeof name, "%s.png", pass_names[pass]);
    else if (output->pass.is_list)
        snprintf(name, sizeof name, "%s/%04d.png", pass_names[pass], frame);
    else
        snprintf(name, sizeof name, "%04d.%s", frame, extensions[output->format]);
    tar_append_file(&packer->piece, name, buffer_bytes(&packer->file));
}

bool packer_add(Packer *packer, const Image *image, int frame, Pass pass, Problem *problem)
{
    if (packer->packing == PACK_APNG) {
        if (frame == 0)
            packer->apng.opaque = stays_opaque(packer->scene, image);
        apng_append_frame(&packer->apng, image, &packer->piece);
        return true;
    }
    const SceneOutput *output = &packer->scene->output;
    Encoding encoding = {
        .format = output->format, .compression = output->compression, .quality = output->quality};
    Place place = {.problem = problem, .pointer = output->origin.pointer};
    buffer_clear(&packer->file);
    if (!image_encode(image, encoding, packer->packing == PACK_FILES ? &packer->piece : &packer->file, place))
        return false;
    if (packer->packing == PACK_TAR)
        append_to_tar(packer, frame, pass);
    else if (packer->packing == PACK_STREAM)
        append_part(&packer->piece, image_media_type(output->format), buffer_bytes(&packer->file));
    return true;
}

void packer_finish(Packer *packer)
{
    if (packer->packing == PACK_TAR)
        tar_append_end(&packer->piece);
    else if (packer->packing == PACK_STREAM)
        buffer_append_text(&packer->piece, STREAM_END);
}

void packer_free(Packer *packer)
{
    buffer_free(&packer->piece);
    buffer_free(&packer->file);
}

void job_stream_fail(const Problem *problem, Buffer *stream)
{
    Buffer json = {0};
    problem_write_json(problem, &json);
    append_part(stream, "application/problem+json", buffer_bytes(&json));
    buffer_append_text(stream, STREAM_END);
    buffer_free(&json);
}
