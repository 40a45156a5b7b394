//! Which glspv this is.

use std::ffi::c_char;

/// The library's version as "MAJOR.MINOR.PATCH", the same that pkg-config gives. It is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetVersion() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
