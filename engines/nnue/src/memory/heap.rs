//! Zeroed memory from the heap, for WebAssembly, which maps nothing.

use std::ptr::NonNull;

use bytemuck::Zeroable;

#[derive(Zeroable)]
#[repr(C, align(4096))]
pub struct Page([u8; 4096]);

pub type Allocation = Vec<Page>;

/// With its start, which is on a page boundary.
pub fn allocate(bytes: usize) -> Option<(Allocation, NonNull<u8>)> {
    let mut pages = bytemuck::try_zeroed_vec(bytes.div_ceil(size_of::<Page>())).ok()?;
    let start = NonNull::new(pages.as_mut_ptr())?.cast();
    Some((pages, start))
}
