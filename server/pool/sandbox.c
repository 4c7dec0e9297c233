#include "pool/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <seccomp.h>

#include "base/io.h"
#include "base/limit.h"

// A list of what is allowed would break with each new graphics driver, so these are lists of what is not.
// clang-format off
static const char *const denied_calls[] = {
    // networks
    "socket", "connect", "bind", "listen", "accept", "accept4", "io_uring_setup",
    // programs
    "execve", "execveat",
    // other processes
    "ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd", "pidfd_send_signal", "tkill",
    // the system
    "mount", "umount2", "pivot_root", "chroot", "setns", "unshare", "open_by_handle_at", "bpf",
    "perf_event_open", "userfaultfd", "keyctl", "init_module", "finit_module", "kexec_load", "reboot",
};
// clang-format on
static const char *const calls_denied_on_others[] = {"kill", "tgkill", "rt_sigqueueinfo",
                                                     "rt_tgsigqueueinfo"};

// Returns 0, or minus an error number.
static int load_filter(void)
{
    scmp_filter_ctx filter = allocated(seccomp_init(SCMP_ACT_ALLOW));
    // Without SSB, older kernels would turn off speculative stores, which slows rasterizing down.
    seccomp_attr_set(filter, SCMP_FLTATR_CTL_SSB, 1);
    int result = seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1);
    for (size_t i = 0; result == 0 && i < COUNT_OF(denied_calls); i++)
        result =
            seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), seccomp_syscall_resolve_name(denied_calls[i]), 0);
    for (size_t i = 0; result == 0 && i < COUNT_OF(calls_denied_on_others); i++)
        result = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM),
                                  seccomp_syscall_resolve_name(calls_denied_on_others[i]), 1,
                                  SCMP_A0(SCMP_CMP_NE, (scmp_datum_t)getpid()));
    if (result == 0)
        result = seccomp_load(filter);
    seccomp_release(filter);
    return result;
}

// The cap counts from here, because a sanitizer has mapped terabytes before main() runs.
static bool cap_memory(uint64_t memory)
{
    char status[4096];
    const char *line =
        io_read_text("/proc/self/status", status, sizeof status) ? strstr(status, "VmData:") : NULL;
    uint64_t mapped = line ? strtoull(line + strlen("VmData:"), NULL, 10) * KIB : 0;
    struct rlimit cap;
    getrlimit(RLIMIT_DATA, &cap);
    cap.rlim_cur = cap.rlim_max = MIN(cap.rlim_cur, mapped + memory);
    return setrlimit(RLIMIT_DATA, &cap) == 0;
}

// When the whole container runs out of memory, the kernel should take a worker and spare the front.
static void volunteer_for_oom_kill(void)
{
    int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (fd >= 0) {
        dprintf(fd, "1000");
        close(fd);
    }
}

bool sandbox_cap_memory(uint64_t memory, Problem *problem)
{
    volunteer_for_oom_kill();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    return cap_memory(memory) || problem_fail(problem, STATUS_INTERNAL, "a worker cannot cap its memory: %s",
                                              strerrordesc_np(errno));
}

bool sandbox_enter(Problem *problem)
{
    int error = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 ? -load_filter() : errno;
    return error == 0 ||
           problem_fail(problem, STATUS_INTERNAL,
                        "a worker cannot enter its sandbox, which needs a kernel with seccomp filters: %s",
                        strerrordesc_np(error));
}
