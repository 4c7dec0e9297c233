// Ways to answer. An exchange gets any number of headers, and then one reply.
#pragma once

#include <cjson/cJSON.h>

#include "http/exchange.h"

// Bytes that could end or garble the header are percent-encoded.
void reply_header(Exchange *exchange, const char *name, const char *format, ...) PRINTF_LIKE(3);

void reply_empty(Exchange *exchange, Status status);
void reply_bytes(Exchange *exchange, Status status, const char *media_type, Bytes bytes);
void reply_json(Exchange *exchange, Status status, cJSON *json); // deletes it

// These two take over the spool's content, and the file.
void reply_spool(Exchange *exchange, Status status, const char *media_type, Spool *spool);
void reply_file(Exchange *exchange, Status status, const char *media_type, int fd, uint64_t size);

// A body of unknown length. `read` gets the exchange, and may block.
void reply_stream(Exchange *exchange, const char *media_type, MHD_ContentReaderCallback read);

// Unlike the others, these may come while the request's body is arriving. They return false.
bool reply_problem(Exchange *exchange, Problem *problem); // frees it
bool reply_fail(Exchange *exchange, Status status, const char *format, ...) PRINTF_LIKE(3);

// Sets the ETag for content with this digest. If the client has it already, replies 304 and returns true.
bool reply_if_unchanged(Exchange *exchange, Digest digest, uint64_t size);
