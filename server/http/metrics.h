// Counters and histograms, in Prometheus's text format.
#pragma once

#include "http/exchange.h"

typedef struct Metrics Metrics;

Metrics *metrics_create(void);
void metrics_free(Metrics *metrics);

// Once an exchange has its status, and before the client can know it.
void metrics_count_request(const Exchange *exchange);
void metrics_count_departure(Metrics *metrics); // of a client that left with no reply

void metrics_write(const Service *service, Buffer *text);
