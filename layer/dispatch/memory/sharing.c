/* Memory and events that are shared with OpenGL, EGL, VA-API and whatever else can export them. */
#include "call/finding.h"
#include "dispatch/areas.h"
#include "dispatch/command.h"
#include "dispatch/extensions.h"
#include "dispatch/memory/buffers.h"
#include "dispatch/query.h"
#include "validate/api/memory_flags.h"
#include "validate/api/setup.h"

static void explain_sharing(struct call *call)
{
    if (call->context && call_failed_with(call, CL_INVALID_CONTEXT))
        REPORT(call, RULE_PARAM_SHARING, "%s needs a context that was created for sharing with that API", call->api);
    else if (call_failed_with(call, CL_INVALID_GL_OBJECT) || call_failed_with(call, CL_INVALID_EGL_OBJECT_KHR))
        REPORT(call, RULE_PARAM_SHARING,
               "%s is given an object that is not the other API's, or is not of the right kind", call->api);
    else if (call_failed_with(call, CL_INVALID_MIP_LEVEL))
        REPORT(call, RULE_PARAM_SHARING, "the texture does not have that mipmap level, or the driver cannot share it");
    else if (call_failed_with(call, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR))
        REPORT(call, RULE_PARAM_IMAGE_FORMAT, "the format of the object given to %s has no match in OpenCL", call->api);
    else if (call_failed_with(call, CL_EGL_RESOURCE_NOT_ACQUIRED_KHR))
        REPORT(call, RULE_PARAM_SHARING, "%s is given an object that has not been acquired", call->api);
    explain_unsupported(call, "sharing with that API");
}

/* `parameters` come after the context, and have the flags among them. */
#define IMPORT(function, forward, parameters, ...)                                                        \
    static cl_mem CL_API_CALL wrap_##function(cl_context context, EXPAND parameters, cl_int *errcode_ret) \
    {                                                                                                     \
        struct call call = CALL(function);                                                                \
        CHECK(&call, context);                                                                            \
        check_memory_flags(&call, flags);                                                                 \
        forward(&call, function, context, __VA_ARGS__);                                                   \
        explain_sharing(&call);                                                                           \
        return end_import(&call, errcode_ret);                                                            \
    }

#define IMPORT_TEXTURE(function)                                                                                       \
    IMPORT(function, FORWARD_CREATE, (cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint texture), flags, \
           target, level, texture)

IMPORT(clCreateFromGLBuffer, FORWARD_CREATE, (cl_mem_flags flags, cl_GLuint buffer), flags, buffer)
IMPORT(clCreateFromGLRenderbuffer, FORWARD_CREATE, (cl_mem_flags flags, cl_GLuint buffer), flags, buffer)
IMPORT_TEXTURE(clCreateFromGLTexture)
IMPORT_TEXTURE(clCreateFromGLTexture2D)
IMPORT_TEXTURE(clCreateFromGLTexture3D)
IMPORT(clCreateFromEGLImageKHR, FORWARD_CREATE,
       (CLeglDisplayKHR display, CLeglImageKHR image, cl_mem_flags flags,
        const cl_egl_image_properties_khr *properties),
       display, image, flags, properties)
IMPORT(clImportMemoryARM, FORWARD_CREATE_EXTENSION,
       (cl_mem_flags flags, const intptr_t *properties, void *memory, size_t size), flags, properties, memory, size)
IMPORT(clCreateFromVA_APIMediaSurfaceINTEL, FORWARD_CREATE_EXTENSION,
       (cl_mem_flags flags, unsigned *surface, cl_uint plane), flags, surface, plane)

#define IMPORT_EVENT(function, parameters, ...)                                                             \
    static cl_event CL_API_CALL wrap_##function(cl_context context, EXPAND parameters, cl_int *errcode_ret) \
    {                                                                                                       \
        struct call call = CALL(function);                                                                  \
        CHECK(&call, context);                                                                              \
        FORWARD_CREATE(&call, function, context, __VA_ARGS__);                                              \
        call_add_object(&call, OBJECT_EVENT, NULL);                                                         \
        explain_sharing(&call);                                                                             \
        return call_end_create(&call, OBJECT_EVENT, errcode_ret);                                           \
    }

IMPORT_EVENT(clCreateEventFromGLsyncKHR, (cl_GLsync sync), sync)
IMPORT_EVENT(clCreateEventFromEGLSyncKHR, (CLeglSyncKHR sync, CLeglDisplayKHR display), sync, display)

