// Where a direction is in an equirectangular picture.

// atan(y, x) / pi, within 1e-5 of a radian, at a fraction of what the built-in costs llvmpipe.
float half_turns(float y, float x)
{
    float t = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-20), s = t * t;
    float angle = t * (0.3182672 + s * (-0.1051389 + s * (0.0573461 + s * (-0.0271027 + s * 0.0066319))));
    angle = abs(y) > abs(x) ? 0.5 - angle : angle;
    angle = x < 0.0 ? 1.0 - angle : angle;
    return y < 0.0 ? -angle : angle;
}

// The direction may have any length. `turn` is the picture's rotation about +Y, in whole turns.
vec2 equirectangular_uv(vec3 direction, float turn)
{
    return vec2(fract(0.5 * half_turns(direction.z, direction.x) + 0.5 + turn),
                half_turns(length(direction.xz), direction.y));
}
