#include "pool/worker.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "assets/multipart.h"
#include "base/crash_guard.h"
#include "base/io.h"
#include "base/parallel.h"
#include "base/spool.h"
#include "pool/pinning.h"
#include "pool/protocol.h"
#include "pool/sandbox.h"

typedef struct {
    JobReport report;
    Problem problem;
    size_t warnings_sent;
} Outcome;

static bool send_report(Outcome *outcome, MessageType type)
{
    const WarningList *warnings = &outcome->problem.warnings;
    while (outcome->warnings_sent < MIN(warnings->count, WARNINGS_SHOWN))
        message_send_text(WORKER_SOCKET, MESSAGE_WARNING, warnings->items[outcome->warnings_sent++]);
    outcome->report.unsent_warnings = warnings->count - outcome->warnings_sent;
    return message_send(WORKER_SOCKET, (Message){.type = type, .size = sizeof outcome->report},
                        &outcome->report, -1);
}

static bool begin_reply(void *context, const JobReplyHead *head)
{
    Outcome *outcome = context;
    JobReport *report = &outcome->report;
    report->status = head->status;
    report->frames = head->frames;
    report->is_live = head->is_live;
    snprintf(report->media_type, sizeof report->media_type, "%s", head->media_type ? head->media_type : "");
    return send_report(outcome, MESSAGE_HEAD);
}

// During a job the front says nothing but CANCEL, which the main loop will read and skip.
static bool is_cancelled(void)
{
    return recv(WORKER_SOCKET, &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT) >= 0;
}

static bool write_piece(void *context, Bytes piece, int frames_done)
{
    (void)context;
    Message message = {.type = MESSAGE_PIECE, .frames_done = frames_done, .size = piece.size};
    return !is_cancelled() && message_send(WORKER_SOCKET, message, piece.data, -1);
}

static bool report_progress(void *context, int frames_done, int frames)
{
    (void)context;
    Message message = {.type = MESSAGE_PROGRESS, .frames_done = frames_done, .frames = frames};
    return !is_cancelled() && message_send(WORKER_SOCKET, message, NULL, -1);
}

static void send_problem(Outcome *outcome)
{
    const Problem *problem = &outcome->problem;
    snprintf(outcome->report.error, sizeof outcome->report.error, "%s", problem->errors.items[0].message);
    if (outcome->report.is_live)
        return; // the job has ended its stream with the problem
    Buffer json = {0};
    problem_write_json(problem, &json);
    begin_reply(outcome, &(JobReplyHead){.status = problem->status, .media_type = PROBLEM_MEDIA_TYPE});
    write_piece(outcome, buffer_bytes(&json), 0);
    buffer_free(&json);
}

// Finds the request's JSON and files.
static bool unpack_body(const char *content_type, Bytes body, Arena *arena, JobRequest *request,
                        Problem *problem)
{
    request->json = body;
    if (!multipart_applies(content_type, body))
        return true;
    PartList parts = {0};
    if (!multipart_parse(content_type, body, arena, &parts, problem))
        return false;
    request->sources.parts = parts.items;
    request->sources.part_count = parts.count;
    size_t scenes = 0;
    for (size_t i = 0; i < parts.count; i++) {
        if (strcmp(parts.items[i].field_name, "scene") == 0) {
            request->json = parts.items[i].bytes;
            scenes++;
        }
    }
    return scenes == 1 ||
           problem_fail(problem, STATUS_BAD_REQUEST,
                        "a multipart body needs one part named \"scene\", with the JSON, as in "
                        "curl -F scene=@scene.json; this one has %zu",
                        scenes);
}

static const char *path_or_null(const Path *path)
{
    return path->text[0] ? path->text : NULL;
}

static void run_order(Engine *engine, const WorkerSetup *setup, const JobOrder *order, Bytes body)
{
    Outcome outcome = {0};
    Arena arena = {0};
    JobRequest request = {
        .kind = order->kind,
        .map_name = order->map_name,
        .create_only = order->create_only,
        .is_for_comparing = order->is_for_comparing,
        .sources = {.assets_folder = path_or_null(&setup->assets_folder),
                    .data_folder = path_or_null(&setup->data_folder)},
    };
    JobSink sink = {
        .context = &outcome, .begin = begin_reply, .write = write_piece, .progress = report_progress};
    bool succeeded = unpack_body(order->content_type, body, &arena, &request, &outcome.problem) &&
                     job_run(engine, &request, &sink, &outcome.report.stats, &outcome.problem);
    if (!succeeded && outcome.problem.errors.count)
        send_problem(&outcome);
    send_report(&outcome, MESSAGE_DONE);
    problem_free(&outcome.problem);
    arena_free(&arena);
}

