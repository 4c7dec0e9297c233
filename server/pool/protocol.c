#include "pool/protocol.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/io.h"

enum { LONGEST_TEXT = 8192 };

typedef union {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
} Attachment;

bool message_send(int socket, Message message, const void *payload, int attachment)
{
    struct iovec pieces[] = {{&message, sizeof message}, {(void *)payload, message.size}};
    struct msghdr packet = {.msg_iov = pieces, .msg_iovlen = COUNT_OF(pieces)};
    Attachment control = {.space = {0}};
    if (attachment >= 0) {
        control.header = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(&control.header), &attachment, sizeof(int));
        packet.msg_control = &control;
        packet.msg_controllen = sizeof control;
    }
    ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL));
    if (sent < (ssize_t)sizeof message)
        return false;
    size_t done = (size_t)sent - sizeof message;
    return done == message.size ||
           io_write(socket, (Bytes){(const uint8_t *)payload + done, message.size - done});
}

bool message_receive(int socket, Message *message, int *attachment)
{
    Attachment control;
    struct msghdr packet = {.msg_iov = &(struct iovec){message, sizeof *message},
                            .msg_iovlen = 1,
                            .msg_control = attachment ? &control : NULL,
                            .msg_controllen = attachment ? sizeof control : 0};
    if (TEMP_FAILURE_RETRY(recvmsg(socket, &packet, MSG_WAITALL | MSG_CMSG_CLOEXEC)) != sizeof *message)
        return false;
    if (attachment) {
        *attachment = -1;
        if (CMSG_FIRSTHDR(&packet))
            memcpy(attachment, CMSG_DATA(&control.header), sizeof(int));
    }
    return true;
}

bool message_send_text(int socket, MessageType type, const char *text)
{
    return message_send(socket, (Message){.type = type, .size = strnlen(text, LONGEST_TEXT)}, text, -1);
}

bool message_read_text(int socket, Message message, Buffer *text)
{
    if (message.size > LONGEST_TEXT || !io_read(socket, buffer_reserve(text, message.size), message.size))
        return false;
    buffer_commit(text, message.size);
    return true;
}
