#include "pool/relay.h"

#include <math.h>
#include <poll.h>
#include <sys/eventfd.h>

#include "base/io.h"

// A worker's caches are worth this wait for a job that nobody wants any more.
enum { GRACE_MS = 500 };

typedef struct {
    Task *task;
    int socket;
    Timeouts timeouts;
    JobReport *report;
    bool is_taken, is_done, has_overrun;
    int frames_done;
    double started_ms, last_frame_ms;
    double give_up_ms; // set once the job is cancelled
} Relay;

static bool send_order(const Relay *relay)
{
    const Task *task = relay->task;
    const Spool *body = &task->body;
    Message order = {.type = MESSAGE_JOB, .size = sizeof task->order};
    if (!message_send(relay->socket, order, &task->order, body->in_file ? body->fd : -1))
        return false;
    return body->in_file || body->size == 0 ||
           message_send(relay->socket, (Message){.type = MESSAGE_BODY, .size = body->size}, body->memory.data,
                        -1);
}

// A worker that a file has taken over may send anything, so its texts are ended here.
static bool read_report(Relay *relay, Message message)
{
    JobReport *report = relay->report;
    if (message.size != sizeof *report || !io_read(relay->socket, report, sizeof *report))
        return false;
    report->media_type[sizeof report->media_type - 1] = 0;
    report->error[sizeof report->error - 1] = 0;
    if (report->status < STATUS_OK || report->status > STATUS_STORAGE_FULL)
        report->status = STATUS_INTERNAL;
    return true;
}

static bool read_piece(Relay *relay, Message message)
{
    uint8_t block[128 * KIB];
    for (uint64_t left = message.size, size; left; left -= size) {
        size = MIN(left, sizeof block);
        if (!io_read(relay->socket, block, size))
            return false;
        task_append(relay->task, (Bytes){block, size});
    }
    if (message.frames_done > relay->frames_done) {
        relay->frames_done = message.frames_done;
        relay->last_frame_ms = clock_ms();
        task_end_frame(relay->task);
    }
    return true;
}

static bool read_warning(const Relay *relay, Message message)
{
    Buffer text = {0};
    bool was_read = message_read_text(relay->socket, message, &text);
    if (was_read)
        task_warn(relay->task, buffer_text(&text));
    buffer_free(&text);
    return was_read;
}

static bool read_message(Relay *relay)
{
    Message message;
    if (!message_receive(relay->socket, &message, NULL))
        return false;
    switch (message.type) {
    case MESSAGE_TAKEN:
        relay->is_taken = true;
        return true;
    case MESSAGE_WARNING:
        return read_warning(relay, message);
    case MESSAGE_HEAD:
        if (!read_report(relay, message))
            return false;
        task_begin_reply(relay->task, relay->report);
        return true;
    case MESSAGE_PIECE:
        return read_piece(relay, message);
    case MESSAGE_DONE:
        relay->is_done = true;
        return read_report(relay, message);
    default:
        return false;
    }
}

// A sequence has longer in all, but no longer than a still for any one frame.
static double frame_deadline(const Relay *relay)
{
    return relay->last_frame_ms + relay->timeouts.request * 1000;
}

static double deadline(const Relay *relay)
{
    double sequence = relay->task->created_ms + relay->timeouts.sequence * 1000;
    return relay->report->frames ? fmin(sequence, frame_deadline(relay)) : frame_deadline(relay);
}

static void fail_overdue(Relay *relay, double now)
{
    relay->has_overrun = true;
    if (now < frame_deadline(relay))
        task_fail(
            relay->task, STATUS_DEADLINE,
            "the sequence passed its deadline of %g s after %d of %d frames; --sequence-timeout raises it",
            relay->timeouts.sequence, relay->frames_done, relay->report->frames);
    else
        task_fail(relay->task, STATUS_DEADLINE, "the %s passed its deadline of %g s; --timeout raises it",
                  relay->frames_done ? "sequence's next frame" : "request", relay->timeouts.request);
}

// A frame that has used most of its time is probably stuck, and gets no grace. One that was late
// because it queued does, or a long queue would cost a worker for each request in it.
static void cancel(Relay *relay, double now)
{
    double frame_started = fmax(relay->started_ms, relay->last_frame_ms);
    relay->give_up_ms = fmin(now + GRACE_MS, frame_started + relay->timeouts.request * 1000);
    message_send(relay->socket, (Message){.type = MESSAGE_CANCEL}, NULL, -1);
}

RelayEnd relay_task(Task *task, const Process *worker, Timeouts timeouts, int wake, JobReport *report)
{
    *report = (JobReport){0};
    Relay relay = {.task = task,
                   .socket = worker->socket,
                   .timeouts = timeouts,
                   .report = report,
                   .started_ms = clock_ms(),
                   .last_frame_ms = task->created_ms};
    task_start(task);
    if (!send_order(&relay))
        return RELAY_NOT_TAKEN;
    while (!relay.is_done) {
        double now = clock_ms();
        if (!relay.give_up_ms && now >= deadline(&relay))
            fail_overdue(&relay, now);
        if (!relay.give_up_ms && (task->is_abandoned || task_progress(task, NULL).is_done))
            cancel(&relay, now);
        if (relay.give_up_ms && now >= relay.give_up_ms)
            return relay.has_overrun ? RELAY_OVERRAN : RELAY_ABANDONED;

        struct pollfd files[] = {{.fd = worker->socket, .events = POLLIN}, {.fd = wake, .events = POLLIN}};
        poll(files, COUNT_OF(files),
             (int)ceil((relay.give_up_ms ? relay.give_up_ms : deadline(&relay)) - now));
        if (files[1].revents)
            eventfd_read(wake, &(eventfd_t){0});
        if (files[0].revents && !read_message(&relay))
            return relay.is_taken ? RELAY_DIED : RELAY_NOT_TAKEN;
    }
    return RELAY_DONE;
}
