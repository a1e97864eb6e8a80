/* Demangles names with the program's own C++ runtime. */
#include "host/dwarf/demangle.h"

#include "base/intern.h"
#include "base/macros.h"
#include "base/own_stack.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef char *demangler(const char *symbol, char *buffer, size_t *size, int *status);

/* A program with C++ names has a C++ runtime, and lends it. Only one that linked it statically gets another loaded. */
static demangler *find_demangler(void)
{
    static const struct {
        const char *name;
        int flags;
    } runtimes[] = {{"libstdc++.so.6", RTLD_NOLOAD}, {"libc++abi.so.1", RTLD_NOLOAD}, {"libstdc++.so.6", 0}};
    static _Atomic(demangler *) found;

    for (size_t i = 0; !found && i < LENGTH(runtimes); i++) {
        void *runtime = dlopen(runtimes[i].name, RTLD_LAZY | RTLD_LOCAL | runtimes[i].flags);
        if (runtime)
            found = (demangler *)dlsym(runtime, "__cxa_demangle");
    }
    return found;
}

/* The demangler is recursive, and keeps its tables on the stack. */
static void demangle_in_place(void *argument)
{
    const char **name = argument;
    demangler *function = find_demangler();
    char *plain = function ? function(*name, NULL, NULL, &(int){0}) : NULL;
    if (plain)
        *name = intern(plain);
    free(plain);
}

const char *demangle(const char *symbol)
{
    const char *in_module = strncmp(symbol, "__", 2) == 0 ? strstr(symbol, "_MOD_") : NULL;
    if (in_module)
        return intern(in_module + strlen("_MOD_"));
    if (strncmp(symbol, "_Z", 2) == 0)
        run_on_own_stack(demangle_in_place, (void *)&symbol);
    return symbol;
}
