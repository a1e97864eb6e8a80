#include "source/probe_cache.h"

#include "base/hash.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

/* Keys share files, which bounds the cache. The checksum tells a file of another key, and a torn one. */
enum { FILE_COUNT = 4096 };

static int open_entry(uint64_t key, int flags)
{
    const char *cache = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    bool has_cache = cache && cache[0] == '/';
    if (!has_cache && !(home && home[0] == '/'))
        return -1;
    char path[PATH_MAX];
    int base = snprintf(path, sizeof path, "%s%s", has_cache ? cache : home, has_cache ? "" : "/.cache");
    if (base < 0 || (size_t)base + sizeof "/focal/types-000" > sizeof path)
        return -1;
    if (flags & O_CREAT)
        mkdir(path, S_IRWXU);
    char *end = stpcpy(path + base, "/focal");
    if (flags & O_CREAT)
        mkdir(path, S_IRWXU);
    snprintf(end, sizeof "/types-000", "/types-%03x", (unsigned)(key % FILE_COUNT));
    return open(path, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR);
}

bool probe_cache_read(uint64_t key, void *data, size_t size)
{
    int file = open_entry(key, O_RDONLY);
    if (file < 0)
        return false;
    uint64_t checksum = 0;
    struct iovec parts[] = {{&checksum, sizeof checksum}, {data, size}};
    bool valid = readv(file, parts, 2) == (ssize_t)(sizeof checksum + size) && checksum == hash_bytes(data, size, key);
    close(file);
    if (!valid)
        memset(data, 0, size);
    return valid;
}

void probe_cache_write(uint64_t key, const void *data, size_t size)
{
    int file = open_entry(key, O_WRONLY | O_CREAT | O_TRUNC);
    if (file < 0)
        return;
    uint64_t checksum = hash_bytes(data, size, key);
    struct iovec parts[] = {{&checksum, sizeof checksum}, {(void *)data, size}};
    __attribute__((unused)) ssize_t written = writev(file, parts, 2);
    close(file);
}
