// Draws a still or a sequence. Each picture is encoded while the device draws and sends the next, and no more
// than those two are in memory.
#include "job/engine.h"
#include "job/reply_writer.h"
#include "world/emptiness.h"

// One that is drawn, and yet to be encoded. It may outlive its frame.
typedef struct {
    Image image; // without pixels if there is none
    Pass pass;
    Arena arena;
} HeldPicture;

typedef struct {
    ReplyWriter writer;
    HeldPicture held;
    size_t passes_added; // of the frame that is being written
    int frames_sent;
    double bytes_sent;
} Render;

static bool is_within_limit(Job *job, const Render *render, double size)
{
    const char *pointer = render->writer.head.frames ? "/sequence/frames" : "/output";
    return limit_allows(LIMIT_REPLY, size, (Place){.problem = job->problem, .pointer = pointer});
}

static bool send_piece(Job *job, Render *render)
{
    Buffer *piece = &render->writer.piece;
    render->bytes_sent += (double)piece->size;
    bool is_sent = job->sink->write(job->sink->context, buffer_bytes(piece), render->frames_sent);
    buffer_clear(piece);
    return is_sent;
}

// The head waits for the first frame, so that most failures still get a status of their own.
static bool send_frame(Job *job, Render *render)
{
    ReplyWriter *writer = &render->writer;
    if (render->frames_sent + 1 >= writer->head.frames)
        reply_writer_finish(writer);
    double unsent = (double)(writer->film ? film_spooled_size(writer->film) : writer->piece.size);
    if (!is_within_limit(job, render, render->bytes_sent + unsent) ||
        (render->frames_sent == 0 && !job->sink->begin(job->sink->context, &writer->head)))
        return false;
    render->frames_sent++;
    return send_piece(job, render);
}

static bool count_pass(Job *job, Render *render)
{
    render->passes_added = (render->passes_added + 1) % render->writer.scene->output.pass.count;
    return render->passes_added > 0 || send_frame(job, render);
}

static bool add_held_picture(Job *job, Render *render)
{
    HeldPicture *held = &render->held;
    if (!held->image.pixels)
        return true;
    double start = clock_ms();
    bool is_encoded =
        reply_writer_add(&render->writer, &held->image, render->frames_sent, held->pass, job->problem);
    job->stats->encode_ms += clock_ms() - start;
    held->image.pixels = NULL;
    arena_free(&held->arena);
    return is_encoded && count_pass(job, render);
}

static bool draw_picture(Job *job, Render *render, Frame *frame, Pass pass)
{
    double start = clock_ms();
    frame_start_drawing(frame, pass);
    job->stats->draw_ms += clock_ms() - start;
    if (!add_held_picture(job, render))
        return false;
    start = clock_ms();
    Image image;
    if (!frame_draw(frame, pass, &render->held.arena, &image))
        return false;
    warn_if_empty(frame_world(frame), pass, &image, job->problem);
    job->stats->draw_ms += clock_ms() - start;
    render->held.image = image;
    render->held.pass = pass;
    return true;
}

static bool write_float_depth(Frame *frame, Buffer *file)
{
    FloatImage depth;
    if (!frame_draw_metres(frame, &depth))
        return false;
    (frame_world(frame)->scene->output.depth_format == DEPTH_TIFF ? tiff_encode_floats : npy_encode)(&depth,
                                                                                                     file);
    return true;
}

static bool add_data(Job *job, Render *render, Frame *frame, Pass pass)
{
    if (!add_held_picture(job, render))
        return false;
    Buffer file = {0};
    double start = clock_ms();
    bool is_drawn = pass == PASS_ANNOTATIONS ? frame_annotate(frame, &file) : write_float_depth(frame, &file);
    if (is_drawn)
        reply_writer_add_file(&render->writer, buffer_bytes(&file), render->frames_sent, pass);
    job->stats->draw_ms += clock_ms() - start;
    buffer_free(&file);
    return is_drawn && count_pass(job, render);
}

static bool draw_passes(Job *job, Frame *frame, void *context)
{
    Render *render = context;
    const World *world = frame_world(frame);
    const PassList *passes = &world->scene->output.pass;
    if (!reply_allows_size(world->scene, job->request, world->view.width, world->view.height, job->problem))
        return false;
    for (size_t i = 0; i < passes->count; i++) {
        Pass pass = passes->items[i];
        if (!(pass_is_picture(&world->scene->output, pass) ? draw_picture : add_data)(job, render, frame,
                                                                                      pass))
            return false;
    }
    return true;
}

static bool send_film(Job *job, Render *render)
{
    Buffer *piece = &render->writer.piece;
    double start = clock_ms();
    bool is_sent = true;
    for (int frame = 0; is_sent && frame < render->frames_sent; frame++) {
        is_sent = film_write_next(render->writer.film, piece) &&
                  is_within_limit(job, render, render->bytes_sent + (double)piece->size) &&
                  send_piece(job, render) &&
                  job_report_progress(job, render->frames_sent, render->frames_sent);
    }
    job->stats->encode_ms += clock_ms() - start;
    return is_sent;
}

static void end_failed_stream(Job *job, Render *render)
{
    Buffer *piece = &render->writer.piece;
    if (!render->writer.head.is_live || render->frames_sent == 0 || job->problem->error_total == 0)
        return;
    buffer_clear(piece);
    job_stream_fail(job->problem, piece);
    job->sink->write(job->sink->context, buffer_bytes(piece), render->frames_sent);
}

static bool draw_frames(Job *job, Render *render, Scene *scene)
{
    int frames = scene->sequence.frames;
    if (!frames)
        return job_with_frame(job, scene, 0, draw_passes, render);
    bool is_going = job_report_progress(job, 0, frames);
    for (int frame = 0; is_going && frame < frames; frame++) {
        is_going = job_with_frame(job, scene, frame, draw_passes, render);
        // Someone watches a live stream, so its pictures do not wait for the next.
        if (render->writer.head.is_live)
            is_going = is_going && add_held_picture(job, render);
        else if (render->held.image.pixels)
            is_going = is_going && job_report_progress(job, frame + 1, frames);
    }
    return is_going;
}

bool job_render(Job *job, Scene *scene)
{
    Render render = {.writer = reply_writer_start(scene, job->request)};
    bool is_drawn = draw_frames(job, &render, scene);
    // Even after a failure: where each frame is a file, those before it are kept.
    bool is_done = add_held_picture(job, &render) && is_drawn;
    if (is_done && render.writer.film)
        is_done = send_film(job, &render);
    if (!is_done)
        end_failed_stream(job, &render);
    arena_free(&render.held.arena);
    reply_writer_free(&render.writer);
    return is_done;
}
