//! The memory limit of this process's control group, under either version of cgroups.

use std::path::{Component, Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
enum Version {
    One,
    Two,
}

/// The least limit of the process's group and of the ancestors that it can see. `read` gives the text of a file.
pub fn memory_limit(read: impl Fn(&Path) -> Option<String>) -> Option<usize> {
    let [groups, mounts] =
        ["cgroup", "mountinfo"].map(|name| read(&Path::new("/proc/self").join(name)).unwrap_or_default());
    let hierarchies = [
        (Version::One, "/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
        (Version::Two, "/sys/fs/cgroup", "memory.max"),
    ];
    let mut limits = Vec::new();
    for (version, usual_place, file) in hierarchies {
        let group = Path::new(groups.lines().find_map(|line| group(line, version)).unwrap_or("/"));
        let mut places: Vec<_> = mounts.lines().filter_map(|line| mount(line, version)).collect();
        if places.is_empty() {
            places.push(("/".into(), usual_place.into()));
        }
        for (root, place) in places {
            // A group outside the mount, or outside the namespace, is not below the limit at the top.
            let Ok(below) = group.strip_prefix(root) else { continue };
            if below.components().all(|part| part != Component::ParentDir) {
                // No limit is spelt `max`.
                let limit = |group| read(&place.join(group).join(file))?.trim().parse::<usize>().ok();
                limits.extend(below.ancestors().filter_map(limit));
            }
        }
    }
    limits.into_iter().min()
}

fn has_memory(list: &str) -> bool {
    list.split(',').any(|name| name == "memory")
}

/// The group in a line `number:controllers:group`, if that is the one which limits memory under `version`.
fn group(line: &str, version: Version) -> Option<&str> {
    let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
    if version == Version::One { has_memory(controllers) } else { controllers.is_empty() }.then_some(group)
}

/// The group at the top of a mount and the mount's place, if a line of `mountinfo` is for that hierarchy.
fn mount(line: &str, version: Version) -> Option<(PathBuf, PathBuf)> {
    let (front, back) = line.split_once(" - ")?;
    let wanted = match back.split(' ').collect::<Vec<_>>()[..] {
        ["cgroup", _, options] => version == Version::One && has_memory(options),
        ["cgroup2", ..] => version == Version::Two,
        _ => false,
    };
    let unescaped = |path: &str| path.replace("\\040", " ").replace("\\011", "\t").replace("\\134", "\\").into();
    let mut paths = front.split(' ').skip(3).map(unescaped);
    wanted.then_some((paths.next()?, paths.next()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNIFIED: &str = "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate";

    fn limit(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<usize> {
        let files = [&[("/proc/self/cgroup", groups), ("/proc/self/mountinfo", mounts)], files].concat();
        memory_limit(|path| files.iter().find(|(name, _)| Path::new(name) == path).map(|(_, text)| format!("{text}\n")))
    }

    #[test]
    fn the_least_limit_among_the_ancestors_counts() {
        let files = [
            ("/sys/fs/cgroup/pods/memory.max", "900"),
            ("/sys/fs/cgroup/pods/a:b/memory.max", "500"),
            ("/sys/fs/cgroup/pods/a:b/job/memory.max", "max"),
            ("/sys/fs/cgroup/other/memory.max", "100"),
        ];
        assert_eq!(limit("0::/pods/a:b/job", UNIFIED, &files), Some(500));
        assert_eq!(limit("0::/pods/a:b/job", "", &files), Some(500));
        assert_eq!(limit("0::/pods", UNIFIED, &files), Some(900));
        assert_eq!(limit("0::/", UNIFIED, &files), None);
    }

    #[test]
    fn a_namespace_starts_at_its_own_group() {
        let files = [("/sys/fs/cgroup/memory.max", "700")];
        assert_eq!(limit("0::/", UNIFIED, &files), Some(700));
        assert_eq!(limit("", "", &files), Some(700));
        assert_eq!(limit("0::/../elsewhere", UNIFIED, &files), None);
    }

    #[test]
    fn version_one_follows_the_memory_controller_and_the_top_of_its_mount() {
        let mounts = "40 30 0:30 /docker/x /groups/cpu rw - cgroup cgroup rw,cpu\n\
                      41 30 0:31 /docker/x /groups/the\\040memory rw - cgroup cgroup rw,memory,pids";
        let files = [
            ("/groups/the memory/memory.limit_in_bytes", "9223372036854771712"),
            ("/groups/the memory/job/memory.limit_in_bytes", "300"),
            ("/groups/the memory/idle/memory.limit_in_bytes", "100"),
        ];
        assert_eq!(limit("5:cpu:/docker/x/idle\n4:memory,pids:/docker/x/job\n0::/", mounts, &files), Some(300));
    }
}
