/* Reading and writing that go on after a part. */
#include "source/files.h"

#include "base/allocate.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

bool read_whole_file(int descriptor, size_t most, struct text *contents)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || (uint64_t)status.st_size > most)
        return false;
    size_t size = (size_t)status.st_size;
    *contents = (struct text){.bytes = allocate(size + 1, 1), .capacity = size + 1};
    while (contents->bytes && contents->length < size) {
        ssize_t part =
            pread(descriptor, contents->bytes + contents->length, size - contents->length, (off_t)contents->length);
        if (part > 0)
            contents->length += (size_t)part;
        else if (part == 0 || errno != EINTR)
            text_free(contents);
    }
    if (!contents->bytes)
        text_free(contents);
    return contents->bytes;
}

bool write_at(int descriptor, size_t offset, const void *bytes, size_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || offset + size > limit.rlim_cur)
        return false;
    for (size_t done = 0; done < size;) {
        ssize_t part = pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (part > 0)
            done += (size_t)part;
        else if (part == 0 || errno != EINTR)
            return false;
    }
    return true;
}
