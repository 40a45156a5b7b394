//! SPIRV-Tools' optimizer and validator, in process.

use std::ffi::c_void;

type Take = extern "C" fn(*mut c_void, *const u32, usize);

unsafe extern "C" {
    fn spirv_opt(words: *const u32, count: usize, take: Take, context: *mut c_void) -> bool;
    fn spirv_val(words: *const u32, count: usize) -> bool;
}

/// What `spirv-opt -O` makes of a module, unless it refuses.
pub fn optimize(module: &[u32]) -> Option<Vec<u32>> {
    extern "C" fn take(context: *mut c_void, words: *const u32, count: usize) {
        // SAFETY: the context is the vector below, and the shim gives an array with its length.
        unsafe { (*context.cast::<Vec<u32>>()).extend(std::slice::from_raw_parts(words, count)) }
    }
    let mut optimized = Vec::new();
    // SAFETY: the pointer comes with its array's length, and the vector outlives the call.
    let is_done =
        unsafe { spirv_opt(module.as_ptr(), module.len(), take, (&raw mut optimized).cast()) };
    is_done.then_some(optimized)
}

/// Whether `spirv-val` takes a module as one for OpenGL.
pub fn is_valid(module: &[u32]) -> bool {
    // SAFETY: the pointer comes with its array's length.
    unsafe { spirv_val(module.as_ptr(), module.len()) }
}
