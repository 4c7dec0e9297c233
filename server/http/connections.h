// The open connections, for the limit on them, for slow clients and for an orderly stop.
#pragma once

#include <pthread.h>
#include <sys/queue.h>

#include "base/common.h"

typedef struct Connection {
    int socket;
    char client[64]; // its address
    int requests;    // begun so far
    bool is_spare;   // it came when the server was at its limit
    bool is_busy;
    double idle_since_ms;
    LIST_ENTRY(Connection) link;
} Connection;

typedef struct {
    int open, spare;
    int busy;  // with a request
    int fresh; // yet to begin their first
} ConnectionCount;

typedef struct Connections {
    pthread_mutex_t lock;
    LIST_HEAD(, Connection) all;
    ConnectionCount count;
} Connections;

Connection *connections_add(Connections *connections, int socket, int limit);
void connections_remove(Connections *connections, Connection *connection);

void connections_set_busy(Connections *connections, Connection *connection, bool is_busy);
ConnectionCount connections_count(Connections *connections);

// Ends those that have not sent a request's headers in this time, however steadily they trickle them.
void connections_drop_idle(Connections *connections, int seconds);
