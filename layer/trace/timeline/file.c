/* Writes the first and the last line of a timeline. */
#include "trace/timeline/file.h"

#include "report/output/descriptor.h"
#include "trace/timeline/totals.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define BEFORE_EPOCH "[{\"ph\":\"M\",\"name\":\"focal_start\",\"pid\":0,\"args\":{\"unix_nanoseconds\":\""
#define LAST_LINE "{\"ph\":\"M\",\"name\":\"focal_end\",\"pid\":0,\"args\":{}}]\n"

static bool is_finished(int descriptor, off_t size)
{
    char end[sizeof LAST_LINE] = "";
    size_t length = strlen(LAST_LINE);
    return size >= (off_t)length && pread(descriptor, end, length, size - (off_t)length) > 0 &&
           strcmp(end, LAST_LINE) == 0;
}

bool timeline_file_begin(int descriptor)
{
    off_t size = lseek(descriptor, 0, SEEK_END);
    if (size) /* A child of fork() may come after its parent has finished. */
        return !is_finished(descriptor, size) || ftruncate(descriptor, size - (off_t)strlen(LAST_LINE)) == 0;
    struct timespec now;
    char line[sizeof BEFORE_EPOCH + 32];
    clock_gettime(CLOCK_REALTIME, &now);
    int length = snprintf(line, sizeof line, BEFORE_EPOCH "%lld%09ld\"}},\n", (long long)now.tv_sec, now.tv_nsec);
    return descriptor_write(descriptor, line, (size_t)length);
}

int64_t timeline_file_epoch(int descriptor)
{
    char digits[24] = "";
    return pread(descriptor, digits, sizeof digits - 1, strlen(BEFORE_EPOCH)) > 0 ? strtoll(digits, NULL, 10) : 0;
}

/* A process that was killed while it wrote, or a full disk, may have left a part of a line. */
static off_t end_of_whole_lines(int descriptor, off_t size)
{
    char last = '\0';
    while (size > 0 && pread(descriptor, &last, 1, size - 1) == 1 && last != '\n')
        size--;
    return size;
}

void timeline_file_finish(int descriptor)
{
    off_t size = lseek(descriptor, 0, SEEK_END), whole = end_of_whole_lines(descriptor, size);
    if (!whole || is_finished(descriptor, size) || (whole < size && ftruncate(descriptor, whole) != 0))
        return;
    if (!descriptor_write(descriptor, LAST_LINE, strlen(LAST_LINE)))
        (void)!ftruncate(descriptor, whole);
    totals_print(descriptor);
}
