//! The structs of Arrow's C data interface, as a producer would have them.

use std::ffi::{c_char, c_void, CStr};
use std::ptr::null;

extern "C" fn release(_: *mut c_void) {
    panic!("a borrowed struct was released");
}

#[repr(C)]
pub struct Schema {
    format: *const c_char,
    name: *const c_char,
    metadata: *const c_char,
    flags: i64,
    n_children: i64,
    children: *const *const Schema,
    dictionary: *const Schema,
    release: extern "C" fn(*mut c_void),
    private_data: *const c_void,
}

#[repr(C)]
pub struct Array {
    length: i64,
    null_count: i64,
    offset: i64,
    n_buffers: i64,
    n_children: i64,
    buffers: *const *const c_void,
    children: *const *const Array,
    dictionary: *const Array,
    release: extern "C" fn(*mut c_void),
    private_data: *const c_void,
}

pub fn schema(format: &CStr, name: &CStr, children: &[*const Schema]) -> Schema {
    Schema {
        format: format.as_ptr(),
        name: name.as_ptr(),
        metadata: null(),
        flags: 2, // nullable
        n_children: children.len() as i64,
        children: children.as_ptr(),
        dictionary: null(),
        release,
        private_data: null(),
    }
}

pub fn array(
    offset: i64,
    length: i64,
    buffers: &[*const c_void],
    children: &[*const Array],
) -> Array {
    Array {
        length,
        null_count: -1,
        offset,
        n_buffers: buffers.len() as i64,
        n_children: children.len() as i64,
        buffers: buffers.as_ptr(),
        children: children.as_ptr(),
        dictionary: null(),
        release,
        private_data: null(),
    }
}
