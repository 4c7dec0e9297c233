// `blitd health`: a probe for containers, whose image has no curl.
#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/io.h"
#include "cli/commands.h"
#include "cli/options.h"

enum { PATIENCE_SECONDS = 5 };

// Leaves the reply's first line, or else the reason why there is none, in `answer`.
static void ask_readiness(const struct addrinfo *address, char *answer, size_t capacity)
{
    static const char request[] = "GET /readyz HTTP/1.0\r\n\r\n";
    int fd = socket(address->ai_family, SOCK_STREAM, 0);
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    ssize_t size = -1;
    if (connect(fd, address->ai_addr, address->ai_addrlen) == 0 &&
        io_write(fd, (Bytes){(const uint8_t *)request, strlen(request)}))
        size = recv(fd, answer, capacity - 1, MSG_WAITALL);
    if (size > 0) {
        answer[size] = 0;
        answer[strcspn(answer, "\r\n")] = 0;
    } else {
        snprintf(answer, capacity, "%s", size < 0 ? strerror(errno) : "no reply");
    }
    close(fd);
}

int command_health(int argc, char **argv)
{
    const char *host = "127.0.0.1";
    int port = 8080;
    const Option options[] = {
        {"host", .placeholder = "ADDRESS", .text = &host, .help = "where the server listens"},
        {"port", .placeholder = "PORT", .integer = &port, .min = 1, .max = 65535, .help = "its port"},
    };
    const Usage usage = {
        .command = "health",
        .synopsis = "[OPTIONS]",
        .description = "Exits with 0 if a running server is ready to render, and else with 1.\n"
                       "Like `blitd serve`, it reads BLITD_HOST and BLITD_PORT.",
        OPTIONS(options),
        .all_have_twins = true,
    };
    options_parse(&usage, argc, argv);

    char service[16], answer[512];
    snprintf(service, sizeof service, "%d", port);
    struct addrinfo *addresses = NULL;
    int error = getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses);
    snprintf(answer, sizeof answer, "%s", gai_strerror(error));
    bool is_ready = false;
    for (const struct addrinfo *address = addresses; address && !is_ready; address = address->ai_next) {
        ask_readiness(address, answer, sizeof answer);
        is_ready = strstr(answer, " 200 ");
    }
    freeaddrinfo(addresses);
    if (!is_ready)
        fprintf(stderr, "blitd health: %s port %d is not ready: %s\n", host, port, answer);
    return is_ready ? EXIT_OK : EXIT_FAILED;
}
