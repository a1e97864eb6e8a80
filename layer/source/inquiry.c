/* The front end takes every macro that it has not been told about as undefined, and lists those. Its reply stands if
 * the driver agrees. */
#include "source/inquiry.h"

#include "base/hash.h"
#include "driver/driver.h"
#include "source/files.h"
#include "source/helper.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Answers can open branches with further includes, and so further questions. */
enum { MOST_RUNS = 6 };

void inquiry_prepare(struct inquiry *inquiry, struct compiler compiler, enum job job, const char *build_options)
{
    *inquiry = (struct inquiry){.compiler = compiler};
    size_t record = wire_open(&inquiry->request, "job");
    wire_put_number(&inquiry->request, job);
    wire_put_string(&inquiry->request, build_options);
    wire_put_number(&inquiry->request, compiler.device->limits.address_bits == 32 ? 32 : 64);
    wire_close(&inquiry->request, record);
}

static bool is_unchanged(struct wire input)
{
    const char *path = wire_string(&input);
    bool existed = wire_number(&input, true);
    uint64_t hash = wire_number(&input, UINT64_MAX);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return !existed;
    struct text contents = {0};
    bool is_same = existed && read_whole_file(file, (size_t)FRONTEND_MOST_REPLY_MEGABYTES << 20, &contents) &&
                   hash_bytes(contents.bytes, contents.length, 0) == hash;
    text_free(&contents);
    close(file);
    return is_same;
}

static bool find_in_cache(struct inquiry *inquiry)
{
    if (!cache_read(inquiry->key, &inquiry->reply))
        return false;
    bool is_stale = false;
    struct wire reply = wire_of(inquiry->reply.bytes, inquiry->reply.length, &is_stale), input;
    while (wire_next(&reply, "input", &input)) {
        if (!is_unchanged(input))
            is_stale = true;
    }
    if (is_stale)
        text_free(&inquiry->reply);
    return !is_stale;
}

static void start_run(struct inquiry *inquiry)
{
    text_free(&inquiry->reply);
    inquiry->failure = helper_start(&inquiry->run, &inquiry->request, &inquiry->macros);
    inquiry->is_running = !inquiry->failure;
}

void inquiry_start(struct inquiry *inquiry)
{
    inquiry->key = inquiry->compiler.key;
    inquiry->failure = inquiry->request.truncated ? "memory ran out" : helper_identify(&inquiry->key);
    if (inquiry->failure)
        return;
    cache_key_add(&inquiry->key, inquiry->request.bytes, inquiry->request.length);
    if (find_in_cache(inquiry))
        return;
    compiler_known_macros(&inquiry->compiler, &inquiry->macros);
    start_run(inquiry);
}

/* Returns whether to run the front end again. */
static bool judge_reply(struct inquiry *inquiry, bool may_probe)
{
    bool is_malformed = false;
    struct wire reply = wire_of(inquiry->reply.bytes, inquiry->reply.length, &is_malformed);
    if (!wire_count(reply, "end") || is_malformed) {
        inquiry->failure = MALFORMED_REPLY;
        return false;
    }
    if (wire_count(reply, "question")) {
        /* A build that blocks is undefined in a callback. */
        enum probe_outcome outcome =
            may_probe && !callback_subject ? compiler_ask(&inquiry->compiler, reply, &inquiry->macros) : PROBE_FAILED;
        if (outcome == PROBE_FAILED)
            inquiry->failure = is_malformed ? MALFORMED_REPLY : "the driver could not be asked for its macros";
        if (outcome != PROBE_ALL_UNDEFINED || wire_count(reply, "failure"))
            return outcome != PROBE_FAILED;
    }
    if (!wire_count(reply, "unrepeatable"))
        cache_write(inquiry->key, &inquiry->reply);
    return false;
}

void inquiry_finish(struct inquiry *inquiry, bool may_probe)
{
    for (int runs = 1; inquiry->is_running; runs++) {
        inquiry->is_running = false;
        inquiry->failure = helper_finish(&inquiry->run, &inquiry->reply);
        if (inquiry->failure || !judge_reply(inquiry, may_probe))
            break;
        if (runs < MOST_RUNS)
            start_run(inquiry);
        else
            inquiry->failure = "the source depends on too long a chain of the driver's macros";
    }
    text_free(&inquiry->request);
    text_free(&inquiry->macros);
}
