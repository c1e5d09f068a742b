//! Large zeroed arrays, on huge pages where the system has them.

#![allow(unsafe_code)]

use std::fs::read_to_string;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Zeroable;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;
/// Anything smaller is not worth asking the system about.
const CHECKED_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("cannot allocate {} MB of memory", .bytes.div_ceil(1 << 20))]
pub struct OutOfMemory {
    bytes: usize,
}

/// A zeroed slice that starts on a page boundary. Its elements are never dropped.
pub struct Pages<T> {
    elements: NonNull<[T]>,
    _mapping: MmapMut,
}

// SAFETY: `Pages` owns its elements, as a `Box<[T]>` does.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: a shared `Pages` gives only shared access to them.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Zeroable> Pages<T> {
    pub fn zeroed(len: usize) -> Result<Self, OutOfMemory> {
        const { assert!(align_of::<T>() <= 4096) };
        let bytes = len.saturating_mul(size_of::<T>());
        if bytes >= CHECKED_BYTES && room().is_some_and(|room| bytes as u64 > room) {
            return Err(OutOfMemory { bytes });
        }
        // A huge page is committed whole, so one is asked for only where half of it would be used.
        let huge_bytes = bytes.saturating_add(HUGE_PAGE / 2) / HUGE_PAGE * HUGE_PAGE;
        let huge = huge_bytes > 0;
        let padded = if huge { bytes.saturating_add(2 * HUGE_PAGE) } else { bytes.max(1) };
        let mut mapping = MmapMut::map_anon(padded).map_err(|_| OutOfMemory { bytes })?;
        let skipped = if huge { mapping.as_ptr().addr().wrapping_neg() % HUGE_PAGE } else { 0 };
        #[cfg(target_os = "linux")]
        if huge {
            // A refusal only costs speed.
            mapping.advise_range(memmap2::Advice::HugePage, skipped, huge_bytes).ok();
        }
        let start = NonNull::from(&mut mapping[skipped..]).cast();
        Ok(Self { elements: NonNull::slice_from_raw_parts(start, len), _mapping: mapping })
    }
}

/// The most that could be had, where the system tells. Linux promises more memory than it or a
/// container has, and kills the process that takes it at its word.
fn room() -> Option<u64> {
    let report = read_to_string("/proc/meminfo").ok()?;
    let bytes = |name: &str| {
        let kilobytes = report.lines().find_map(|line| line.strip_prefix(name))?.trim_end_matches("kB");
        Some(kilobytes.trim().parse::<u64>().ok()? << 10)
    };
    let limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    let in_container = limits.iter().filter_map(|path| read_to_string(path).ok()?.trim().parse().ok());
    Some(in_container.fold(bytes("MemAvailable:")? + bytes("SwapFree:")?, u64::min))
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the elements lie aligned inside the mapping, which lives as long as `self`, and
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
