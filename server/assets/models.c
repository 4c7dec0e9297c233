#include "assets/models.h"

#include <stdlib.h>
#include <string.h>

#include "base/limit.h"
#include "formats/models/model_file.h"

// A model's key covers the files beside it, but only reading the model tells which those are. So the cache
// holds two things: under the main file's key, the URIs that it names, and under the full key, the model.
typedef struct {
    Arena arena;
    StringList uris;
} Manifest;

typedef struct {
    Arena arena;
    Model model;
} CachedModel;

typedef struct {
    Assets *assets;
    const AssetFile *file;
    Manifest *manifest;
    Digest key; // of the files so far
} Loading;

// Either of the two: each starts with its arena.
static void release(void *value)
{
    arena_free(value);
    free(value);
}

static Digest manifest_key(const AssetFile *file)
{
    return digest_with_text(file->key, "model manifest");
}

static Loading start_loading(Assets *assets, const AssetFile *file)
{
    return (Loading){.assets = assets, .file = file, .key = digest_with_text(file->key, "model")};
}

// A model may do without a file, so its absence is part of the key too. `place` has no errors yet.
static bool find_beside(Loading *loading, const char *uri, Place place, AssetFile *found)
{
    bool is_found = assets_find_beside(loading->assets, loading->file, uri, place, found);
    loading->key = is_found ? digest_with(loading->key, &found->key, sizeof found->key)
                            : digest_with_text(loading->key, place.problem->errors.items[0].message);
    return is_found;
}

static bool read_beside(void *context, const char *uri, Place place, Bytes *bytes)
{
    Loading *loading = context;
    Manifest *manifest = loading->manifest;
    *LIST_PUSH(&manifest->arena, &manifest->uris) = arena_copy(&manifest->arena, uri, strlen(uri));
    AssetFile found;
    return find_beside(loading, uri, place, &found) && assets_read(loading->assets, &found, bytes);
}

static const CachedModel *find_cached(Assets *assets, const AssetFile *file, Digest *key)
{
    const Manifest *manifest = cache_find(assets_cache(assets), manifest_key(file));
    if (!manifest)
        return NULL;
    Loading loading = start_loading(assets, file);
    for (size_t i = 0; i < manifest->uris.count; i++) {
        Problem ignored = {0};
        find_beside(&loading, manifest->uris.items[i], (Place){.problem = &ignored}, &(AssetFile){0});
        problem_free(&ignored);
    }
    *key = loading.key;
    return cache_find(assets_cache(assets), loading.key);
}

static const CachedModel *load(Assets *assets, const AssetFile *file, Digest *key)
{
    Bytes bytes;
    if (!assets_read(assets, file, &bytes))
        return NULL;
    Cache *cache = assets_cache(assets);
    Loading loading = start_loading(assets, file);
    loading.manifest = allocated(calloc(1, sizeof *loading.manifest));
    CachedModel *cached = allocated(calloc(1, sizeof *cached));
    ModelSource source = {.read = read_beside, .context = &loading, .memory_in_use = cache->round_size};
    if (!model_read(bytes, source, &cached->arena, &cached->model, file->place)) {
        release(loading.manifest);
        release(cached);
        return NULL;
    }
    *key = loading.key;
    // Which files a model asks for can depend on those that it has found, so the latest list holds.
    Manifest *kept = cache_find(cache, manifest_key(file));
    if (kept) {
        arena_free(&kept->arena);
        *kept = *loading.manifest;
        free(loading.manifest);
    } else {
        cache_add(cache, manifest_key(file), loading.manifest, loading.manifest->arena.size, release);
    }
    // The model may have outlived its manifest.
    const CachedModel *present = cache_find(cache, loading.key);
    if (!present)
        return cache_add(cache, loading.key, cached, cached->arena.size, release);
    release(cached);
    return present;
}

static bool report_missing(const ModelAsset *asset, MissingTextures missing)
{
    if (!asset->model->missing.count)
        return true;
    Arena scratch = {0};
    const char *files = model_describe_missing(asset->model, &scratch);
    if (missing == MISSING_SKIP)
        place_warn(asset->place, "%s; the model does without", files);
    else
        place_fail(asset->place, "%s; with \"missing_textures\": \"skip\" the model does without", files);
    arena_free(&scratch);
    return missing == MISSING_SKIP;
}

bool assets_model(Assets *assets, AssetRef ref, MissingTextures missing, Problem *problem, ModelAsset *asset)
{
    AssetFile file;
    if (!assets_find(assets, ref, problem, &file))
        return false;
    const CachedModel *cached = find_cached(assets, &file, &asset->key);
    if (!cached)
        cached = load(assets, &file, &asset->key);
    if (!cached)
        return false;
    asset->model = &cached->model;
    asset->place = file.place;
    for (size_t i = 0; i < cached->model.warnings.count; i++)
        place_warn(file.place, "%s", cached->model.warnings.items[i]);
    if (cached->model.unsaid_warnings)
        place_warn(file.place, "and %zu more about this model", cached->model.unsaid_warnings);
    return report_missing(asset, missing) &&
           limit_allows(LIMIT_DECODED, (double)assets_cache(assets)->round_size, file.place);
}
