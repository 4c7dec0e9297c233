// What the front and a worker say over their socket. Both are one binary, so structs travel as they are.
//
//   front:  SETUP         JOB         BODY                                 [CANCEL]
//   worker:        READY       TAKEN        [PROGRESS ...]  HEAD  PIECE ...          DONE
//
// A worker does nothing about a job before its BODY, so until then the job can safely go to another.
// WARNINGs come before a HEAD or a DONE. A second HEAD voids the reply so far: a problem follows it.
#pragma once

#include "base/folders.h"
#include "base/limit.h"
#include "job/job.h"

#define PROBLEM_MEDIA_TYPE "application/problem+json"

enum { WORKER_SOCKET = 3 }; // its number in the worker

typedef enum {
    MESSAGE_SETUP,    // WorkerSetup
    MESSAGE_READY,    // the renderer's name
    MESSAGE_UNUSABLE, // in place of READY: what is missing
    MESSAGE_JOB,      // JobOrder, with the body's file if it has one
    MESSAGE_BODY,     // its bytes, or none if it is a file
    MESSAGE_CANCEL,
    MESSAGE_TAKEN,
    MESSAGE_PROGRESS,
    MESSAGE_WARNING, // its text
    MESSAGE_HEAD,    // JobReport
    MESSAGE_PIECE,   // bytes of the reply
    MESSAGE_DONE,    // JobReport
} MessageType;

typedef struct {
    MessageType type;
    int frames_done, frames; // with PROGRESS; a PIECE has the first
    uint64_t size;           // of what follows
} Message;

typedef struct {
    Path device, assets_folder, data_folder; // empty: none
    bool require_gpu, allow_shaders;
    int number;  // of this worker, from 0
    int threads; // of llvmpipe
    uint64_t memory;
    uint64_t limits[LIMIT_COUNT];
} WorkerSetup;

typedef struct {
    JobKind kind;
    bool create_only, is_for_comparing;
    bool is_alone; // no other job was running or waiting as it began
    uint64_t body_size;
    char map_name[256];
    char content_type[512];
} JobOrder;

typedef struct {
    Status status;
    int frames;
    bool is_live;
    size_t unsent_warnings;
    JobStats stats;
    char media_type[128];
    char error[256]; // the start of the first one, for the log
} JobReport;

// `message.size` bytes of `payload` go with it, and the file `attachment` unless that is -1.
bool message_send(int socket, Message message, const void *payload, int attachment);

// The caller reads the payload. With no `attachment` to put it in, a file that came along is dropped.
bool message_receive(int socket, Message *message, int *attachment);

bool message_send_text(int socket, MessageType type, const char *text);
bool message_read_text(int socket, Message message, Buffer *text); // appends it
