#include "http/reply.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/json.h"
#include "http/metrics.h"

enum { LINGER_MS = 10000, LINGER_SILENCE_MS = 1000, STREAM_BLOCK = 64 * 1024 };

void reply_header(Exchange *exchange, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&exchange->arena, format, arguments);
    va_end(arguments);
    Buffer value = {0};
    for (const uint8_t *byte = (const uint8_t *)text; *byte; byte++) {
        if (*byte >= ' ' && *byte <= '~')
            buffer_append(&value, byte, 1);
        else
            buffer_printf(&value, "%%%02X", *byte);
    }
    Header header = {name, arena_copy(&exchange->arena, buffer_text(&value), value.size)};
    *LIST_PUSH(&exchange->arena, &exchange->headers) = header;
    buffer_free(&value);
}

static void finish_headers(Exchange *exchange, Status status, const char *media_type, uint64_t size)
{
    exchange->status = status;
    exchange->bytes_out = size;
    metrics_count_request(exchange);
    if (media_type && media_type[0])
        reply_header(exchange, "Content-Type", "%s", media_type);
    reply_header(exchange, "X-Request-Id", "%s", exchange->id);
    reply_header(exchange, "X-Content-Type-Options", "nosniff");
    if (status == STATUS_UNAVAILABLE)
        reply_header(exchange, "Retry-After", "1");
    if (exchange->is_body_pending || exchange->service->phase != PHASE_SERVING)
        reply_header(exchange, "Connection", "close");
}

static void queue(Exchange *exchange, Status status, const char *media_type, uint64_t size,
                  struct MHD_Response *response)
{
    allocated(response);
    finish_headers(exchange, status, media_type, size);
    for (size_t i = 0; i < exchange->headers.count; i++)
        MHD_add_response_header(response, exchange->headers.items[i].name, exchange->headers.items[i].value);
    exchange_allow_silence(exchange, exchange->service->options.stall_timeout);
    exchange->must_close = MHD_queue_response(exchange->connection, status, response) != MHD_YES;
    MHD_destroy_response(response);
}

void reply_bytes(Exchange *exchange, Status status, const char *media_type, Bytes bytes)
{
    queue(exchange, status, media_type, bytes.size,
          MHD_create_response_from_buffer(bytes.size, (void *)bytes.data, MHD_RESPMEM_MUST_COPY));
}

void reply_empty(Exchange *exchange, Status status)
{
    reply_bytes(exchange, status, NULL, (Bytes){0});
}

void reply_json(Exchange *exchange, Status status, cJSON *json)
{
    Buffer text = {0};
    json_write(json, false, &text);
    cJSON_Delete(json);
    reply_bytes(exchange, status, "application/json", buffer_bytes(&text));
    buffer_free(&text);
}

void reply_file(Exchange *exchange, Status status, const char *media_type, int fd, uint64_t size)
{
    queue(exchange, status, media_type, size, MHD_create_response_from_fd64(size, fd));
}

void reply_spool(Exchange *exchange, Status status, const char *media_type, Spool *spool)
{
    Spool content = spool_take(spool);
    if (content.in_file)
        reply_file(exchange, status, media_type, content.fd, content.size);
    else
        queue(exchange, status, media_type, content.size,
              MHD_create_response_from_buffer(content.size, content.memory.data, MHD_RESPMEM_MUST_FREE));
}

void reply_stream(Exchange *exchange, const char *media_type, MHD_ContentReaderCallback read)
{
    queue(exchange, STATUS_OK, media_type, 0,
          MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK, read, exchange, NULL));
}

// Closing a socket that has unread bytes resets it, and most clients read no reply until they have sent all.
static void linger(int socket)
{
    shutdown(socket, SHUT_WR);
    char ignored[STREAM_BLOCK];
    struct pollfd file = {.fd = socket, .events = POLLIN};
    for (double end = clock_ms() + LINGER_MS; clock_ms() < end;)
        if (poll(&file, 1, LINGER_SILENCE_MS) <= 0 || recv(socket, ignored, sizeof ignored, 0) <= 0)
            return;
}

// libmicrohttpd cannot reply in the middle of an upload, so this writes to its socket.
static void interrupt_upload(Exchange *exchange, Status status, Bytes problem)
{
    spool_free(&exchange->body);
    finish_headers(exchange, status, PROBLEM_MEDIA_TYPE, problem.size);
    Buffer text = {0};
    buffer_printf(&text, "HTTP/1.1 %d %s\r\nContent-Length: %zu\r\n", status,
                  MHD_get_reason_phrase_for(status), problem.size);
    for (size_t i = 0; i < exchange->headers.count; i++)
        buffer_printf(&text, "%s: %s\r\n", exchange->headers.items[i].name, exchange->headers.items[i].value);
    buffer_append_text(&text, "\r\n");
    buffer_append(&text, problem.data, problem.size);
    send(exchange->socket, text.data, text.size, MSG_NOSIGNAL);
    buffer_free(&text);
    linger(exchange->socket);
    exchange->must_close = true;
}

bool reply_problem(Exchange *exchange, Problem *problem)
{
    exchange->error = arena_printf(&exchange->arena, "%s", problem->errors.items[0].message);
    Buffer json = {0};
    problem_write_json(problem, &json);
    if (exchange->is_body_pending)
        interrupt_upload(exchange, problem->status, buffer_bytes(&json));
    else
        reply_bytes(exchange, problem->status, PROBLEM_MEDIA_TYPE, buffer_bytes(&json));
    buffer_free(&json);
    problem_free(problem);
    return false;
}

bool reply_fail(Exchange *exchange, Status status, const char *format, ...)
{
    Problem problem = {0};
    va_list arguments;
    va_start(arguments, format);
    problem_fail(&problem, status, "%s", arena_vprintf(&exchange->arena, format, arguments));
    va_end(arguments);
    return reply_problem(exchange, &problem);
}

static ssize_t read_nothing(void *context, uint64_t offset, char *data, size_t capacity)
{
    (void)context, (void)offset, (void)data, (void)capacity;
    return MHD_CONTENT_READER_END_WITH_ERROR;
}

bool reply_if_unchanged(Exchange *exchange, Digest digest, uint64_t size)
{
    const char *tag = arena_printf(&exchange->arena, "\"%s\"", digest_hex(digest).text);
    reply_header(exchange, "ETag", "%s", tag);
    const char *known = exchange_header(exchange, "If-None-Match");
    if (!known || (!strstr(known, tag) && strcmp(known, "*") != 0))
        return false;
    // libmicrohttpd gives a 304 a Content-Length, which must be that of the content it stands for.
    queue(exchange, STATUS_NOT_MODIFIED, NULL, 0,
          MHD_create_response_from_callback(size, 1, read_nothing, NULL, NULL));
    return true;
}
