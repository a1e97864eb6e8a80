"""A fault behind ctypes, which needs nothing but the interpreter."""

import ctypes


def ask():
    opencl = ctypes.CDLL("libOpenCL.so.1")
    opencl.clCreateContextFromType.restype = ctypes.c_void_p
    context = ctypes.c_void_p(opencl.clCreateContextFromType(None, ctypes.c_uint64(0xFFFFFFFF), None, None, None))
    opencl.clCreateBuffer(context, ctypes.c_uint64(0), ctypes.c_size_t(0), None, None)  # fault
    opencl.clReleaseContext(context)


ask()  # caller
