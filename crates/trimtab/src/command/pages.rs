//! The size of the pages of memory that a run gets.

use std::time::Duration;

/// A run needs this long to earn its huge pages back.
const BRIEF: Duration = Duration::from_secs(1);

/// The allocator asks for huge pages, which speed up a search. But each is zeroed whole when it is first touched, and
/// a virtual machine may have to fetch it from its host, at a cost of several milliseconds.
pub fn suit(time_limit: Option<Duration>) {
    if time_limit.is_some_and(|limit| limit < BRIEF) {
        // If this is refused, the run is only slower.
        #[cfg(target_os = "linux")]
        let _ = rustix::thread::disable_transparent_huge_pages(true);
    }
}
