#include "formats/models/classic.h"

#include <cglm/struct.h>

#include "base/color.h"

// The GGX lobe that is as wide as a Blinn-Phong one.
float classic_roughness(float phong_exponent)
{
    return powf(2 / (fmaxf(phong_exponent, 0) + 2), 0.25f);
}

// A NaN becomes 0.
static float within(float value, float most)
{
    return fminf(fmaxf(value, 0), most);
}

// Above 1, an emissive colour carries its strength.
static vec3s light_of(const ClassicMaterial *classic, vec3s color, float most)
{
    for (int i = 0; i < 3; i++) {
        float value = within(color.raw[i], most);
        color.raw[i] = classic->is_linear || value > 1 ? value : srgb_to_linear(value);
    }
    return color;
}

static void set_texture(Material *material, TextureSlot slot, int image, const ClassicMap *map)
{
    TextureUse use = map_use(image);
    use.sampler = (Sampler){.wrap_u = map->wrap_u,
                            .wrap_v = map->wrap_v,
                            .mipmap = slot == SLOT_BASE_COLOR ? MIPMAP_LINEAR : MIPMAP_NEAREST};
    if (isfinite(map->scale.x + map->scale.y + map->offset.x + map->offset.y)) {
        use.uv_x.x = map->scale.x;
        use.uv_y.y = map->scale.y;
        use.uv_offset = (vec2s){{map->offset.x, 1 - map->scale.y - map->offset.y}};
    }
    material->textures[slot] = use;
}

// A map replaces its colour or number. Exporters leave a stale one beside it, often black.
static void set_base_color(Loader *loader, const ClassicMaterial *classic, Material *material)
{
    const ClassicMap *diffuse = &classic->maps[MAP_DIFFUSE], *opacity = &classic->maps[MAP_OPACITY];
    material->base_color = glms_vec4(diffuse->file ? glms_vec3_one() : light_of(classic, classic->diffuse, 1),
                                     opacity->file ? 1 : within(classic->opacity, 1));
    material->alpha_mode = material->base_color.w < 1 ? ALPHA_BLEND : ALPHA_OPAQUE;
    if (opacity->file)
        set_texture(material, SLOT_BASE_COLOR,
                    map_pack_opacity(loader, diffuse->file, opacity->file, classic->has_transparency_map,
                                     &material->alpha_mode),
                    diffuse->file ? diffuse : opacity);
    else if (diffuse->file)
        set_texture(material, SLOT_BASE_COLOR, map_image(loader, diffuse->file), diffuse);
}

int classic_add_material(Loader *loader, const ClassicMaterial *classic)
{
    enum { MAX_STRENGTH = 1000000 };
    const ClassicMap *maps = classic->maps, *rough = &maps[MAP_ROUGHNESS], *metal = &maps[MAP_METALLIC];
    Material material = MATERIAL_DEFAULTS;
    material.name = classic->name;
    // These formats promise no winding, and scans are open shells.
    material.double_sided = true;
    set_base_color(loader, classic, &material);

    material.roughness = rough->file ? 1 : within(classic->roughness, 1);
    material.metallic = metal->file ? 1 : within(classic->metallic, 1);
    if (rough->file || metal->file)
        set_texture(&material, SLOT_METALLIC_ROUGHNESS,
                    map_pack_metallic_roughness(loader, metal->file, rough->file),
                    rough->file ? rough : metal);

    material.emissive =
        maps[MAP_EMISSIVE].file ? glms_vec3_one() : light_of(classic, classic->emissive, MAX_STRENGTH);
    if (maps[MAP_EMISSIVE].file)
        set_texture(&material, SLOT_EMISSIVE, map_image(loader, maps[MAP_EMISSIVE].file),
                    &maps[MAP_EMISSIVE]);
    if (maps[MAP_OCCLUSION].file)
        set_texture(&material, SLOT_OCCLUSION, map_image(loader, maps[MAP_OCCLUSION].file),
                    &maps[MAP_OCCLUSION]);

    const ClassicMap *normals = &maps[maps[MAP_NORMAL].file ? MAP_NORMAL : MAP_BUMP];
    if (normals->file && map_holds_normals(loader, normals->file)) {
        set_texture(&material, SLOT_NORMAL, map_image(loader, normals->file), normals);
        material.normal_scale = within(classic->bump_strength, MAX_STRENGTH);
    }
    loader_check_memory(loader, 0);
    *LIST_PUSH(loader->arena, &loader->model->materials) = material;
    return (int)loader->model->materials.count - 1;
}

int classic_plain_material(Loader *loader, bool has_colors, bool on_solid)
{
    int *known =
        loader_memo(loader, has_colors ? "white material" : "plain material", (Bytes){0}, sizeof *known);
    if (!*known) {
        // A cool grey satin, dark enough to show its shape on a white page.
        ClassicMaterial plain = CLASSIC_DEFAULTS;
        plain.name = "default";
        plain.diffuse = has_colors ? glms_vec3_one() : (vec3s){{0.56f, 0.61f, 0.68f}};
        plain.roughness = has_colors ? 0.7f : 0.45f;
        *known = 1 + classic_add_material(loader, &plain);
        loader->model->materials.items[*known - 1].double_sided = false;
    }
    loader->model->materials.items[*known - 1].double_sided |= !on_solid;
    return *known - 1;
}

void classic_reveal_if_all_clear(Loader *loader)
{
    Model *model = loader->model;
    for (size_t i = 0; i < model->materials.count; i++)
        if (model->materials.items[i].base_color.w > 0)
            return;
    for (size_t i = 0; i < model->materials.count; i++) {
        model->materials.items[i].base_color.w = 1;
        model->materials.items[i].alpha_mode = ALPHA_OPAQUE;
    }
    if (model->materials.count)
        loader_warn(loader, "every material has an opacity of 0, so they are drawn opaque");
}
