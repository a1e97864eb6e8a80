/* A correct program, and with -DLIBRARY a library that it loads with RTLD_DEEPBIND from its run path. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#ifdef LIBRARY
/* The C library's own free() and malloc() give the same address again, and the tracker sees neither call. */
void *exchange(void *block, size_t size)
{
    free(block);
    return memset(malloc(size), 'x', size);
}
#else
int main(void)
{
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    void *library = dlopen("library.so", RTLD_NOW | RTLD_DEEPBIND);
    void *(*exchange)(void *, size_t) = library ? (void *(*)(void *, size_t))dlsym(library, "exchange") : NULL;
    if (!exchange)
        return 2;
    char *block = exchange(malloc(2), 24);
    clReleaseMemObject(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 24, block, NULL));
    block = realloc(block, 100);
    int status = block[23] == 'x' ? 0 : 3;
    free(block);
    clReleaseContext(context);
    return status;
}
#endif
