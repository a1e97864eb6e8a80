/* Writes Trace Events. */
#include "trace/timeline/writer.h"

#include "base/hash.h"
#include "base/lock.h"
#include "report/config/options.h"
#include "report/output/descriptor.h"
#include "report/output/escape.h"
#include "report/output/output.h"
#include "report/report.h"
#include "trace/shared_file.h"
#include "trace/timeline/file.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { FLUSH_AT = 1 << 16, FLUSH_AFTER_NS = 1000000, MAX_DIGITS = 20 };

static struct sleeping_lock lock;
static struct shared_file file;
static struct text buffer;
static bool is_off, is_introduced;
static int64_t clock_offset, last_flush;
static unsigned long process_id;
static char process_members[48]; /* ,"pid":123,"tid": */
static size_t process_members_length;
static unsigned track_count;

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t writer_now(void)
{
    return read_clock(CLOCK_MONOTONIC) + clock_offset;
}

static HOT_INLINE void put_bytes(const char *bytes, size_t length)
{
    if (LIKELY(buffer.length + length < buffer.capacity)) {
        memcpy(buffer.bytes + buffer.length, bytes, length);
        buffer.length += length;
    } else {
        text_append(&buffer, bytes, length);
    }
}

static HOT_INLINE void put(const char *text)
{
    put_bytes(text, strlen(text));
}

/* With a point before its last `decimals` digits. */
static HOT_INLINE void put_number(uint64_t number, int decimals)
{
    char digits[MAX_DIGITS + 1], *start = digits + sizeof digits;
    for (int i = 0; i < decimals; i++, number /= 10)
        *--start = (char)('0' + number % 10);
    if (decimals)
        *--start = '.';
    do
        *--start = (char)('0' + number % 10);
    while (number /= 10);
    put_bytes(start, (size_t)(digits + sizeof digits - start));
}

/* In microseconds. A host whose clock is behind that of the first may have times before the start. */
static void put_time(int64_t nanoseconds)
{
    if (nanoseconds < 0)
        put("-");
    put_number((uint64_t)(nanoseconds < 0 ? -nanoseconds : nanoseconds), 3);
}

static void put_spot(struct spot spot)
{
    put_bytes(process_members, process_members_length);
    put_number(spot.track, 0);
    put(",\"ts\":");
    put_time(spot.time);
}

static void turn_off(const char *problem)
{
    report_notice("cannot write to '%s': %s; the timeline ends here", file.path, problem);
    is_off = true;
}

static void write_out(void)
{
    int descriptor = is_off || !buffer.length ? 0 : shared_file_descriptor(&file);
    if (!is_off && buffer.truncated)
        turn_off(strerror(ENOMEM));
    if (!is_off && buffer.length && (descriptor < 0 || !descriptor_write(descriptor, buffer.bytes, buffer.length)))
        turn_off(strerror(errno));
    buffer.length = 0;
}

static void end_line(void)
{
    put("},\n");
    if (buffer.length >= FLUSH_AT)
        write_out();
}

void writer_flush(int64_t now, bool is_urgent)
{
    if (is_urgent || now - last_flush >= FLUSH_AFTER_NS) {
        write_out();
        last_flush = now;
    }
}

/* `subject` is "process" or "thread". */
static void put_name_and_order(const char *subject, unsigned track, const char *name, long order)
{
    text_printf(&buffer, "{\"ph\":\"M\",\"name\":\"%s_name\"%s%u,\"args\":{\"name\":", subject, process_members, track);
    append_json_string(&buffer, name);
    text_printf(&buffer, "}},\n{\"ph\":\"M\",\"name\":\"%s_sort_index\"%s%u,\"args\":{\"sort_index\":%ld}", subject,
                process_members, track, order);
    end_line();
}

/* Ranks on different hosts may have the same pid. */
static void introduce_process(void)
{
    struct process process = process_identify();
    struct text name = {0};
    process_id = (unsigned long)process.pid;
    text_printf(&name, "%s", program_invocation_short_name);
    if (process.rank != NO_RANK) {
        process_id = (hash_bytes(process.host, strlen(process.host), process_id) & INT32_MAX) | 1;
        text_printf(&name, ", rank %ld on %s", process.rank, process.host);
    }
    process_members_length =
        (size_t)snprintf(process_members, sizeof process_members, ",\"pid\":%lu,\"tid\":", process_id);
    put_name_and_order("process", 0, text_string(&name), process.rank != NO_RANK ? process.rank : process.pid);
    text_free(&name);
    is_introduced = true;
}

unsigned writer_add_track(const char *name, unsigned order)
{
    if (!is_introduced)
        introduce_process();
    put_name_and_order("thread", ++track_count, name, order);
    return track_count;
}

void writer_begin_slice(const char *line_start, const struct words *name, struct spot start, int64_t end)
{
    put(line_start);
    put_bytes(name->json, name->json_length);
    put_spot(start);
    put(",\"dur\":");
    put_time(end - start.time);
    put(",\"args\":{");
}

void writer_add_number(const char *key, uint64_t number)
{
    put("\"");
    put(key);
    put("\":");
    put_number(number, 0);
    put(",");
}

void writer_end_slice(const struct words *place)
{
    put("\"line\":");
    put_bytes(place->json, place->json_length);
    put("}");
    end_line();
}

/* Viewers read the id as a hexadecimal number, which must differ between processes. */
void writer_add_arrow_end(uint64_t number, bool is_head, struct spot spot)
{
    put(is_head ? "{\"ph\":\"f\",\"bp\":\"e\"" : "{\"ph\":\"s\"");
    put(",\"cat\":\"event\",\"name\":\"event\",\"id\":\"0x");
    char id[MAX_DIGITS], *start = id + sizeof id;
    for (uint64_t rest = (uint64_t)process_id << 32 | (uint32_t)number; rest; rest >>= 4)
        *--start = "0123456789abcdef"[rest & 0xf];
    put_bytes(start, (size_t)(id + sizeof id - start));
    put("\"");
    put_spot(spot);
    end_line();
}

void writer_add_mark(const char *members, struct spot spot)
{
    put("{\"ph\":\"i\",\"s\":\"t\",\"cat\":\"finding\"");
    put(members);
    put_spot(spot);
    end_line();
}

void writer_lock(void)
{
    sleeping_lock_acquire(&lock, LOCK_RANK_OUTERMOST);
}

void writer_unlock(void)
{
    sleeping_lock_release(&lock);
}

/* Another thread may have been growing the buffer, so the child leaves it alone. */
static void start_afresh(void)
{
    buffer = (struct text){0};
    is_introduced = false;
}

void writer_start(void)
{
    file = (struct shared_file){.pattern = options.timeline, .folder = output_style().folder};
    file.begin = timeline_file_begin;
    int descriptor = shared_file_descriptor(&file);
    if (descriptor < 0 || !file.is_regular)
        turn_off(descriptor < 0 ? strerror(errno) : "it is not a regular file");
    else
        clock_offset = read_clock(CLOCK_REALTIME) - timeline_file_epoch(descriptor) - read_clock(CLOCK_MONOTONIC);
    pthread_atfork(NULL, NULL, start_afresh);
}

void writer_finish(void)
{
    writer_lock();
    write_out();
    is_off = true;
    shared_file_leave(&file, timeline_file_finish);
    writer_unlock();
}
