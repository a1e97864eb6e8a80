/* An entry is a file that is named after its key, and ends with a checksum. It appears by a rename, whole or not at
 * all, so there are no locks to be left behind. */
#include "source/cache.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/thread.h"
#include "report/config/options.h"
#include "source/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MOST_BYTES ((size_t)CACHE_MOST_MEGABYTES << 20)
#define LARGEST_ENTRY (MOST_BYTES / 4)

enum { KEY_DIGITS = 32, SECONDS_BETWEEN_TOUCHES = 3600 };

struct file_name {
    char text[64];
};

struct cache_key cache_key_for(const char *kind)
{
    struct cache_key key = {{1, 2}};
    cache_key_add_string(&key, kind);
    return key;
}

void cache_key_add(struct cache_key *key, const void *bytes, size_t size)
{
    for (size_t i = 0; i < LENGTH(key->halves); i++)
        key->halves[i] = hash_bytes(bytes, size, key->halves[i]);
}

void cache_key_add_string(struct cache_key *key, const char *string)
{
    cache_key_add(key, string ? string : "", string ? strlen(string) + 1 : 0);
}

static struct file_name name_of(struct cache_key key)
{
    struct file_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64, key.halves[0], key.halves[1]);
    return name;
}

/* Returns a descriptor, or -1. A folder of another user's is not trusted. */
static int open_folder(bool creates)
{
    const char *cache = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    bool has_cache = cache && cache[0] == '/';
    if (!options.cache || (!has_cache && !(home && home[0] == '/')))
        return -1;
    const char *const steps[] = {has_cache ? "" : "/.cache", "/focal", "/source"};
    struct text path = {0};
    text_printf(&path, "%s", has_cache ? cache : home);
    for (size_t i = 0; i < LENGTH(steps); i++) {
        text_printf(&path, "%s", steps[i]);
        if (creates && !path.truncated)
            mkdir(path.bytes, S_IRWXU);
    }
    int folder = path.truncated ? -1 : open(path.bytes, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    text_free(&path);
    struct stat status;
    if (folder < 0 || (fstat(folder, &status) == 0 && status.st_uid == geteuid()))
        return folder;
    close(folder);
    return -1;
}

/* Takes the checksum off. */
static bool is_intact(struct cache_key key, struct text *contents)
{
    uint64_t checksum;
    if (contents->length < sizeof checksum)
        return false;
    contents->length -= sizeof checksum;
    memcpy(&checksum, contents->bytes + contents->length, sizeof checksum);
    return checksum == hash_bytes(contents->bytes, contents->length, key.halves[0]);
}

bool cache_read(struct cache_key key, struct text *contents)
{
    int folder = open_folder(false);
    if (folder < 0)
        return false;
    int file = openat(folder, name_of(key).text, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    close(folder);
    if (file < 0)
        return false;
    bool is_found = read_whole_file(file, LARGEST_ENTRY, contents) && is_intact(key, contents);
    struct stat status;
    if (!is_found)
        text_free(contents);
    else if (fstat(file, &status) == 0 && status.st_mtime < time(NULL) - SECONDS_BETWEEN_TOUCHES)
        futimens(file, NULL);
    close(file);
    return is_found;
}

struct entry {
    struct file_name name;
    struct timespec used;
    size_t size;
};

struct listing {
    struct entry *entries;
    size_t count, capacity, bytes;
};

/* Also what a writer that died has left half done. */
static struct listing list_entries(DIR *folder)
{
    struct listing listing = {0};
    for (const struct dirent *file; (file = readdir(folder));) {
        struct stat status;
        if (strspn(file->d_name, "0123456789abcdef") != KEY_DIGITS ||
            strlen(file->d_name) >= sizeof(struct file_name) ||
            fstatat(dirfd(folder), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        struct entry *entries = reserve(listing.entries, &listing.capacity, listing.count + 1, sizeof *entries);
        if (!entries)
            break;
        listing.entries = entries;
        struct entry *entry = &entries[listing.count++];
        *entry = (struct entry){.used = status.st_mtim, .size = (size_t)status.st_size};
        memcpy(entry->name.text, file->d_name, strlen(file->d_name));
        listing.bytes += entry->size;
    }
    return listing;
}

static int compare_ages(const void *left, const void *right)
{
    const struct timespec *a = &((const struct entry *)left)->used, *b = &((const struct entry *)right)->used;
    return a->tv_sec != b->tv_sec ? (a->tv_sec < b->tv_sec ? -1 : 1) : (int)(a->tv_nsec - b->tv_nsec);
}

static void make_room(DIR *folder, size_t size)
{
    struct listing listing = list_entries(folder);
    for (size_t i = 0; i < listing.count; i++) {
        if (listing.count - i < CACHE_MOST_ENTRIES && listing.bytes + size <= MOST_BYTES)
            break;
        if (i == 0)
            qsort(listing.entries, listing.count, sizeof *listing.entries, compare_ages);
        unlinkat(dirfd(folder), listing.entries[i].name.text, 0);
        listing.bytes -= listing.entries[i].size;
    }
    free(listing.entries);
}

static void write_entry(int folder, struct cache_key key, const struct text *contents)
{
    struct file_name name = name_of(key), draft = name;
    snprintf(draft.text + KEY_DIGITS, sizeof draft.text - KEY_DIGITS, ".%d.%u", getpid(), thread_number());
    int file = openat(folder, draft.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    uint64_t checksum = hash_bytes(contents->bytes, contents->length, key.halves[0]);
    bool is_whole = write_at(file, 0, contents->bytes, contents->length) &&
                    write_at(file, contents->length, &checksum, sizeof checksum);
    if (close(file) != 0 || !is_whole || renameat(folder, draft.text, folder, name.text) != 0)
        unlinkat(folder, draft.text, 0);
}

void cache_write(struct cache_key key, const struct text *contents)
{
    size_t size = contents->length + sizeof(uint64_t);
    int descriptor = contents->truncated || size > LARGEST_ENTRY ? -1 : open_folder(true);
    if (descriptor < 0)
        return;
    DIR *folder = fdopendir(descriptor);
    if (!folder) {
        close(descriptor);
        return;
    }
    make_room(folder, size);
    write_entry(descriptor, key, contents);
    closedir(folder);
}
