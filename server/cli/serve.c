// `blitd serve`: from flags to a running server.
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "http/connections.h"
#include "http/server.h"
#include "pool/resources.h"
#include "store/folder.h"

enum { LONGEST_SECONDS = 1000000, OTHER_FILES = 32 };

typedef struct {
    const char *host, *data, *assets, *device, *log_level, *log_format;
    int port;
    bool no_shaders;
    HttpOptions http;
    PoolOptions pool;
} Settings;

static void check_folder(const Usage *usage, const char *path)
{
    struct stat status;
    if (path && (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)))
        usage_fail(usage, "--assets %s is not a folder", path);
}

static void check_access(const Usage *usage, const HttpOptions *http)
{
    for (const char *c = http->token; c && (*c || c == http->token); c++)
        if (*c <= ' ' || *c > '~')
            usage_fail(usage, "--token must be printable ASCII with no spaces or line ends, and not empty");
    for (size_t i = 0; i < http->cors_origins.count; i++) {
        const char *origin = http->cors_origins.items[i], *authority = strstr(origin, "://");
        const char *path = authority ? strchr(authority + strlen("://"), '/') : NULL;
        bool is_origin = authority && !strchr(origin, '*') && (!path || !path[1]);
        if (!is_origin && strcmp(origin, "*") != 0 && strcmp(origin, "null") != 0)
            usage_fail(usage, "--cors-origin takes * or an origin such as https://example.com, not \"%s\"",
                       origin);
    }
}

static void configure_log(const Usage *usage, const Settings *settings)
{
    static const char *const levels[] = {
        [LOG_INFO] = "info", [LOG_WARNING] = "warning", [LOG_ERROR] = "error"};
    size_t level = 0;
    while (strcmp(levels[level], settings->log_level) != 0)
        if (++level == COUNT_OF(levels))
            usage_fail(usage, "--log-level takes info, warning or error, not \"%s\"", settings->log_level);
    const char *format = settings->log_format    ? settings->log_format
                         : isatty(STDERR_FILENO) ? "text"
                                                 : "json";
    if (strcmp(format, "json") != 0 && strcmp(format, "text") != 0)
        usage_fail(usage, "--log-format takes json or text, not \"%s\"", format);
    log_configure((LogLevel)level, strcmp(format, "json") == 0);
}

