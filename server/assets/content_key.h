// The digest of bytes that come with request after request, without hashing them each time.
#pragma once

#include "base/cache.h"

// Equal to digest_of(). The cache keeps a copy of large content, for comparing is many times quicker.
Digest content_digest(Cache *cache, Bytes content);
