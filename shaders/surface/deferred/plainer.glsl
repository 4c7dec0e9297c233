// Takes from the program's material what a plainer one lacks. See plainer.h.
#ifdef SOME_ARE_PLAINER
const int LACKS_BASE_COLOR_MAP = 1, LACKS_METALLIC_ROUGHNESS_MAP = 2, LACKS_NORMAL_MAP = 4, LACKS_OCCLUSION_MAP = 8;
const int LACKS_LAYERS = 16;

void make_plainer(Point point, inout Material material)
{
    if (has_flag(LACKS_BASE_COLOR_MAP))
        material.color.rgb = point.item_color.rgb * point.vertex_color.rgb;
    if (has_flag(LACKS_METALLIC_ROUGHNESS_MAP)) {
        material.metallic = g_finish.x;
        material.roughness = g_finish.y;
    }
    if (has_flag(LACKS_NORMAL_MAP))
        material.normal = point.normal;
    if (has_flag(LACKS_OCCLUSION_MAP))
        material.occlusion = 1.0;
    if (!has_flag(LACKS_LAYERS))
        return;
    material.emission = vec3(0.0);
    material.dielectric = Fresnel(vec3(0.04) * g_finish.z, g_finish.z);
#ifdef CLEARCOAT
    material.coat.amount = material.coat.albedo = 0.0;
#endif
#ifdef IRIDESCENCE
    material.film.amount = 0.0;
#endif
#ifdef SHEEN
    material.sheen.color = vec3(0.0);
#endif
}
#endif
