// A correct program whose two instances of `clear` get the same code.
use std::ffi::c_void;
use std::ptr::{null, null_mut};

type Handle = *mut c_void;

#[link(name = "OpenCL")]
extern "C" {
    fn clCreateContextFromType(a: Handle, kind: u64, b: Handle, c: Handle, status: *mut i32) -> Handle;
    fn clCreateProgramWithSource(context: Handle, n: u32, text: *const *const u8, a: *const usize, b: Handle) -> Handle;
    fn clBuildProgram(program: Handle, n: u32, a: Handle, b: Handle, c: Handle, d: Handle) -> i32;
    fn clCreateKernel(program: Handle, name: *const u8, status: *mut i32) -> Handle;
    fn clSetKernelArg(kernel: Handle, index: u32, size: usize, value: *const c_void) -> i32;
}

#[inline(never)]
unsafe fn clear<T: Default>(kernel: Handle, index: u32) -> i32 {
    let value = T::default();
    clSetKernelArg(kernel, index, std::mem::size_of::<T>(), &value as *const T as *const c_void)
}

fn main() {
    let source = b"kernel void take(float real, int whole) {}\0".as_ptr();
    let index = std::env::args().count() as u32;
    unsafe {
        let context = clCreateContextFromType(null_mut(), 0xffffffff, null_mut(), null_mut(), null_mut());
        let program = clCreateProgramWithSource(context, 1, &source, null(), null_mut());
        clBuildProgram(program, 0, null_mut(), null_mut(), null_mut(), null_mut());
        let kernel = clCreateKernel(program, b"take\0".as_ptr(), null_mut());
        assert_eq!(clear::<f32>(kernel, index - 1) | clear::<i32>(kernel, index), 0);
    }
}
