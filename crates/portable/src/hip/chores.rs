//! Handles that the program has given up, and that HIP cannot take back yet: its call would wait, hang or
//! fail where CUDA's does not. A later call sees to them. A thread of our own would race HIP's exit.

use super::capture::relaxed;
use super::{Hip, locked};
use std::mem;

/// With more than this many, a chore is told that it may wait.
const MOST: usize = 64;

/// It is told whether it may wait, and tells whether it is done.
pub type Chore = Box<dyn Fn(&Hip, bool) -> bool + Send>;

pub fn postpone(hip: &Hip, chore: impl Fn(&Hip, bool) -> bool + Send + 'static) {
    locked(&hip.chores).push(Box::new(chore));
    do_chores(hip, false);
}

pub fn do_chores(hip: &Hip, may_wait: bool) {
    let mut chores = mem::take(&mut *locked(&hip.chores));
    if chores.is_empty() {
        return;
    }
    let may_wait = may_wait || chores.len() > MOST;
    // The program was told of success long ago.
    let _ = relaxed(hip, || {
        chores.retain(|chore| !chore(hip, may_wait));
        Ok(())
    });
    locked(&hip.chores).extend(chores);
}