/* What is released to the other API may be waited for there, where the layer cannot see it. */
#define HAND_OVER(function, forward, is_release)                                                                      \
    static cl_int CL_API_CALL wrap_##function(cl_command_queue queue, cl_uint num_objects, const cl_mem *mem_objects, \
                                              WAIT_PARAMETERS)                                                        \
    {                                                                                                                 \
        struct command command;                                                                                       \
        command_begin(&command, CALL(function), queue, CL_FALSE, WAIT_ARGUMENTS);                                     \
        command.hands_over = is_release;                                                                              \
        check_memory_list(&command.call, num_objects, mem_objects, false);                                            \
        command.has_no_event = !num_objects;                                                                          \
        command_validate(&command);                                                                                   \
        forward(&command.call, function, queue, num_objects, mem_objects, num_waits, waits, command.event);           \
        explain_sharing(&command.call);                                                                               \
        return command_record(&command);                                                                              \
    }

#define ACQUIRE_AND_RELEASE(objects, forward)            \
    HAND_OVER(clEnqueueAcquire##objects, forward, false) \
    HAND_OVER(clEnqueueRelease##objects, forward, true)

ACQUIRE_AND_RELEASE(GLObjects, FORWARD)
ACQUIRE_AND_RELEASE(EGLObjectsKHR, FORWARD)
ACQUIRE_AND_RELEASE(ExternalMemObjectsKHR, FORWARD_EXTENSION)
ACQUIRE_AND_RELEASE(VA_APIMediaSurfacesINTEL, FORWARD_EXTENSION)

static cl_int CL_API_CALL wrap_clGetGLObjectInfo(cl_mem memobj, cl_gl_object_type *gl_object_type,
                                                 cl_GLuint *gl_object_name)
{
    struct call call = CALL(clGetGLObjectInfo);
    CHECK(&call, memobj);
    FORWARD(&call, clGetGLObjectInfo, memobj, gl_object_type, gl_object_name);
    explain_sharing(&call);
    return call_end(&call);
}

static cl_int CL_API_CALL wrap_clGetGLTextureInfo(cl_mem memobj, QUERY_PARAMETERS)
{
    struct call call = CALL(clGetGLTextureInfo);
    CHECK(&call, memobj);
    FORWARD_QUERY(&call, clGetGLTextureInfo, 0, 0, memobj);
    explain_sharing(&call);
    return call_end(&call);
}

/* An error is the answer that the OpenGL context has no device on that platform. */
static cl_int CL_API_CALL get_gl_context_info(const cl_context_properties *properties, cl_gl_context_info param_name,
                                              size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    struct call call = CALL(clGetGLContextInfoKHR);
    struct property_list list = PROPERTY_LIST(properties);
    check_context_properties(&call, &list);
    FORWARD(&call, clGetGLContextInfoKHR, properties, param_name, param_value_size, param_value, param_value_size_ret);
    call.explained |= call.status == CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR || call.status == CL_INVALID_OPERATION;
    return call_end(&call);
}

void install_sharing(cl_icd_dispatch *table)
{
#define INSTALL(function) table->function = wrap_##function
    INSTALL(clCreateFromGLBuffer);
    INSTALL(clCreateFromGLRenderbuffer);
    INSTALL(clCreateFromGLTexture);
    INSTALL(clCreateFromGLTexture2D);
    INSTALL(clCreateFromGLTexture3D);
    INSTALL(clCreateFromEGLImageKHR);
    INSTALL(clCreateEventFromGLsyncKHR);
    INSTALL(clCreateEventFromEGLSyncKHR);
    INSTALL(clEnqueueAcquireGLObjects);
    INSTALL(clEnqueueReleaseGLObjects);
    INSTALL(clEnqueueAcquireEGLObjectsKHR);
    INSTALL(clEnqueueReleaseEGLObjectsKHR);
    INSTALL(clGetGLObjectInfo);
    INSTALL(clGetGLTextureInfo);
    table->clGetGLContextInfoKHR = get_gl_context_info;
    WRAP(clImportMemoryARM);
    WRAP(clCreateFromVA_APIMediaSurfaceINTEL);
    WRAP(clEnqueueAcquireExternalMemObjectsKHR);
    WRAP(clEnqueueReleaseExternalMemObjectsKHR);
    WRAP(clEnqueueAcquireVA_APIMediaSurfacesINTEL);
    WRAP(clEnqueueReleaseVA_APIMediaSurfacesINTEL);
}
