// The picture of the scene before its effects: background, then the queues.
#pragma once

#include "render/frame.h"

// Linear, premultiplied RGBA16F at the output's size. It may be multisampled. If no effect is left to
// apply, it may instead be RGBA8, and is then the finished picture.
Target *color_pass_draw(Frame *frame);
