// The routes that hand their request to a worker.
#include <stdio.h>
#include <string.h>

#include "base/base64.h"
#include "http/reply.h"
#include "http/routes.h"

// Proxies commonly give up on a reply whose headers pass 4 KiB.
enum { LONGEST_WARNING = 400, WARNINGS_BUDGET = 3000 };

static void add_warnings(Exchange *exchange, const Buffer *warnings, size_t left_out)
{
    size_t spent = 0;
    const char *end = buffer_text(warnings) + warnings->size;
    for (const char *warning = buffer_text(warnings); warning < end; warning += strlen(warning) + 1) {
        if (spent > WARNINGS_BUDGET - LONGEST_WARNING) {
            left_out++;
            continue;
        }
        reply_header(exchange, "Blitd-Warning", "%.*s", LONGEST_WARNING, warning);
        spent +=
            strlen(exchange->headers.items[exchange->headers.count - 1].value) + sizeof "Blitd-Warning: \r";
    }
    if (left_out)
        reply_header(exchange, "Blitd-Warning", "and %zu more", left_out);
}

static void add_timing(Exchange *exchange, const TaskProgress *progress)
{
    const JobStats *stats = &progress->report.stats;
    reply_header(exchange, "Server-Timing",
                 "queue;dur=%.2f, parse;dur=%.2f, assets;dur=%.2f, draw;dur=%.2f, encode;dur=%.2f",
                 progress->queue_ms, stats->parse_ms, stats->assets_ms, stats->draw_ms, stats->encode_ms);
}

static ssize_t read_live_reply(void *context, uint64_t offset, char *data, size_t capacity)
{
    Exchange *exchange = context;
    for (;;) {
        bool was_done = task_progress(exchange->task, NULL).is_done;
        size_t size = task_read(exchange->task, offset, data, capacity);
        exchange->bytes_out += size;
        exchange_allow_silence(exchange, exchange->service->options.stall_timeout);
        if (size || was_done)
            return size ? (ssize_t)size : MHD_CONTENT_READER_END_OF_STREAM;
        if (!pool_wait(exchange->service->pool, exchange->task, exchange->socket))
            return MHD_CONTENT_READER_END_WITH_ERROR;
    }
}

static void reply_from_task(Exchange *exchange)
{
    Task *task = exchange->task;
    Buffer warnings = {0};
    TaskProgress progress = task_progress(task, &warnings);
    const JobReport *report = &progress.report;
    add_warnings(exchange, &warnings, report->unsent_warnings);
    buffer_free(&warnings);
    add_timing(exchange, &progress);
    if (report->is_live) {
        reply_header(exchange, "Cache-Control", "no-store");
        reply_header(exchange, "X-Accel-Buffering", "no");
        reply_stream(exchange, report->media_type, read_live_reply);
        return;
    }
    // Assets and fog maps change under a scene, so the tag is of the reply and not of the request.
    if (report->status == STATUS_OK &&
        (task->order.kind == JOB_RENDER || task->order.kind == JOB_FOG_MAP_GET)) {
        reply_header(exchange, "Cache-Control", "no-cache");
        if (reply_if_unchanged(exchange, spool_digest(&task->reply), task->reply.size))
            return;
    }
    reply_spool(exchange, report->status, report->media_type, &task->reply);
}

// Not an error, since pages add parameters of their own to get past caches. One warning is enough.
static enum MHD_Result warn_of_parameter(void *context, enum MHD_ValueKind kind, const char *key,
                                         const char *value)
{
    (void)kind, (void)value;
    Exchange *exchange = context;
    if (strcmp(key, "scene") == 0 && strcmp(exchange->method, "POST") != 0)
        return MHD_YES;
    reply_header(exchange, "Blitd-Warning",
                 "the URL's parameter \"%.40s\" has no effect; settings go in the JSON", key);
    return MHD_NO;
}

static void run_job(Exchange *exchange, JobKind kind, const char *content_type)
{
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, warn_of_parameter, exchange);
    const char *condition = exchange_header(exchange, "If-None-Match");
    JobOrder order = {.kind = kind, .create_only = condition && strcmp(condition, "*") == 0};
    // A name that is cut short here is still far too long to be valid.
    snprintf(order.map_name, sizeof order.map_name, "%s", exchange->parameter);
    snprintf(order.content_type, sizeof order.content_type, "%s", content_type ? content_type : "");
    Task *task = exchange->task = task_create(&order, spool_take(&exchange->body));
    if (!task) {
        reply_fail(exchange, STATUS_UNAVAILABLE,
                   "the server is out of file descriptors; raise its ulimit -n");
        return;
    }
    pool_submit(exchange->service->pool, task);
    for (TaskProgress now; now = task_progress(task, NULL), !now.is_done && !now.readable;) {
        if (!pool_wait(exchange->service->pool, task, exchange->socket)) {
            exchange->must_close = true;
            return;
        }
    }
    reply_from_task(exchange);
}

static void run_job_on_body(Exchange *exchange, JobKind kind)
{
    run_job(exchange, kind, exchange_header(exchange, "Content-Type"));
}

void handle_render(Exchange *exchange)
{
    run_job_on_body(exchange, JOB_RENDER);
}

void handle_render_link(Exchange *exchange)
{
    const char *argument = MHD_lookup_connection_value(exchange->connection, MHD_GET_ARGUMENT_KIND, "scene");
    if (!argument) {
        reply_fail(exchange, STATUS_BAD_REQUEST,
                   "GET /v1/render needs ?scene= with the JSON in base64url; or POST it");
        return;
    }
    // Standard base64's '+' arrives as a space.
    char *text = arena_printf(&exchange->arena, "%s", exchange_unescape(exchange, argument));
    for (char *space = text; (space = strchr(space, ' '));)
        *space = '+';
    Spool *body = &exchange->body;
    spool_free(body);
    if (!base64_decode(text, strlen(text), &body->memory)) {
        reply_fail(exchange, STATUS_BAD_REQUEST, "the value of ?scene= is not base64url");
        return;
    }
    body->size = body->memory.size;
    run_job(exchange, JOB_RENDER, NULL);
}

void handle_validate(Exchange *exchange)
{
    run_job_on_body(exchange, JOB_VALIDATE);
}

void handle_inspect(Exchange *exchange)
{
    run_job_on_body(exchange, JOB_INSPECT);
}

void handle_fog_map_put(Exchange *exchange)
{
    run_job_on_body(exchange, JOB_FOG_MAP_PUT);
}

void handle_fog_map_step(Exchange *exchange)
{
    run_job_on_body(exchange, JOB_FOG_MAP_STEP);
}

void handle_fog_map_get(Exchange *exchange)
{
    run_job(exchange, JOB_FOG_MAP_GET, NULL);
}

void handle_fog_map_delete(Exchange *exchange)
{
    run_job(exchange, JOB_FOG_MAP_DELETE, NULL);
}
