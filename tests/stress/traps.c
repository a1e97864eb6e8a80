/* Input that looks usable and is not, which random calls take long to find. */
#include "harness/fixture.h"
#include "valid.h"

#include <sys/mman.h>

enum { PAGE = 1 << 16, SIZE = 3 * PAGE };

/* The first and the last bytes can be read in either case. */
static char *map_pages(bool has_hole)
{
    char *pages = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(pages != MAP_FAILED && (!has_hole || mprotect(pages + PAGE, PAGE, PROT_NONE) == 0));
    return pages;
}

SCENARIO(hole_in_wait_list, .rule = "param/wild-pointer", .driver = "plain")
{
    cl_event marker = NULL, *list = (cl_event *)map_pages(faulty);
    OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker));
    for (size_t i = 0; i < (faulty ? PAGE : SIZE) / sizeof(cl_event); i++)
        list[i] = marker;
    cl_int status = BLAME(clWaitForEvents(SIZE / sizeof(cl_event), list));
    EXPECT(status == (faulty ? CL_INVALID_VALUE : CL_SUCCESS));
    OK(clReleaseEvent(marker));
}

SCENARIO(hole_between_rows, .driver = "plain")
{
    static const size_t corner[3] = {0}, region[3] = {16, 2, 1};
    OK(clEnqueueWriteBufferRect(queue, make_buffer(0, BYTES), CL_FALSE, corner, corner, region, 0, 0, (size_t)2 * PAGE,
                                0, map_pages(true), 0, NULL, NULL));
    OK(clFinish(queue));
}

static void CL_CALLBACK ignore(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
}

SCENARIO(callback_that_never_comes, .rule = "handle/released", .driver = "plain", .leaks = true)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    OK(clSetEventCallback(gate, CL_COMPLETE, ignore, NULL));
    if (faulty)
        OK(clReleaseEvent(gate));
    EXPECT(BLAME(clRetainEvent(gate)) == (faulty ? CL_INVALID_EVENT : CL_SUCCESS));
}
