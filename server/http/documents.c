// The routes whose content the build fixes: the schema, the OpenAPI document and the preview page.
#include <string.h>

#include "base/embedded.h"
#include "http/reply.h"
#include "http/routes.h"
#include "scene/schema.h"
#include "scene/tables.h"
#include "sight/tables.h"

static Buffer schema_text, openapi_text;

// openapi.json has the routes. The schemas of their bodies come from the field tables that read them.
static cJSON *openapi_document(void)
{
    cJSON *document = allocated(cJSON_Parse(embedded_find("http/openapi.json")->start));
    cJSON_SetValuestring(cJSON_GetObjectItem(cJSON_GetObjectItem(document, "info"), "version"),
                         BLITD_VERSION);
    SchemaSet schemas = {cJSON_GetObjectItem(cJSON_GetObjectItem(document, "components"), "schemas"),
                         "#/components/schemas/"};
    const FieldTable *const bodies[] = {&scene_table, &fog_map_setup_table, &fog_map_step_table};
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        schema_add_table(schemas, bodies[i]);
    return document;
}

// Both at once, and only once: cJSON's parser writes to a global, so two threads must not run it.
static void generate_documents(void)
{
    cJSON *schema = schema_of_scene(), *openapi = openapi_document();
    json_write(schema, false, &schema_text);
    json_write(openapi, false, &openapi_text);
    cJSON_Delete(schema);
    cJSON_Delete(openapi);
}

static void reply_document(Exchange *exchange, const char *media_type, Bytes content)
{
    reply_header(exchange, "Cache-Control", "no-cache");
    if (!reply_if_unchanged(exchange, digest_of(content.data, content.size), content.size))
        reply_bytes(exchange, STATUS_OK, media_type, content);
}

static void reply_generated(Exchange *exchange, const Buffer *text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, generate_documents);
    reply_document(exchange, "application/json", buffer_bytes(text));
}

void handle_schema(Exchange *exchange)
{
    reply_generated(exchange, &schema_text);
}

void handle_openapi(Exchange *exchange)
{
    reply_generated(exchange, &openapi_text);
}

static const char *media_type_of_name(const char *name)
{
    static const struct {
        const char *extension, *media_type;
    } types[] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".json", "application/json"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".jpg", "image/jpeg"},
        {".webp", "image/webp"},
    };
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < COUNT_OF(types); i++)
        if (strcmp(extension, types[i].extension) == 0)
            return types[i].media_type;
    return "application/octet-stream";
}

void handle_preview(Exchange *exchange)
{
    const char *name = exchange->parameter[0] ? exchange->parameter : "index.html";
    const EmbeddedFile *file = embedded_find(arena_printf(&exchange->arena, "preview/%s", name));
    if (file)
        reply_document(exchange, media_type_of_name(name),
                       (Bytes){(const uint8_t *)file->start, (size_t)(file->end - file->start)});
    else
        reply_fail(exchange, STATUS_NOT_FOUND, "the preview page has no file %.200s", name);
}
