// The routes that tell of the server itself. None of them waits for a worker.
#include <string.h>

#include "effects/effect.h"
#include "http/metrics.h"
#include "http/reply.h"
#include "http/routes.h"

static void add_limit(cJSON *object, Arena *arena, const char *flag, double value)
{
    char *key = arena_printf(arena, "%s", flag);
    for (char *dash = key; (dash = strchr(dash, '-'));)
        *dash = '_';
    cJSON_AddNumberToObject(object, key, value);
}

static void add_limits(cJSON *object, const Service *service, Arena *arena)
{
    for (size_t i = 0; i < LIMIT_COUNT; i++)
        add_limit(object, arena, limits[i].flag, (double)limits[i].value);
    const PoolOptions *pool = service->pool_options;
    add_limit(object, arena, "queue", pool->queue);
    add_limit(object, arena, "timeout", pool->timeouts.request);
    add_limit(object, arena, "sequence-timeout", pool->timeouts.sequence);
    add_limit(object, arena, "worker-memory", (double)pool->setup.memory);
    add_limit(object, arena, "max-connections", service->options.max_connections);
    add_limit(object, arena, "upload-timeout", service->options.upload_timeout);
    add_limit(object, arena, "stall-timeout", service->options.stall_timeout);
}

void handle_info(Exchange *exchange)
{
    const Service *service = exchange->service;
    cJSON *info = cJSON_CreateObject();
    cJSON_AddStringToObject(info, "version", BLITD_VERSION);
    cJSON_AddStringToObject(info, "renderer", pool_renderer_name(service->pool));
    cJSON_AddNumberToObject(info, "workers", service->pool_options->workers);
    cJSON_AddNumberToObject(info, "threads", service->pool_options->setup.threads);
    cJSON_AddBoolToObject(info, "custom_shaders", service->pool_options->setup.allow_shaders);
    cJSON *effects = cJSON_AddArrayToObject(info, "effects");
    for (size_t i = 0; effect_registry[i]; i++)
        cJSON_AddItemToArray(effects, cJSON_CreateString(effect_registry[i]->type));
    add_limits(cJSON_AddObjectToObject(info, "limits"), service, &exchange->arena);
    reply_json(exchange, STATUS_OK, info);
}

void handle_health(Exchange *exchange)
{
    cJSON *health = cJSON_CreateObject();
    cJSON_AddStringToObject(health, "status", "ok");
    reply_header(exchange, "Cache-Control", "no-store");
    reply_json(exchange, STATUS_OK, health);
}

// A full queue leaves it ready: were busy replicas taken out, the rest would only fill sooner.
void handle_readiness(Exchange *exchange)
{
    if (exchange->service->phase != PHASE_SERVING)
        reply_fail(exchange, STATUS_UNAVAILABLE, "the server is shutting down");
    else if (!pool_state(exchange->service->pool).can_render)
        reply_fail(exchange, STATUS_UNAVAILABLE, "no worker is running; the server's log says why");
    else
        handle_health(exchange);
}

void handle_metrics(Exchange *exchange)
{
    Buffer text = {0};
    metrics_write(exchange->service, &text);
    reply_bytes(exchange, STATUS_OK, "text/plain; version=0.0.4; charset=utf-8", buffer_bytes(&text));
    buffer_free(&text);
}
