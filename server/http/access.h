// Who may ask: the checks of Host, Origin and token. A check that fails has replied.
#pragma once

#include "http/exchange.h"

// Refuses other sites' pages, and gives the CORS headers to those that are allowed.
bool access_check_site(Exchange *exchange);
bool access_check_token(Exchange *exchange);

// Answers OPTIONS, a browser's preflight included. `methods` are those of the path.
void access_reply_options(Exchange *exchange, const char *methods);
