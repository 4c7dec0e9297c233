#include "http/exchange.h"

#include <string.h>

#include "base/log.h"
#include "formats/uri.h"

// As nginx logs it.
enum { STATUS_CLIENT_LEFT = 499 };

const char *exchange_header(const Exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

const char *exchange_unescape(Exchange *exchange, const char *text)
{
    Bytes plain = uri_unescape(text, &exchange->arena);
    return memchr(plain.data, 0, plain.size) ? text : (const char *)plain.data;
}

// libmicrohttpd would count the time that a handler waited as silence; a pass through 0 restarts its clock.
void exchange_allow_silence(const Exchange *exchange, int seconds)
{
    MHD_set_connection_option(exchange->connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    MHD_set_connection_option(exchange->connection, MHD_CONNECTION_OPTION_TIMEOUT, (unsigned)seconds);
}

void exchange_log(const Exchange *exchange, const char *client)
{
    TaskProgress job = exchange->task ? task_progress(exchange->task, NULL) : (TaskProgress){0};
    const JobStats *stats = &job.report.stats;
    const LogField fields[] = {
        LOG_TEXT("request_id", exchange->id),
        LOG_TEXT("client", client),
        LOG_TEXT("method", exchange->method),
        LOG_TEXT("path", exchange->path),
        LOG_NUMBER("status", exchange->status ? (int)exchange->status : STATUS_CLIENT_LEFT),
        LOG_NUMBER("duration_ms", clock_ms() - exchange->started_ms),
        LOG_NUMBER("bytes_in", exchange->bytes_in),
        LOG_NUMBER("bytes_out", exchange->bytes_out),
        LOG_TEXT("error", exchange->error ? exchange->error : job.report.error),
        LOG_NUMBER("queue_ms", job.queue_ms),
        LOG_NUMBER("parse_ms", stats->parse_ms),
        LOG_NUMBER("assets_ms", stats->assets_ms),
        LOG_NUMBER("draw_ms", stats->draw_ms),
        LOG_NUMBER("encode_ms", stats->encode_ms),
    };
    const size_t job_fields = 5;
    log_event(exchange->status >= STATUS_INTERNAL ? LOG_WARNING : LOG_INFO, "request", fields,
              COUNT_OF(fields) - (exchange->task ? 0 : job_fields));
}
