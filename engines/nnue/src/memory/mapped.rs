//! Zeroed memory from the operating system, on huge pages where it has them.

use std::fs::read_to_string;
use std::ptr::NonNull;

use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;
/// Anything smaller is not worth asking the system about.
const CHECKED_BYTES: usize = 128 << 20;

pub type Allocation = MmapMut;

/// With its start, which is on a page boundary.
pub fn allocate(bytes: usize) -> Option<(Allocation, NonNull<u8>)> {
    if bytes >= CHECKED_BYTES && room().is_some_and(|room| bytes as u64 > room) {
        return None;
    }
    // A huge page is committed whole, so one is asked for only where half of it would be used.
    let huge_bytes = bytes.saturating_add(HUGE_PAGE / 2) / HUGE_PAGE * HUGE_PAGE;
    let huge = huge_bytes > 0;
    let padded = if huge { bytes.saturating_add(2 * HUGE_PAGE) } else { bytes.max(1) };
    let mut mapping = MmapMut::map_anon(padded).ok()?;
    let skipped = if huge { mapping.as_ptr().addr().wrapping_neg() % HUGE_PAGE } else { 0 };
    #[cfg(target_os = "linux")]
    if huge {
        // A refusal only costs speed.
        mapping.advise_range(memmap2::Advice::HugePage, skipped, huge_bytes).ok();
    }
    let start = NonNull::from(&mut mapping[skipped..]).cast();
    Some((mapping, start))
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
