#include "assets/assets.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "assets/content_key.h"
#include "assets/folder.h"
#include "assets/parts.h"
#include "base/limit.h"
#include "formats/uri.h"
#include "store/uploads.h"

typedef enum { SOURCE_DATA_URI, SOURCE_UPLOAD, SOURCE_PART, SOURCE_FOLDER } Source;

typedef struct AssetOrigin {
    Source source;
    Digest key;
    const char *name; // the URI, the path in its folder, or the name that found the part
    bool is_read;
    Bytes bytes;
} AssetOrigin;

struct Assets {
    AssetSources sources;
    Cache *cache;
    Cache origins; // those found so far and their labels, which live in the arena
    Arena arena;
    double bytes_read; // from disk
    Digest *seen;
};

Assets *assets_open(const AssetSources *sources, Cache *cache)
{
    Assets *assets = allocated(malloc(sizeof *assets));
    *assets = (Assets){.sources = *sources, .cache = cache};
    return assets;
}

void assets_close(Assets *assets)
{
    if (!assets)
        return;
    cache_trim(&assets->origins, 0);
    arena_free(&assets->arena);
    free(assets);
}

Digest *assets_watch(Assets *assets, Digest *seen)
{
    Digest *before = assets->seen;
    assets->seen = seen;
    return before;
}

Cache *assets_cache(const Assets *assets)
{
    return assets->cache;
}

const char *assets_data_folder(const Assets *assets)
{
    return assets->sources.data_folder;
}

static AssetOrigin *remember(Assets *assets, Digest id, AssetOrigin origin)
{
    return cache_add(&assets->origins, id, arena_copy(&assets->arena, &origin, sizeof origin), 0,
                     leave_to_arena);
}

static Digest id_of(Source source, const char *name)
{
    return digest_with_text(digest_of(&source, sizeof source), name);
}

static int open_origin(const Assets *assets, const AssetOrigin *origin)
{
    const char *folder =
        origin->source == SOURCE_UPLOAD ? assets->sources.data_folder : assets->sources.assets_folder;
    errno = ENOENT;
    return folder ? folder_open(folder, origin->name) : -1;
}

static bool report_errno(Place place)
{
    if (errno == EXDEV)
        return place_fail(place, "it is a link that leads out of the assets folder");
    if (errno == EISDIR)
        return place_fail(place, "it is a folder or a device, not a file");
    return place_fail(place, "it cannot be read: %s", strerror(errno));
}

static bool read_origin(Assets *assets, AssetOrigin *origin, int descriptor, size_t size, Place place)
{
    if (!limit_allows(LIMIT_DECODED, assets->bytes_read + (double)size, place))
        return false;
    assets->bytes_read += (double)size;
    origin->is_read = file_read(descriptor, size, &assets->arena, &origin->bytes) || report_errno(place);
    return origin->is_read;
}

static AssetOrigin *find_data_uri(Assets *assets, const char *uri)
{
    Digest key =
        digest_with_text(content_digest(assets->cache, (Bytes){(const uint8_t *)uri, strlen(uri)}), "data:");
    AssetOrigin *origin = cache_find(&assets->origins, key);
    if (!origin)
        origin = remember(assets, key, (AssetOrigin){.source = SOURCE_DATA_URI, .key = key});
    origin->name = uri; // too long to copy, and the last frame's may be gone
    return origin;
}

// This and the other ways to find a file give NULL after they have reported why.
static AssetOrigin *find_upload(Assets *assets, const char *id, Place place)
{
    AssetOrigin upload = {.source = SOURCE_UPLOAD};
    if (!upload_id_parse(id, &upload.key)) {
        place_fail(place, "an asset's id is \"" UPLOAD_ID_PREFIX "\" and 64 hex digits");
        return NULL;
    }
    AssetOrigin *known = cache_find(&assets->origins, id_of(SOURCE_UPLOAD, id));
    if (known)
        return known;
    upload.name = arena_printf(&assets->arena, "%s", upload_name(upload.key).text);
    int descriptor = open_origin(assets, &upload);
    if (descriptor >= 0) {
        close(descriptor);
        return remember(assets, id_of(SOURCE_UPLOAD, id), upload);
    }
    if (!assets->sources.data_folder)
        place_fail(place, "uploaded assets are kept in a data folder, and there is none; --data names it");
    else if (errno == ENOENT)
        place_fail(place, "no such asset; upload it with POST /v1/assets");
    else
        report_errno(place);
    return NULL;
}

