//! Large zeroed arrays, on huge pages where the system has them.

#![allow(unsafe_code)]

#[cfg_attr(target_arch = "wasm32", path = "heap.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "mapped.rs")]
mod system;

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Zeroable;

use self::system::{Allocation, allocate};

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("cannot allocate {} MB of memory", .bytes.div_ceil(1 << 20))]
pub struct OutOfMemory {
    bytes: usize,
}

/// A zeroed slice that starts on a page boundary. Its elements are never dropped.
pub struct Pages<T> {
    elements: NonNull<[T]>,
    _allocation: Allocation,
}

// SAFETY: `Pages` owns its elements, as a `Box<[T]>` does.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: a shared `Pages` gives only shared access to them.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Zeroable> Pages<T> {
    pub fn zeroed(len: usize) -> Result<Self, OutOfMemory> {
        const { assert!(align_of::<T>() <= 4096) };
        let bytes = len.saturating_mul(size_of::<T>());
        let (allocation, start) = allocate(bytes).ok_or(OutOfMemory { bytes })?;
        Ok(Self { elements: NonNull::slice_from_raw_parts(start.cast(), len), _allocation: allocation })
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the elements lie aligned inside the allocation, which lives as long as `self`, and
        // they began as zeros, which are valid for `T`.
        unsafe { self.elements.as_ref() }
    }
}

impl<T> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the access exclusive.
        unsafe { self.elements.as_mut() }
    }
}
