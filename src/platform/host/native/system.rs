//! What the operating system allows this process.

use crate::platform::host::Memory;

#[cfg(not(target_os = "linux"))]
pub fn read() -> Memory {
    use sysinfo::{MemoryRefreshKind, RefreshKind};
    let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let total = sysinfo::System::new_with_specifics(wanted).map_or(0, |machine| machine.total_memory());
    Memory { total: usize::try_from(total).ok().filter(|&bytes| bytes > 0), address_space: None }
}

#[cfg(target_os = "linux")]
pub fn read() -> Memory {
    from_files(|path| std::fs::read_to_string(path).ok())
}

/// Read directly, because `sysinfo` does not report `ulimit`.
#[cfg(target_os = "linux")]
fn from_files(read: impl Fn(&str) -> Option<String>) -> Memory {
    let number_after = |path: &str, label: &str| -> Option<usize> {
        read(path)?.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
    };
    let mut limits = vec![
        number_after("/proc/meminfo", "MemTotal:").map(|kilobytes| kilobytes.saturating_mul(1024)),
        number_after("/proc/self/limits", "Max data size"),
    ];
    for line in read("/proc/self/cgroup").unwrap_or_default().lines() {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, controllers, group] if controllers.split(',').any(|name| name == "memory") => {
                ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group)
            }
            _ => continue,
        };
        // The limit of every enclosing group holds too, and a container sees its own group as the root.
        let groups = std::path::Path::new(group).ancestors().filter_map(|group| group.to_str());
        limits.extend(groups.map(|group| number_after(&format!("{root}{}/{file}", group.trim_end_matches('/')), "")));
    }
    Memory {
        total: limits.into_iter().flatten().min(),
        address_space: number_after("/proc/self/limits", "Max address space"),
    }
}

/// Whether the system would map so many bytes now. `stacker` panics if it is refused, so this is asked first.
#[cfg(unix)]
pub fn can_map(bytes: usize) -> bool {
    let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANON);
    // SAFETY: a new anonymous mapping overlaps nothing, and is unmapped whole without being touched.
    // The allocator cannot be asked instead, since it may answer from memory that it has already.
    unsafe {
        let mapping = libc::mmap(std::ptr::null_mut(), bytes, access, kind, -1, 0);
        mapping != libc::MAP_FAILED && libc::munmap(mapping, bytes) == 0
    }
}

#[cfg(not(unix))]
pub fn can_map(bytes: usize) -> bool {
    crate::platform::host::handling_refusal(|| Vec::<u8>::new().try_reserve_exact(bytes).is_ok())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_of_the_groups_around_the_process_counts() {
        let memory = |groups: &str| {
            let files = [
                ("/proc/self/cgroup", groups),
                ("/proc/meminfo", "MemTotal: 1000 kB"),
                ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "9000"),
                ("/sys/fs/cgroup/memory/jobs/memory.limit_in_bytes", "5000"),
                ("/sys/fs/cgroup/memory/jobs/a/memory.limit_in_bytes", "3000"),
                ("/sys/fs/cgroup/memory/jobs/b/memory.limit_in_bytes", "9223372036854771712"),
                ("/sys/fs/cgroup/users/memory.max", "7000"),
                ("/sys/fs/cgroup/users/c/memory.max", "max"),
            ];
            from_files(|path| files.iter().find(|file| file.0 == path).map(|file| file.1.into())).total
        };
        assert_eq!(memory("5:cpu:/jobs/b\n4:memory:/jobs/a\n0::/"), Some(3000));
        assert_eq!(memory("4:cpuset,memory:/jobs/b"), Some(5000));
        assert_eq!(memory("4:memory:/docker/outside"), Some(9000));
        assert_eq!(memory("0::/users/c"), Some(7000));
        assert_eq!(memory("0::/"), Some(1_024_000));
    }
}
