/* Sharing with OpenGL, EGL and others. No such library is needed: every name stands for a buffer of 4,096 bytes or an
 * image of 16 by 16 RGBA bytes. */
#include "driver.h"

enum { BUFFER_SIZE = 4096, IMAGE_SIDE = 16, TEXTURE_2D = 0x0DE1 };
enum { ACQUIRE_EXTERNAL = 0x2047, RELEASE_EXTERNAL = 0x2048 };

static cl_mem named(cl_mem memory, cl_GLuint name)
{
    if (memory)
        memory->gl_name = name;
    return memory;
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *status)
{
    return named(clCreateBuffer(context, flags, BUFFER_SIZE, NULL, status), name);
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *status)
{
    cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    return named(clCreateImage2D(context, flags, &format, IMAGE_SIDE, IMAGE_SIDE, 0, NULL, status), name);
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint name,
                             cl_int *status)
{
    return clCreateFromGLRenderbuffer(context, flags, name, status);
}

cl_mem clCreateFromEGLImageKHR(cl_context context, CLeglDisplayKHR display, CLeglImageKHR image, cl_mem_flags flags,
                               const cl_egl_image_properties_khr *properties, cl_int *status)
{
    return clCreateFromGLRenderbuffer(context, flags, 0, status);
}

cl_int clGetGLObjectInfo(cl_mem memory, cl_gl_object_type *type, cl_GLuint *name)
{
    if (!is(memory, MEMORY))
        return MEMORY;
    if (type)
        *type = is_buffer(memory) ? CL_GL_OBJECT_BUFFER : CL_GL_OBJECT_TEXTURE2D;
    if (name)
        *name = memory->gl_name;
    return memory->gl_name ? CL_SUCCESS : CL_INVALID_GL_OBJECT;
}

cl_int clGetGLTextureInfo(cl_mem memory, QUERY)
{
    const struct answer answers[] = {VALUE(CL_GL_TEXTURE_TARGET, cl_GLenum, TEXTURE_2D),
                                     VALUE(CL_GL_MIPMAP_LEVEL, cl_GLint, 0)};
    return is_image(memory) ? REPLY(answers) : MEMORY;
}

cl_int clGetGLContextInfoKHR(const cl_context_properties *properties, QUERY)
{
    cl_device_id device = NULL;
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL);
    const struct answer answers[] = {VALUE(CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, cl_device_id, device),
                                     VALUE(CL_DEVICES_FOR_GL_CONTEXT_KHR, cl_device_id, device)};
    return REPLY(answers);
}

static cl_event passed_fence(cl_context context, cl_command_type type, cl_int *status)
{
    cl_event event = clCreateUserEvent(context, status);
    if (event) {
        event->command.type = type;
        event->status = CL_COMPLETE;
    }
    return event;
}

cl_event clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync sync, cl_int *status)
{
    return passed_fence(context, CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR, status);
}

cl_event clCreateEventFromEGLSyncKHR(cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display, cl_int *status)
{
    return passed_fence(context, CL_COMMAND_EGL_FENCE_SYNC_OBJECT_KHR, status);
}

static cl_int hand_over(cl_command_queue queue, cl_command_type type, cl_uint count, const cl_mem *objects, WAITS)
{
    if (!objects != !count)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!is(objects[i], MEMORY))
            return MEMORY;
    }
    return ENQUEUE(.type = type);
}

#define HAND_OVER(name, type)                                                        \
    cl_int name(cl_command_queue queue, cl_uint count, const cl_mem *objects, WAITS) \
    {                                                                                \
        return hand_over(queue, type, count, objects, wait_count, waits, event);     \
    }
HAND_OVER(clEnqueueAcquireGLObjects, CL_COMMAND_ACQUIRE_GL_OBJECTS)
HAND_OVER(clEnqueueReleaseGLObjects, CL_COMMAND_RELEASE_GL_OBJECTS)
HAND_OVER(clEnqueueAcquireEGLObjectsKHR, CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR)
HAND_OVER(clEnqueueReleaseEGLObjectsKHR, CL_COMMAND_RELEASE_EGL_OBJECTS_KHR)
HAND_OVER(clEnqueueAcquireExternalMemObjectsKHR, ACQUIRE_EXTERNAL)
HAND_OVER(clEnqueueReleaseExternalMemObjectsKHR, RELEASE_EXTERNAL)

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                  cl_mem_migration_flags flags, WAITS)
{
    return hand_over(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, count, objects, wait_count, waits, event);
}