static AssetOrigin *origin_of_part(Assets *assets, const RequestPart *part, const char *name)
{
    Digest id = digest_with(id_of(SOURCE_PART, name), &part, sizeof(const void *));
    AssetOrigin *known = cache_find(&assets->origins, id);
    if (known)
        return known;
    // A part sent as `model=@chair/scene.gltf` has its neighbours under its file name's folder.
    const char *path = strchr(name, '/') || !part->file_name[0] ? name : part->file_name;
    return remember(assets, id,
                    (AssetOrigin){.source = SOURCE_PART,
                                  .key = content_digest(assets->cache, part->bytes),
                                  .name = arena_printf(&assets->arena, "%s", path),
                                  .is_read = true,
                                  .bytes = part->bytes});
}

// `is_absent` is set, and nothing is reported, if there is simply no such file.
static AssetOrigin *find_in_folder(Assets *assets, const char *plain_name, bool *is_absent, Place place)
{
    Digest id = id_of(SOURCE_FOLDER, plain_name);
    AssetOrigin *known = cache_find(&assets->origins, id);
    *is_absent = false;
    if (known)
        return known;
    AssetOrigin origin = {.source = SOURCE_FOLDER, .name = arena_printf(&assets->arena, "%s", plain_name)};
    int descriptor = open_origin(assets, &origin);
    if (descriptor < 0) {
        *is_absent = errno == ENOENT || errno == ENOTDIR;
        if (!*is_absent)
            report_errno(place);
        return NULL;
    }
    FileIdentity identity;
    bool is_found = (file_identify(descriptor, &identity) || report_errno(place)) &&
                    (!identity.is_fresh || read_origin(assets, &origin, descriptor, identity.size, place));
    close(descriptor);
    if (!is_found)
        return NULL;
    origin.key = identity.is_fresh ? content_digest(assets->cache, origin.bytes) : identity.key;
    return remember(assets, id, origin);
}

static void report_absent(const AssetSources *sources, Place place)
{
    Buffer text = {0};
    if (sources->part_count) {
        buffer_append_text(&text, " among the request's parts (");
        parts_describe(sources, &text);
        buffer_append_text(&text, sources->assets_folder ? ") or" : ")");
    }
    buffer_append_text(&text,
                       sources->assets_folder
                           ? " in the assets folder"
                           : "; send it as a multipart part, upload it to /v1/assets, or set --assets");
    place_fail(place, "no such file%s", buffer_text(&text));
    buffer_free(&text);
}

// One name to try, from a reference in a scene or in another file.
typedef struct {
    const char *written, *folder; // the folder is "" or ends with a slash
    bool by_base_name;
} Lookup;

static AssetOrigin *find_named(Assets *assets, Lookup lookup, Arena *scratch, bool *is_absent, Place place)
{
    const AssetSources *sources = &assets->sources;
    bool is_absolute =
        lookup.written[0] == '/' || (lookup.written[0] && strncmp(lookup.written + 1, ":/", 2) == 0);
    const char *path = arena_printf(scratch, "%s%s", is_absolute ? "" : lookup.folder, lookup.written);
    const char *plain_name = is_absolute ? NULL : folder_plain_name(path, scratch);
    const RequestPart *part = part_named(sources, path);
    *is_absent = false;
    if (!part && plain_name)
        part = part_named(sources, plain_name);
    if (!part && lookup.by_base_name && parts_with_base_name(sources, path, &part) > 1) {
        place_fail(place, "several parts have this file name; give each its path as its field name");
        return NULL;
    }
    if (part)
        return origin_of_part(assets, part, plain_name ? plain_name : path);
    if (plain_name)
        return find_in_folder(assets, plain_name, is_absent, place);
    place_fail(place,
               "%s, and nothing outside the assets folder is read; upload the file or send it as a part",
               is_absolute ? "this is an absolute path" : "this path leads out with \"..\"");
    return NULL;
}

