// cglm's value types (vec2s, vec3s, vec4s, versors, mat3s, mat4s), without its functions.
#pragma once

#include <cglm/common.h>
#include <cglm/types-struct.h>