static void read_settings(Settings *settings, int argc, char **argv)
{
    HttpOptions *http = &settings->http;
    PoolOptions *pool = &settings->pool;
    // clang-format off
    const Option options[] = {
        {"host", .placeholder = "ADDRESS", .text = &settings->host,
         .help = "where to listen; 0.0.0.0 or :: is everywhere"},
        {"port", .placeholder = "PORT", .integer = &settings->port, .max = 65535,
         .help = "0 takes a free one, which the log gives"},
        {"workers", .placeholder = "N", .integer = &pool->workers, .min = 1, .max = 256,
         .help = "requests that render at once (default: one a core, at most 8 and one a GiB of memory)"},
        {"threads", .placeholder = "N", .integer = &pool->setup.threads, .min = 1, .max = MOST_THREADS,
         .help = "of each worker's software renderer (default: LP_NUM_THREADS, or one a core)"},
        {"worker-memory", .placeholder = "SIZE", .size = &pool->setup.memory, .min = 64 * MIB,
         .help = "the most that a worker may allocate (default: its share of the memory, 2 to 8 GiB)"},
        {"recycle-after", .placeholder = "SECONDS", .number = &pool->recycle_after, .min = 0.1,
         .max = LONGEST_SECONDS, .help = "of idleness, after which a worker that holds much memory is replaced"},
        {"long-after", .placeholder = "SECONDS", .number = &pool->long_after, .min = 0.01, .max = LONGEST_SECONDS,
         .help = "a request is long; while every worker has one, a spare worker lets short ones pass"},
        {"queue", .placeholder = "N", .integer = &pool->queue, .max = 100000,
         .help = "requests that may wait for a worker; more get 503"},
        {"timeout", .placeholder = "SECONDS", .number = &pool->timeouts.request, .min = 0.001,
         .max = LONGEST_SECONDS, .help = "for a request, queueing included, and for each frame of a sequence"},
        {"sequence-timeout", .placeholder = "SECONDS", .number = &pool->timeouts.sequence, .min = 0.001,
         .max = LONGEST_SECONDS, .help = "for a whole sequence"},
        {"upload-timeout", .placeholder = "SECONDS", .integer = &http->upload_timeout, .min = 1,
         .max = LONGEST_SECONDS, .help = "for a request's body to arrive"},
        {"stall-timeout", .placeholder = "SECONDS", .integer = &http->stall_timeout, .min = 1,
         .max = LONGEST_SECONDS, .help = "for a client that neither sends nor reads, idle ones included"},
        {"max-connections", .placeholder = "N", .integer = &http->max_connections, .min = 1, .max = 100000,
         .help = "open at once; more get 503"},
        {"shutdown-delay", .placeholder = "SECONDS", .number = &http->shutdown_delay, .max = LONGEST_SECONDS,
         .help = "how long to serve on after SIGTERM, with /readyz failing (default: 0)"},
        {"data", .placeholder = "DIR", .text = &settings->data,
         .help = "keeps uploaded assets and fog maps (default: ~/.local/share/blitd)"},
        {"assets", .placeholder = "DIR", .text = &settings->assets,
         .help = "files that scenes may name; nothing outside it is read"},
        {"token", .placeholder = "TOKEN", .text = &http->token, .is_secret = true,
         .help = "needed as `Authorization: Bearer TOKEN`"},
        {"cors-origin", .placeholder = "ORIGIN", .list = &http->cors_origins,
         .help = "lets pages of this origin call the server; may be repeated, or be *"},
        {"allow-host", .placeholder = "NAME", .list = &http->allowed_hosts,
         .help = "a Host that a server on loopback answers to, as behind a proxy; may be repeated"},
        {"no-shaders", .flag = &settings->no_shaders,
         .help = "refuse a client's own GLSL, in effects and in materials"},
        DEVICE_OPTION(&settings->device),
        REQUIRE_GPU_OPTION(&pool->setup.require_gpu),
        {"log-level", .placeholder = "LEVEL", .text = &settings->log_level,
         .help = "info, warning or error; info has a line for each request"},
        {"log-format", .placeholder = "FORMAT", .text = &settings->log_format,
         .help = "json or text (default: text on a terminal, else json)"},
    };
    // clang-format on
    const Usage usage = {
        .command = "serve",
        .synopsis = "[OPTIONS]",
        .description = "Runs the HTTP server. POST a scene to /v1/render, or open / in a browser.\n"
                       "SIGTERM or Ctrl-C stops it once the requests that it has accepted are done.",
        OPTIONS(options),
        .takes_limits = true,
        .all_have_twins = true,
    };
    options_parse(&usage, argc, argv);
    check_folder(&usage, settings->assets);
    check_access(&usage, http);
    configure_log(&usage, settings);
}

// In a small container the default cache would crowd out the work.
static void fit_cache_to_machine(PoolOptions *pool)
{
    uint64_t share = MIN(resources_available().memory / (uint64_t)pool->workers, pool->setup.memory);
    pool->setup.limits[LIMIT_CACHE] = limits[LIMIT_CACHE].value = MIN(limits[LIMIT_CACHE].value, share / 4);
}

