/* Creates and removes the command's temporary folder. */
#include "system/scratch.h"

#include "message.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *scratch_create(void)
{
    const char *parents[] = {getenv("TMPDIR"), "/tmp", "/dev/shm"};
    for (size_t i = 0; i < LENGTH(parents); i++) {
        if (!parents[i] || *parents[i] != '/' || strpbrk(parents[i], ":; $*?[\\"))
            continue;
        char *folder = format_string("%s/focal-XXXXXX", parents[i]);
        if (mkdtemp(folder))
            return folder;
        free(folder);
    }
    fail(EXIT_FAILURE, "cannot make a temporary folder: %s; set TMPDIR to a writable one", strerror(errno));
}

char *scratch_link(const char *folder, const char *name, const char *target)
{
    char *path = format_string("%s/%s", folder, name);
    if (symlink(target, path) != 0)
        fail(EXIT_FAILURE, "cannot create '%s': %s", path, strerror(errno));
    return path;
}

void scratch_remove(char *folder)
{
    DIR *listing = opendir(folder);
    if (listing) {
        for (const struct dirent *entry; (entry = readdir(listing));)
            unlinkat(dirfd(listing), entry->d_name, 0);
        closedir(listing);
    }
    rmdir(folder);
    free(folder);
}
