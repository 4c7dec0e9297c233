// A request's way through libmicrohttpd's callbacks: admitted, received, handled, logged.
#pragma once

#include "http/exchange.h"

// Starts the threads that serve the sockets given to MHD_add_connection(). NULL on failure.
struct MHD_Daemon *request_daemon_start(Service *service);