// A glTF should percent-encode its URIs and use slashes, but exporters write file names as they are, too.
static AssetOrigin *find_relative_uri(Assets *assets, const AssetOrigin *base, const char *uri,
                                      Arena *scratch, bool *is_absent, Place place)
{
    bool has_folder = base->source == SOURCE_FOLDER || base->source == SOURCE_PART;
    size_t folder_length = has_folder ? (size_t)(basename(base->name) - base->name) : 0;
    char *written = arena_printf(scratch, "%s", uri);
    for (char *backslash = written; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    Bytes decoded = uri_unescape(written, scratch);
    Lookup lookup = {.written = memchr(decoded.data, 0, decoded.size) ? written : (const char *)decoded.data,
                     .folder = arena_copy(scratch, base->name, folder_length),
                     .by_base_name = base->source != SOURCE_FOLDER};
    AssetOrigin *origin = find_named(assets, lookup, scratch, is_absent, place);
    if (origin || !*is_absent || strcmp(lookup.written, written) == 0)
        return origin;
    lookup.written = written;
    return find_named(assets, lookup, scratch, is_absent, place);
}

static AssetOrigin *find_origin(Assets *assets, const AssetOrigin *base, const char *reference, Place place)
{
    if (uri_is_data(reference))
        return find_data_uri(assets, reference);
    if (strncasecmp(reference, UPLOAD_ID_PREFIX, strlen(UPLOAD_ID_PREFIX)) == 0)
        return find_upload(assets, reference, place);
    // A colon alone makes no URL of a name: "scan-12:30.png" is a file.
    if (strncmp(reference, "//", 2) == 0 || (uri_has_scheme(reference) && strstr(reference, ":/"))) {
        place_fail(place,
                   "URLs are not fetched; upload the file to /v1/assets or send it as a multipart part");
        return NULL;
    }
    if (!reference[0]) {
        place_fail(place, "the name of a file cannot be empty");
        return NULL;
    }
    Arena scratch = {0};
    bool is_absent;
    AssetOrigin *origin =
        base ? find_relative_uri(assets, base, reference, &scratch, &is_absent, place)
             : find_named(assets, (Lookup){reference, "", false}, &scratch, &is_absent, place);
    if (is_absent)
        report_absent(&assets->sources, place);
    arena_free(&scratch);
    return origin;
}

// A sequence asks for the same files in every frame, so each one's label is kept once.
static const char *kept_text(Assets *assets, const char *text)
{
    Digest id = digest_with_text((Digest){0}, text);
    char *kept = cache_find(&assets->origins, id);
    return kept
               ? kept
               : cache_add(&assets->origins, id, arena_printf(&assets->arena, "%s", text), 0, leave_to_arena);
}

static bool find(Assets *assets, const AssetOrigin *base, const char *reference, Place place, AssetFile *file)
{
    Buffer subject = {0};
    if (place.subject)
        buffer_append_text(&subject, place.subject);
    if (reference[0] && !uri_is_data(reference))
        buffer_printf(&subject, "%s%.200s", place.subject ? ": " : "", reference);
    place.subject = subject.size ? kept_text(assets, buffer_text(&subject)) : NULL;
    buffer_free(&subject);
    AssetOrigin *origin = find_origin(assets, base, reference, place);
    if (origin)
        *file = (AssetFile){.key = origin->key, .place = place, .origin = origin};
    if (origin && assets->seen)
        *assets->seen = digest_with(*assets->seen, &origin->key, sizeof origin->key);
    return origin;
}

bool assets_find(Assets *assets, AssetRef ref, Problem *problem, AssetFile *file)
{
    return find(assets, NULL, ref.reference, (Place){.problem = problem, .pointer = ref.pointer}, file);
}

bool assets_find_beside(Assets *assets, const AssetFile *base, const char *uri, Place place, AssetFile *file)
{
    return find(assets, base->origin, uri, place, file);
}

static bool read_from_disk(Assets *assets, AssetOrigin *origin, Place place)
{
    int descriptor = open_origin(assets, origin);
    if (descriptor < 0)
        return report_errno(place);
    FileIdentity identity;
    bool is_read = (file_identify(descriptor, &identity) || report_errno(place)) &&
                   read_origin(assets, origin, descriptor, identity.size, place);
    close(descriptor);
    if (is_read && origin->source == SOURCE_UPLOAD &&
        !digests_equal(digest_of(origin->bytes.data, origin->bytes.size), origin->key))
        return place_fail(place, UPLOAD_DAMAGED);
    return is_read;
}

bool assets_read(Assets *assets, const AssetFile *file, Bytes *bytes)
{
    AssetOrigin *origin = file->origin;
    if (!origin->is_read)
        origin->is_read = origin->source == SOURCE_DATA_URI
                              ? uri_decode_data(origin->name, &assets->arena, &origin->bytes, file->place)
                              : read_from_disk(assets, origin, file->place);
    *bytes = origin->bytes;
    return origin->is_read;
}
