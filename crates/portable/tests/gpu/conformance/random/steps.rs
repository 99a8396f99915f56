//! What a program consists of. `s` is a stream, `e` an event, `g` a graph and `x` an executable.

/// Buffers 0-3 are on device 0, 4-7 on device 1, and 8-10 are pinned.
pub const BUFFERS: usize = 11;
pub const WORDS: usize = 16;
/// Streams 0-1 are each device's legacy stream, 2-3 its per-thread one, and the rest are made. Streams
/// and events with even numbers are device 0's.
pub const STREAMS: usize = 10;
pub const EVENTS: usize = 6;
pub const GRAPHS: usize = 3;
pub const LOGS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Kernel,
    Host,
    Copy,
    Peer,
    CopyRows,
    Set,
    SetRows,
    Scratch,
}

/// `tag` is its constant and its place in the log. A slow one lets other streams overtake it.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    pub kind: Kind,
    pub to: usize,
    pub from: usize,
    pub tag: u32,
    pub slow: bool,
}

#[derive(Clone, Debug)]
pub enum Step {
    Device(usize),
    NewStream {
        s: usize,
        blocking: bool,
    },
    DropStream(usize),
    RenewEvent(usize),
    Do(usize, Work),
    Record {
        e: usize,
        s: usize,
        external: bool,
    },
    Wait {
        s: usize,
        e: usize,
        external: bool,
    },
    SyncStream(usize),
    SyncEvent(usize),
    QueryEvent(usize),
    SyncDevice,
    Check(usize),
    Begin {
        s: usize,
        mode: u32,
    },
    /// Joins every forked stream first.
    End {
        s: usize,
        g: usize,
    },
    NewGraph(usize),
    /// The node depends on those whose bits are set.
    AddWork {
        g: usize,
        after: u32,
        work: Work,
    },
    AddChild {
        g: usize,
        after: u32,
        child: usize,
    },
    Clone {
        g: usize,
        from: usize,
    },
    DropGraph(usize),
    Instantiate {
        x: usize,
        g: usize,
    },
    /// Gives an added kernel node another tag, in the graph, and then updates the executable from it.
    Update {
        x: usize,
        tag: u32,
        whole: bool,
    },
    Launch {
        x: usize,
        s: usize,
    },
    DropExecutable(usize),
}

pub fn mix(to: &mut [u32; WORDS], from: [u32; WORDS], tag: u32) -> u32 {
    for (to, from) in to.iter_mut().zip(from) {
        *to = to.wrapping_mul(31).wrapping_add(from).wrapping_add(tag)
    }
    to.iter().fold(1_u32, |sum, &word| sum.wrapping_mul(33).wrapping_add(word))
}
