/* Finds the loader that a program would get, and whether that supports layers. */
#include "system/loader.h"

#include "message.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

char *loader_by_default(const char *name)
{
    void *library = dlopen(name, RTLD_LAZY);
    if (!library)
        return NULL;
    struct link_map *map;
    char *path = dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0 ? format_string("%s", map->l_name) : NULL;
    dlclose(library);
    return path;
}

static int match_dynamic_linker(struct dl_phdr_info *module, size_t size, void *path)
{
    (void)size;
    *(const char **)path = module->dlpi_name;
    return module->dlpi_addr == getauxval(AT_BASE);
}

/* What ldd would print. Only the dynamic linker knows all the rules of its search. */
static FILE *list_libraries(const char *program, pid_t *child)
{
    char *linker = NULL;
    int ends[2];
    if (!dl_iterate_phdr(match_dynamic_linker, (void *)&linker) || pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int error =
        posix_spawn(child, linker, &actions, NULL, (char *[]){linker, "--list", (char *)program, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (!error)
        return fdopen(ends[0], "r");
    close(ends[0]);
    return NULL;
}

/* From a line such as "libOpenCL.so.1 => /usr/lib/libOpenCL.so.1 (0x7f00)". */
static char *loader_in_line(const char *line)
{
    static const char arrow[] = " => ";
    line += strspn(line, " \t");
    const char *start = strstr(line, arrow), *end = strrchr(line, '(');
    if (strncmp(line, LOADER_LINK_NAME, strlen(LOADER_LINK_NAME)) != 0 || !start || !end)
        return NULL;
    start += strlen(arrow);
    return end > start ? format_string("%.*s", (int)(end - start - 1), start) : NULL;
}

char *loader_of_program(const char *path)
{
    pid_t child;
    FILE *listing = list_libraries(path, &child);
    if (!listing)
        return NULL;
    char *line = NULL, *loader = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, listing) > 0;)
        loader = loader ? loader : loader_in_line(line);
    free(line);
    fclose(listing);
    waitpid(child, NULL, 0);
    return loader;
}

char *loader_of_system(void)
{
    static const char *const folders[] = {
        ("/usr/lib/" LIBRARY_ARCHITECTURE), ("/lib/" LIBRARY_ARCHITECTURE), "/usr/lib64", "/usr/lib", "/usr/local/lib",
    };
    for (size_t i = 0; i < LENGTH(folders); i++) {
        char *path = format_string("%s/" LOADER_SONAME, folders[i]);
        if (loader_supports_layers(path))
            return path;
        free(path);
    }
    return NULL;
}

/* No query tells, but a loader that reads the variable must spell its name. */
bool loader_supports_layers(const char *path)
{
    static const char variable[] = "OPENCL_LAYERS";
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    struct stat status;
    size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        return false;
    bool supports = memmem(bytes, size, variable, strlen(variable)) != NULL;
    munmap(bytes, size);
    return supports;
}