// A folder that is full or read-only still serves what it holds, and scenes that need nothing from it.
static bool prepare_data_folder(const char *given, Path *folder, Problem *problem)
{
    if (given) {
        *folder = path_printf("%s", given);
    } else if (!folder_of_user(folder, "XDG_DATA_HOME", ".local/share")) {
        if (!folder_in_temporary(folder, "data"))
            return problem_fail(problem, STATUS_INTERNAL,
                                "found no writable folder for its data; name one with --data");
        LOG(LOG_WARNING, "temporary_data", LOG_TEXT("data", folder->text),
            LOG_TEXT("message",
                     "there is no writable home, so assets and fog maps will not last; set --data"));
    }
    if (store_prepare(folder->text, problem))
        return true;
    if (problem->status == STATUS_CONFLICT || access(path_printf("%s/.", folder->text).text, R_OK) != 0)
        return false;
    LOG(LOG_WARNING, "data_not_writable", LOG_TEXT("data", folder->text),
        LOG_TEXT("error", problem->errors.items[0].message));
    problem_free(problem);
    return true;
}

static void raise_file_limit(const Settings *settings)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    // A connection has its socket and a file for a large body. A job adds a signal and a file for its reply.
    int jobs = MIN(settings->http.max_connections, 2 * settings->pool.queue + settings->pool.workers + 1);
    int needed = 2 * (settings->http.max_connections + jobs + settings->pool.workers) + SPARE_CONNECTIONS +
                 OTHER_FILES;
    if (files.rlim_cur < (rlim_t)needed)
        LOG(LOG_WARNING, "too_few_files", LOG_NUMBER("allowed", files.rlim_cur), LOG_NUMBER("needed", needed),
            LOG_TEXT("message", "ulimit -n is below what --max-connections needs; raise the one or lower "
                                "the other"));
}

static void prepare_process(const Settings *settings)
{
    raise_file_limit(settings);
    // With a heap for each of many short-lived threads, the front's memory would creep up.
    mallopt(M_ARENA_MAX, 2);
    // Workers run as the same user, and could otherwise read the token through /proc.
    if (settings->http.token)
        prctl(PR_SET_DUMPABLE, 0);
    server_hold_signals();
}

static void complete_setup(WorkerSetup *setup, const Settings *settings)
{
    setup->device = path_printf("%s", settings->device ? settings->device : "");
    setup->assets_folder = path_printf("%s", settings->assets ? settings->assets : "");
    setup->allow_shaders = !settings->no_shaders;
}

static int serve(Settings *settings, Problem *problem)
{
    Listener listener;
    if (!prepare_data_folder(settings->data, &settings->pool.setup.data_folder, problem) ||
        !server_listen(settings->host, settings->port, &listener, problem))
        return EXIT_FAILED;
    if (!listener.is_on_loopback && !settings->http.token)
        LOG(LOG_WARNING, "exposed", LOG_TEXT("url", listener.url),
            LOG_TEXT("message", "anyone who can reach this port can render and store files; set --token"));
    complete_setup(&settings->pool.setup, settings);
    Pool *pool = pool_start(&settings->pool, problem);
    if (!pool)
        return EXIT_NO_RENDERER;
    bool served = server_run(listener, &settings->http, pool, &settings->pool, problem);
    pool_stop(pool);
    return served ? EXIT_OK : EXIT_FAILED;
}

int command_serve(int argc, char **argv)
{
    Settings settings = {
        .host = "127.0.0.1",
        .port = 8080,
        .log_level = "info",
        .http = {.max_connections = 1024, .upload_timeout = 120, .stall_timeout = 30},
        .pool = {.queue = 64,
                 .long_after = DEFAULT_LONG_AFTER,
                 .recycle_after = DEFAULT_RECYCLE_AFTER,
                 .timeouts = {.request = 60, .sequence = 600}},
    };
    read_settings(&settings, argc, argv);
    pool_fit_to_machine(&settings.pool);
    if (!limits[LIMIT_CACHE].is_given)
        fit_cache_to_machine(&settings.pool);
    prepare_process(&settings);

    Problem problem = {0};
    int exit_code = serve(&settings, &problem);
    if (problem.errors.count)
        fprintf(stderr, "blitd serve: %s\n", problem.errors.items[0].message);
    problem_free(&problem);
    return exit_code;
}
