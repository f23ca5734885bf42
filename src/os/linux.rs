//! Memory on Linux.

use std::fs;

pub fn read_memory_limit() -> Option<usize> {
    let info = fs::read_to_string("/proc/meminfo").ok()?;
    let field = |name: &str| {
        let line = info.lines().find_map(|line| line.strip_prefix(name))?;
        Some(line.split_whitespace().next()?.parse::<usize>().ok()? * 1024)
    };
    let container =
        super::cgroup::memory_limit(|path| Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned()));
    Some(field("MemTotal:")?.min(container.unwrap_or(usize::MAX)) + field("SwapTotal:").unwrap_or(0))
}

/// Asks for huge pages behind a large block, which makes its first touch several times cheaper.
pub fn advise_huge_pages(address: *mut u8, bytes: usize) {
    const PAGE: usize = 4096;
    let skip = address.align_offset(PAGE).min(bytes);
    // SAFETY: the advice changes no content, and the kernel checks the range. A refusal costs only speed.
    unsafe { libc::madvise(address.wrapping_add(skip).cast(), (bytes - skip) / PAGE * PAGE, libc::MADV_HUGEPAGE) };
}

/// Has the C library give its free pages back to the system, where it does not do so by itself.
pub fn trim_heap() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it touches no block that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}
