// The picture of the scene before its effects: background, then the queues.
#pragma once

#include "render/frame.h"

// Linear, premultiplied RGBA16F at the output's size. It may be multisampled.
Target *color_pass_draw(Frame *frame);
