#include "render/color/plainer.h"

// No value turns these off.
#define LASTING_SWITCHES (SWITCH_BIT(ANISOTROPY) | SWITCH_BIT(SPECULAR_GLOSSINESS))

static bool reads_map_alike(KeyedMaterial plain, KeyedMaterial rich, TextureSlot slot)
{
    const Material *a = &plain.material->pbr, *b = &rich.material->pbr;
    bool has_same_frame = !((plain.key->switches ^ rich.key->switches) & SWITCH_BIT(HAS_TANGENTS));
    return rich.key->slots[slot].source && slots_read_alike(plain.material, slot, rich.material, slot) &&
           plain.key->slots[slot].is_transformed == rich.key->slots[slot].is_transformed &&
           (slot != SLOT_NORMAL || (a->normal_scale == b->normal_scale && has_same_frame)) &&
           (slot != SLOT_OCCLUSION || a->occlusion_strength == b->occlusion_strength);
}

Lacks plainer_by(KeyedMaterial plain, KeyedMaterial rich)
{
    static const Lacks lack_of_slot[SLOT_COUNT] = {[SLOT_BASE_COLOR] = LACKS_BASE_COLOR_MAP,
                                                   [SLOT_METALLIC_ROUGHNESS] = LACKS_METALLIC_ROUGHNESS_MAP,
                                                   [SLOT_NORMAL] = LACKS_NORMAL_MAP,
                                                   [SLOT_OCCLUSION] = LACKS_OCCLUSION_MAP};
    if ((plain.key->switches & ~(BASIC_SWITCHES | SWITCH_BIT(HAS_TANGENTS))) ||
        (rich.key->switches & LASTING_SWITCHES) ||
        plain.material->receive_shadow != rich.material->receive_shadow)
        return 0;
    Lacks lacks = LACKS_LAYERS;
    for (TextureSlot slot = 0; slot < SLOT_COUNT; slot++) {
        if (!plain.key->slots[slot].source)
            lacks |= lack_of_slot[slot];
        else if (!lack_of_slot[slot] || !reads_map_alike(plain, rich, slot))
            return 0;
    }
    return lacks;
}
