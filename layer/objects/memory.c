/* Records of buffers, images, pipes and shared allocations. */
#include "objects/memory.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "driver/driver.h"
#include "objects/context.h"

static const cl_mem_flags device_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
static const cl_mem_flags host_access = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
static const cl_mem_flags host_pointer = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

static cl_mem_flags inherit(cl_mem_flags own, cl_mem_flags whole)
{
    own |= whole & (host_pointer | MEMORY_IMMUTABLE);
    if ((own | whole) & MEMORY_UNRESTRICTED_INTEL)
        return own;
    return own | (own & device_access ? 0 : whole & device_access) | (own & host_access ? 0 : whole & host_access);
}

struct memory *memory_add(cl_mem handle, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                          struct context *context, struct memory *whole, size_t offset, const char *api,
                          const struct site *site)
{
    enum object_kind kind = type == MEMORY_SVM || type == MEMORY_USM ? OBJECT_SVM : OBJECT_MEMORY;
    struct object *parent = whole ? &whole->object : context ? &context->object : NULL;
    struct memory *memory = object_add(kind, handle, parent, api, site);
    if (!memory)
        return NULL;
    memory->type = type;
    memory->flags = whole && whole->object.kind == OBJECT_MEMORY ? inherit(flags, whole->flags) : flags;
    /* To kernels, immutable memory is read-only. Without its extension, the bit means something else. */
    if (UNLIKELY(memory->flags & MEMORY_IMMUTABLE) && context && context->loosest.immutable_memory)
        memory->flags |= CL_MEM_READ_ONLY;
    else
        memory->flags &= ~(cl_mem_flags)MEMORY_IMMUTABLE;
    memory->size = size;
    memory->root = whole ? whole->root : memory;
    memory->offset = whole ? whole->offset + offset : 0;
    STORE(memory->is_written, kind == OBJECT_SVM || (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)));
    return memory;
}

void memory_dispose(struct object *object)
{
    struct memory *memory = (struct memory *)object;
    if (memory->image) {
        free(memory->image);
        memory->image = NULL;
    }
}

void memory_learn_image_shape(struct memory *memory)
{
    cl_mem handle = LOAD(memory->object.handle);
    struct image_shape shape = {0};
    size_t layers = 0;
    bool is_array = memory->type == CL_MEM_OBJECT_IMAGE1D_ARRAY || memory->type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    if (!QUERY(shape.format, driver.clGetImageInfo, handle, CL_IMAGE_FORMAT) ||
        !QUERY(shape.pixel_size, driver.clGetImageInfo, handle, CL_IMAGE_ELEMENT_SIZE) ||
        !QUERY(shape.extent[0], driver.clGetImageInfo, handle, CL_IMAGE_WIDTH) ||
        !QUERY(shape.extent[1], driver.clGetImageInfo, handle, CL_IMAGE_HEIGHT) ||
        !QUERY(shape.extent[2], driver.clGetImageInfo, handle, CL_IMAGE_DEPTH) ||
        (is_array && !QUERY(layers, driver.clGetImageInfo, handle, CL_IMAGE_ARRAY_SIZE)))
        return;

    /* Some drivers hand back whatever the application left in the members that its kind of image does not use. */
    bool has_rows = memory->type == CL_MEM_OBJECT_IMAGE2D || memory->type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
                    memory->type == CL_MEM_OBJECT_IMAGE3D;
    shape.extent[1] = has_rows ? shape.extent[1] : 1;
    shape.extent[2] = memory->type == CL_MEM_OBJECT_IMAGE3D ? shape.extent[2] : 1;
    if (is_array)
        shape.extent[has_rows ? 2 : 1] = layers;

    size_t pitch = 0;
    bool is_laid_out = memory->root != memory || (memory->flags & CL_MEM_USE_HOST_PTR);
    if (is_laid_out)
        (void)QUERY(pitch, driver.clGetImageInfo, handle, CL_IMAGE_ROW_PITCH);
    shape.row_pitch = size_max(pitch, size_multiply(shape.extent[0], shape.pixel_size));
    shape.slice_pitch = size_multiply(shape.row_pitch, shape.extent[1]);
    memory->size = size_multiply(shape.slice_pitch, shape.extent[2]);
    memory->image = duplicate(&shape, sizeof shape);
}

const char *memory_name(const struct memory *memory)
{
    switch (memory->type) {
    case CL_MEM_OBJECT_BUFFER:
        return memory_is_sub_buffer(memory) ? "sub-buffer" : "buffer";
    case CL_MEM_OBJECT_PIPE:
        return "pipe";
    case MEMORY_SVM:
        return "SVM allocation";
    case MEMORY_USM:
        return "USM allocation";
    default:
        return memory_is_image(memory) ? "image" : "memory object";
    }
}

struct box image_box(const struct image_shape *shape, const size_t origin[3], const size_t region[3])
{
    size_t first[3] = {size_multiply(origin[0], shape->pixel_size), origin[1], origin[2]};
    size_t extent[3] = {size_multiply(region[0], shape->pixel_size), region[1], region[2]};
    return box_of_rectangle(first, extent, shape->row_pitch, shape->slice_pitch);
}

struct box memory_box(const struct memory *memory)
{
    static const size_t corner[3] = {0};
    return memory->image ? image_box(memory->image, corner, memory->image->extent) : box_of_range(0, memory->size);
}

void memory_set_content(struct memory *memory, struct content content, const struct site *site)
{
    STORE(memory->root->content_class, content.number.class);
    STORE(memory->root->content_size, content.number.size);
    STORE(memory->root->content_is_repeated, content.is_repeated);
    STORE(memory->root->content_is_pattern, content.is_pattern);
    STORE(memory->root->content_record, content.record);
    STORE(memory->root->content_was_used, false);
    STORE(memory->root->filled_at, site);
}
