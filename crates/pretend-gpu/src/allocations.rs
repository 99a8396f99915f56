//! The memory that a kernel may touch. All of it is the host's, so an address is used as it is.

use std::collections::BTreeMap;
use std::sync::RwLock;

const PAGE: u64 = 4096;

/// Ranges may overlap, as when HIP pins the same pages for two copies. Each is counted.
static LIVE: RwLock<BTreeMap<Range, Live>> = RwLock::new(BTreeMap::new());

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Range {
    pub start: u64,
    pub size: u64,
}

struct Live {
    count: usize,
    /// HIP 6 unmaps managed memory without telling the layer below.
    is_managed: bool,
}

impl Range {
    pub fn holds(self, address: u64, size: u64) -> bool {
        size <= self.size && address.wrapping_sub(self.start) <= self.size - size
    }
}

/// # Safety
/// The range must be readable and writable until it is removed.
pub unsafe fn add(range: Range, is_managed: bool) {
    LIVE.write().unwrap().entry(range).or_insert(Live { count: 0, is_managed }).count += 1;
}

pub fn remove(range: Range) {
    let mut live = LIVE.write().unwrap();
    match live.get_mut(&range) {
        Some(Live { count: count @ 2.., .. }) => *count -= 1,
        _ => drop(live.remove(&range)),
    }
}

/// Removes all that starts within addresses which are given up, or are given out anew.
pub fn remove_within(Range { start, size }: Range) {
    let mut live = LIVE.write().unwrap();
    let bounds = Range { start, size: 0 }..Range { start: start + size, size: 0 };
    for range in live.range(bounds).map(|(range, _)| *range).collect::<Vec<_>>() {
        live.remove(&range);
    }
}

fn find(address: u64) -> Option<Range> {
    let live = LIVE.read().unwrap();
    let mut below = live.range(..=Range { start: address, size: u64::MAX }).rev();
    let found = below
        .find(|(range, live)| range.holds(address, 1) && (!live.is_managed || is_mapped(address)));
    found.map(|(range, _)| *range)
}

fn is_mapped(address: u64) -> bool {
    // SAFETY: it takes any page's address, and writes one byte for it.
    unsafe { libc::mincore((address / PAGE * PAGE) as *mut _, 1, &mut 0) == 0 }
}

/// The ranges that a wave has used lately, which spare it the lock.
#[derive(Default)]
pub struct Reach {
    recent: [Range; 8],
    next: usize,
}

impl Reach {
    pub fn range_at(&mut self, address: u64) -> Option<Range> {
        if let Some(range) = self.recent.iter().find(|range| range.holds(address, 1)) {
            return Some(*range);
        }
        self.next = (self.next + 1) % self.recent.len();
        self.recent[self.next] = find(address)?;
        Some(self.recent[self.next])
    }

    /// An access may go on into a range that adjoins, as the mappings of virtual memory do.
    pub fn check(&mut self, address: u64, size: u64) -> Result<(), crate::Fault> {
        let first = self.range_at(address);
        if first.is_some_and(|range| {
            range.holds(address, size) || self.range_at(address + size - 1).is_some()
        }) {
            return Ok(());
        }
        Err(format!("the {size} bytes at {address:#x} are outside every live allocation"))
    }
}
