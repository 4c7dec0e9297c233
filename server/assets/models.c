#include "assets/models.h"

#include <stdlib.h>
#include <string.h>

#include "base/limit.h"
#include "formats/gltf/gltf.h"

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

static bool find_beside(Loading *loading, const char *uri, Place place, AssetFile *found)
{
    if (!assets_find_beside(loading->assets, loading->file, uri, place, found))
        return false;
    loading->key = digest_with(loading->key, &found->key, sizeof found->key);
    return true;
}

static bool read_beside(void *context, const char *uri, Place place, Bytes *bytes)
{
    Loading *loading = context;
    Manifest *manifest = loading->manifest;
    *LIST_PUSH(&manifest->arena, &manifest->uris) = arena_copy(&manifest->arena, uri, strlen(uri));
    AssetFile found;
    return find_beside(loading, uri, place, &found) && assets_read(loading->assets, &found, bytes);
}

// A file that has gone is not reported here: reading the model again says where it is needed.
static const CachedModel *find_cached(Assets *assets, const AssetFile *file, Digest *key)
{
    const Manifest *manifest = cache_find(assets_cache(assets), manifest_key(file));
    if (!manifest)
        return NULL;
    Loading loading = start_loading(assets, file);
    Problem ignored = {0};
    AssetFile found;
    bool all_found = true;
    for (size_t i = 0; all_found && i < manifest->uris.count; i++)
        all_found = find_beside(&loading, manifest->uris.items[i], (Place){.problem = &ignored}, &found);
    problem_free(&ignored);
    *key = loading.key;
    return all_found ? cache_find(assets_cache(assets), loading.key) : NULL;
}

// Either entry may have outlived the other.
static void *keep(Cache *cache, Digest key, void *value, size_t size)
{
    void *present = cache_find(cache, key);
    if (!present)
        return cache_add(cache, key, value, size, release);
    release(value);
    return present;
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
    GltfSource source = {.read = read_beside, .context = &loading, .memory_in_use = cache->round_size};
    if (!gltf_read(bytes, source, &cached->arena, &cached->model, file->place)) {
        release(loading.manifest);
        release(cached);
        return NULL;
    }
    *key = loading.key;
    keep(cache, manifest_key(file), loading.manifest, loading.manifest->arena.size);
    return keep(cache, loading.key, cached, cached->arena.size);
}

bool assets_model(Assets *assets, AssetRef ref, Problem *problem, ModelAsset *asset)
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
    return limit_allows(LIMIT_DECODED, (double)assets_cache(assets)->round_size, file.place);
}
