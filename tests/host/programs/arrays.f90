! Fortran's kinds of storage. Lines that end in a word have a fault.
module storage
  use, intrinsic :: iso_c_binding
  implicit none
  real(c_float), target :: grid(4, 0:3)
  real(c_float), allocatable, target :: field(:)
  integer(c_intptr_t) :: context

  interface
    integer(c_intptr_t) function clCreateContextFromType(properties, kind, notify, user, status) &
        bind(c, name="clCreateContextFromType")
      import
      type(c_ptr), value :: properties, notify, user, status
      integer(c_int64_t), value :: kind
    end function
    integer(c_intptr_t) function clCreateBuffer(context, flags, size, host, status) bind(c, name="clCreateBuffer")
      import
      integer(c_intptr_t), value :: context
      integer(c_int64_t), value :: flags
      integer(c_size_t), value :: size
      type(c_ptr), value :: host, status
    end function
    integer(c_int) function clReleaseMemObject(buffer) bind(c, name="clReleaseMemObject")
      import
      integer(c_intptr_t), value :: buffer
    end function
  end interface
contains
  subroutine wrap(host, bytes)
    type(c_ptr), value :: host
    integer, value :: bytes
    integer(c_int64_t), parameter :: use_host_ptr = 8
    if (clReleaseMemObject(clCreateBuffer(context, use_host_ptr, int(bytes, c_size_t), host, c_null_ptr)) /= 0) stop 1
  end subroutine

  subroutine wrap_dummy(first)
    real(c_float), target :: first(1)
    call wrap(c_loc(first), 64)
  end subroutine
end module

program arrays
  use storage
  implicit none
  real(c_float), target :: head(4), tail(12)
  common /together/ head, tail

  context = clCreateContextFromType(c_null_ptr, 1_c_int64_t, c_null_ptr, c_null_ptr, c_null_ptr)
  allocate(field(10))
  call wrap(c_loc(grid), 64)
  call wrap(c_loc(field), 40)
  call wrap(c_loc(head), 64)
  call wrap_dummy(grid)
  call wrap(c_loc(grid(1, 1)), 64) ! module
  call wrap(c_loc(field), 80) ! allocatable
  call contained
contains
  subroutine contained
    integer(c_int), target :: counts(3)
    counts = 0
    call wrap(c_loc(counts), 12)
    call wrap(c_loc(COUNTS), & ! local
              16) ! local
  end subroutine
end program
