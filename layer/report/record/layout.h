/* The crash record: a file that a process keeps mapped, and from which `focal run` learns what the process was doing
 * when it died. Stores to it outlive the process, so no signal handler is needed.
 *
 * Kernels and call sites are given by their addresses in the process. Each is described once, under `descriptions`. */
#pragma once

#include <limits.h>
#include <stdatomic.h>
#include <stdint.h>

/* Both lie beside the run's log. A process holds a flock() on its record for as long as it lives and does not exec. */
#define RECORD_PREFIX "record-"
#define EXIT_SOCKET "exits" /* takes a datagram from each process: the name of its record, and its pidfd */

enum {
    RECORD_THREADS = 1024,
    RECORD_CALL_DEPTH = 3,
    RECORD_SEQUENCES = 8192,
    RECORD_COMMAND_BITS = 12,
    RECORD_SITE_DEPTH = 16,
    RECORD_DESCRIPTION_WORDS = 448 << 10,
};

enum record_state { RECORD_BEING_MADE, RECORD_RUNNING, RECORD_EXITED, RECORD_HALTED };

struct record_call {
    _Atomic uint64_t api, site;
};

/* A callback can make a call within a call. The outermost stays in `calls` after it has returned. */
struct record_thread {
    _Alignas(64) struct record_call calls[RECORD_CALL_DEPTH];
    atomic_uint depth; /* of the calls in progress */
    atomic_int id;     /* as gettid() gives it; 0 for a free place */
};

/* The commands from one line, with one kernel, on one sequence. They are in flight until `last_tick` is complete. */
struct record_command {
    _Atomic uint64_t api, site, kernel, sequence;
    _Atomic uint64_t first_tick, last_tick, tick_before_last;
};

enum description_kind { DESCRIBES_STRING, DESCRIBES_MODULE, DESCRIBES_POINT, DESCRIBES_SITE };

/* What follows is a string, one of the two structs below, or for a site the addresses of its points. */
struct description {
    uint64_t address;
    uint32_t kind, size;
};

struct described_module {
    uint64_t path, name, bias, build_id_size;
    unsigned char build_id[32];
};

struct described_point {
    uint64_t module, return_address; /* of machine code */
    uint64_t file, line, function;   /* of a script */
};

struct crash_record {
    atomic_int state; /* enum record_state */
    int pid;
    long rank;
    uint64_t created; /* monotonic_milliseconds() */
    char program[NAME_MAX + 1];
    char json_path[PATH_MAX], log_path[PATH_MAX]; /* absolute, or empty */

    struct record_thread threads[RECORD_THREADS];
    _Atomic uint64_t completed[RECORD_SEQUENCES];
    struct record_command commands[1 << RECORD_COMMAND_BITS];
    atomic_bool lacks_commands;

    _Atomic uint64_t description_words;
    uint64_t descriptions[RECORD_DESCRIPTION_WORDS];
};

/* Of a whole description, with `size` bytes after its head. */
static inline uint64_t description_words(uint64_t size)
{
    return (sizeof(struct description) + size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}
