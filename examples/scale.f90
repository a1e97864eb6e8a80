! Faulty on purpose. Build it with `gfortran -g scale.f90 -o scale -lOpenCL`, and run it as `focal run -- ./scale`.
module opencl
  use, intrinsic :: iso_c_binding
  implicit none
  integer(c_int64_t), parameter :: CL_DEVICE_TYPE_DEFAULT = 1

  interface
    type(c_ptr) function clCreateContextFromType(properties, device_type, notify, user_data, status) &
        bind(c, name="clCreateContextFromType")
      import
      type(c_ptr), value :: properties, notify, user_data
      integer(c_int64_t), value :: device_type
      integer(c_int) :: status
    end function

    type(c_ptr) function clCreateProgramWithSource(context, count, strings, lengths, status) &
        bind(c, name="clCreateProgramWithSource")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: count
      type(c_ptr) :: strings(*)
      integer(c_size_t) :: lengths(*)
      integer(c_int) :: status
    end function

    integer(c_int) function clBuildProgram(program, count, devices, options, notify, user_data) &
        bind(c, name="clBuildProgram")
      import
      type(c_ptr), value :: program, devices, options, notify, user_data
      integer(c_int), value :: count
    end function

    type(c_ptr) function clCreateKernel(program, name, status) bind(c, name="clCreateKernel")
      import
      type(c_ptr), value :: program
      character(kind=c_char) :: name(*)
      integer(c_int) :: status
    end function

    integer(c_int) function clSetKernelArg(kernel, index, size, value) bind(c, name="clSetKernelArg")
      import
      type(c_ptr), value :: kernel, value
      integer(c_int), value :: index
      integer(c_size_t), value :: size
    end function

    integer(c_int) function clReleaseKernel(kernel) bind(c, name="clReleaseKernel")
      import
      type(c_ptr), value :: kernel
    end function

    integer(c_int) function clReleaseProgram(program) bind(c, name="clReleaseProgram")
      import
      type(c_ptr), value :: program
    end function

    integer(c_int) function clReleaseContext(context) bind(c, name="clReleaseContext")
      import
      type(c_ptr), value :: context
    end function
  end interface
end module

program scale
  use opencl
  implicit none
  character(len=100), target :: source = "kernel void scale(global float *data, float factor) { *data *= factor; }"
  double precision, target :: factor
  type(c_ptr) :: context, program, kernel
  integer(c_int) :: status

  context = clCreateContextFromType(c_null_ptr, CL_DEVICE_TYPE_DEFAULT, c_null_ptr, c_null_ptr, status)
  if (status /= 0) error stop "no OpenCL device"
  program = clCreateProgramWithSource(context, 1, [c_loc(source)], [len_trim(source, c_size_t)], status)
  status = clBuildProgram(program, 0, c_null_ptr, c_null_ptr, c_null_ptr, c_null_ptr)
  kernel = clCreateKernel(program, "scale" // c_null_char, status)

  factor = 0.1d0
  status = clSetKernelArg(kernel, 1, 4_c_size_t, c_loc(factor)) ! The fault: the kernel gets half of a double.
  print "(a, i0)", "clSetKernelArg returned ", status

  status = clReleaseKernel(kernel)
  status = clReleaseProgram(program)
  status = clReleaseContext(context)
end program
