/* Finds the command's own files, from where its executable is. */
#include "system/installation.h"

#include "message.h"
#include "report/config/options.h"
#include "source/helper.h"
#include "source/protocol.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

char *own_executable(void)
{
    char *path = realpath("/proc/self/exe", NULL);
    if (!path)
        fail(EXIT_FAILURE, "cannot tell where the command is installed: /proc/self/exe: %s", strerror(errno));
    return path;
}

char *find_own_library(const char *name)
{
    static const char *const folders[] = {".", LIBRARY_FOLDER_FROM_COMMAND};
    char *home = own_executable(), *found = NULL;
    *strrchr(home, '/') = '\0';
    for (size_t i = 0; !found && i < LENGTH(folders); i++) {
        char *candidate = format_string("%s/%s/%s", home, folders[i], name);
        found = realpath(candidate, NULL);
        free(candidate);
    }
    free(home);
    return found;
}

void use_own_frontend(void)
{
    char *path = find_own_library(FRONTEND_NAME);
    helper_set_path(path ? path : "");
    options_init(&options);
    options.cache = false;
}