static bool receive_body(uint64_t size, int file, Spool *body)
{
    *body = (Spool){.size = size, .in_file = file >= 0, .fd = file};
    Message message;
    if (!message_receive(WORKER_SOCKET, &message, NULL) ||
        !io_read(WORKER_SOCKET, buffer_reserve(&body->memory, message.size), message.size))
        return false;
    buffer_commit(&body->memory, message.size);
    return true;
}

static bool serve_message(Engine *engine, const WorkerSetup *setup)
{
    Message message;
    int file;
    if (!message_receive(WORKER_SOCKET, &message, &file))
        return false;
    if (message.type == MESSAGE_CANCEL)
        return true;
    JobOrder order;
    Spool body = {0};
    bool taken = io_read(WORKER_SOCKET, &order, sizeof order) &&
                 message_send(WORKER_SOCKET, (Message){.type = MESSAGE_TAKEN}, NULL, -1) &&
                 receive_body(order.body_size, file, &body);
    if (taken) {
        pin_renderer_threads(order.is_alone);
        Bytes bytes = spool_map(&body);
        run_order(engine, setup, &order, bytes);
        spool_unmap(&body, bytes);
    }
    spool_free(&body);
    return taken;
}

static Engine *start_engine(const WorkerSetup *setup)
{
    for (size_t i = 0; i < LIMIT_COUNT; i++)
        limits[i].value = setup->limits[i];
    char threads[16];
    snprintf(threads, sizeof threads, "%d", setup->threads);
    setenv("LP_NUM_THREADS", threads, 1);
    parallel_set_threads(setup->threads);

    EngineOptions options = {.device = path_or_null(&setup->device),
                             .worker = setup->number,
                             .require_gpu = setup->require_gpu,
                             .allow_shaders = setup->allow_shaders};
    Problem problem = {0};
    // On a fresh host, NVIDIA's driver runs a setuid helper to make its device nodes, so it starts first.
    Engine *engine = sandbox_cap_memory(setup->memory, &problem) ? engine_start(&options, &problem) : NULL;
    if (engine && !sandbox_enter(&problem)) {
        engine_stop(engine);
        engine = NULL;
    }
    if (engine)
        message_send_text(WORKER_SOCKET, MESSAGE_READY, engine_renderer_name(engine));
    else
        message_send_text(WORKER_SOCKET, MESSAGE_UNUSABLE, problem.errors.items[0].message);
    problem_free(&problem);
    return engine;
}

enum { LEAST_PATIENCE_MS = 1000, MOST_PATIENCE_MS = 10000 };

// Memory that a rest gives back costs the next frame a fifth more, to fault it in again. So a worker that is
// asked every few seconds waits for twice its recent pauses.
static void wait_or_rest(Engine *engine, double *patience_ms)
{
    struct pollfd front = {.fd = WORKER_SOCKET, .events = POLLIN};
    double start = clock_ms();
    if (poll(&front, 1, (int)*patience_ms) == 0) {
        engine_rest(engine);
        poll(&front, 1, -1);
    }
    double enough = 2 * (clock_ms() - start);
    *patience_ms = MAX(MAX(0.75 * *patience_ms, LEAST_PATIENCE_MS), enough < MOST_PATIENCE_MS ? enough : 0);
}

bool worker_run(void)
{
    // A worker that is stuck in a shader would never notice that the front has gone.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "blitd");
    signal(SIGHUP, SIG_IGN); // `pkill -HUP blitd` reaches workers too

    Message message;
    WorkerSetup setup;
    if (!message_receive(WORKER_SOCKET, &message, NULL) || !io_read(WORKER_SOCKET, &setup, sizeof setup))
        return false;
    Engine *engine = start_engine(&setup);
    if (!engine)
        return false;
    double patience_ms = LEAST_PATIENCE_MS;
    while (serve_message(engine, &setup) && !crash_guard_has_tripped())
        wait_or_rest(engine, &patience_ms);
    engine_stop(engine);
    return true;
}
