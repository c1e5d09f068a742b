//! Gives each board CPUs of its own. Engines inherit them from the thread that starts them.

use anyhow::{Context, ensure};

/// More than any kernel's CPU set holds.
const CPU_LIMIT: usize = 1024;

/// Reads a list such as `3,5,7-11`.
pub fn parse_cpus(list: &str) -> anyhow::Result<Vec<usize>> {
    let mut cpus = Vec::new();
    for item in list.split(',').map(str::trim) {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let range = first.parse().ok().zip(last.parse().ok());
        let range = range.filter(|&(first, last): &(usize, usize)| first <= last && last < CPU_LIMIT);
        let (first, last) = range.with_context(|| format!("'{item}' is not a CPU or a range of them"))?;
        cpus.extend(first..=last);
    }
    cpus.sort_unstable();
    cpus.dedup();
    Ok(cpus)
}

/// `threads` CPUs for each of the `boards`, out of `chosen`, or out of all if that is empty.
pub fn share_cpus(chosen: &[usize], boards: usize, threads: usize) -> anyhow::Result<Vec<Vec<usize>>> {
    let mut cpus = available()?;
    if let Some(absent) = chosen.iter().find(|cpu| !cpus.contains(cpu)) {
        anyhow::bail!("-use-affinity: CPU {absent} is not available");
    }
    cpus.retain(|cpu| chosen.is_empty() || chosen.contains(cpu));
    // Every core is used once before any is shared between two of its hardware threads.
    cpus.sort_by_cached_key(|&cpu| {
        let list = std::fs::read_to_string(format!(
            "/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list"
        ));
        let siblings = list.ok().and_then(|list| parse_cpus(&list).ok()).unwrap_or_default();
        siblings.iter().filter(|&&sibling| sibling < cpu).count()
    });
    let (needed, present) = (boards.saturating_mul(threads), cpus.len());
    ensure!(
        needed <= present,
        "-use-affinity: {boards} games at once need {needed} CPUs, but there are {present}"
    );
    Ok(cpus.chunks(threads).take(boards).map(<[_]>::to_vec).collect())
}

#[cfg(target_os = "linux")]
fn available() -> anyhow::Result<Vec<usize>> {
    let set = rustix::thread::sched_getaffinity(None)?;
    Ok((0..CPU_LIMIT).filter(|&cpu| set.is_set(cpu)).collect())
}

#[cfg(target_os = "linux")]
pub fn pin_this_thread(cpus: &[usize]) -> anyhow::Result<()> {
    let mut set = rustix::thread::CpuSet::new();
    cpus.iter().for_each(|&cpu| set.set(cpu));
    rustix::thread::sched_setaffinity(None, &set).context("-use-affinity")
}

#[cfg(not(target_os = "linux"))]
fn available() -> anyhow::Result<Vec<usize>> {
    anyhow::bail!("-use-affinity works only on Linux")
}

#[cfg(not(target_os = "linux"))]
pub fn pin_this_thread(_: &[usize]) -> anyhow::Result<()> {
    available().map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cpu_lists_have_ranges() {
        assert_eq!(parse_cpus("5,3,7-9,8\n").unwrap(), [3, 5, 7, 8, 9]);
        assert!(["", "2-1", "a", "0-99999999999"].iter().all(|list| parse_cpus(list).is_err()));
    }
}
