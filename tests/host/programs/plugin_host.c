/* Opens each library in turn, runs it and closes it. Each takes the addresses of the one before. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    cl_uint platforms;
    clGetPlatformIDs(0, NULL, &platforms);
    for (int i = 1; i < argc; i++) {
        void *plugin = dlopen(argv[i], RTLD_NOW);
        int (*run)(void) = plugin ? (int (*)(void))dlsym(plugin, "run") : NULL;
        if (!run || run() != 0)
            return 1;
        printf("%p\n", (void *)run);
        dlclose(plugin);
    }
    return 0;
}
