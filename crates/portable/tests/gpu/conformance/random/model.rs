//! For each stream, event and the host, the work that CUDA's manual orders before it.

use super::steps::*;
use std::collections::{BTreeMap, BTreeSet};

pub type Set = BTreeSet<usize>;

#[derive(Clone)]
pub enum Node {
    Work(Work),
    Record(usize),
    Wait(usize),
    Child(Graph),
}

#[derive(Clone, Default)]
pub struct Graph {
    pub nodes: Vec<(Node, Set)>,
    pub id: usize,
    pub is_built: bool,
    pub device: usize,
}

impl Graph {
    pub fn has(&self, test: &dyn Fn(&Node) -> bool) -> bool {
        self.nodes
            .iter()
            .any(|(node, _)| test(node) || matches!(node, Node::Child(child) if child.has(test)))
    }
    pub fn allocates(&self) -> bool {
        self.has(&|node| matches!(node, Node::Work(work) if work.kind == Kind::Scratch))
    }
    pub fn first_kernel(&self) -> Option<usize> {
        self.nodes
            .iter()
            .position(|(node, _)| matches!(node, Node::Work(work) if work.kind == Kind::Kernel))
    }
}

/// `capture` has the origin, and the nodes that the next one depends on.
#[derive(Clone, Default)]
pub struct Stream {
    pub is_blocking: bool,
    pub after: Set,
    pub capture: Option<(usize, Set)>,
}

#[derive(Clone)]
pub enum Event {
    After(Set),
    Captured(usize, Set),
    Stale,
}

#[derive(Clone)]
pub struct Model {
    pub device: usize,
    pub memory: [[u32; WORDS]; BUFFERS],
    pub log: Vec<u32>,
    pub writer: [Option<usize>; BUFFERS],
    pub readers: [Set; BUFFERS],
    /// The device of each piece of work so far.
    pub work: Vec<usize>,
    pub host: Set,
    pub streams: [Option<Stream>; STREAMS],
    pub events: [Event; EVENTS],
    pub captures: BTreeMap<usize, (Graph, u32)>,
    pub graphs: [Option<Graph>; GRAPHS],
    pub executables: [Option<(Graph, Set)>; GRAPHS],
    pub ids: usize,
}

pub fn need(condition: bool) -> Option<()> {
    condition.then_some(())
}

impl Model {
    pub fn new() -> Self {
        Self {
            device: 0,
            memory: std::array::from_fn(|b| std::array::from_fn(|w| (b * 100 + w) as u32)),
            log: vec![0; LOGS],
            writer: Default::default(),
            readers: Default::default(),
            work: vec![],
            host: Set::new(),
            streams: std::array::from_fn(|s| {
                (s < 4).then(|| Stream { is_blocking: true, ..Default::default() })
            }),
            events: std::array::from_fn(|_| Event::After(Set::new())),
            captures: BTreeMap::new(),
            graphs: Default::default(),
            executables: Default::default(),
            ids: 0,
        }
    }

    pub fn after(&self, step: &Step) -> Option<Self> {
        let mut next = self.clone();
        next.apply(step).map(|()| next)
    }

    pub fn on(&self, device: usize) -> impl Iterator<Item = &Stream> {
        self.streams.iter().skip(device).step_by(2).flatten()
    }

    /// A capture that is not relaxed forbids its thread the calls that may be unsafe.
    pub fn is_free(&self) -> Option<()> {
        need(self.captures.values().all(|capture| capture.1 == 2))
    }

    pub fn stream(&self, s: usize) -> Option<Stream> {
        need(s >= 4 || s % 2 == self.device)?;
        need(s >= 2 || !self.on(s).any(|other| other.is_blocking && other.capture.is_some()))?;
        self.streams[s].clone()
    }

    /// What comes before the next thing in a stream that does not capture.
    pub fn front(&self, s: usize) -> Option<Set> {
        let stream = self.stream(s).filter(|stream| stream.capture.is_none())?;
        let mut after = &stream.after | &self.host;
        if s < 2 {
            self.on(s)
                .filter(|other| other.is_blocking)
                .for_each(|other| after.extend(&other.after))
        }
        if stream.is_blocking {
            after.extend(&self.streams[s % 2].as_ref()?.after)
        }
        Some(after)
    }

    pub fn advance(&mut self, s: usize, after: Set) -> Option<()> {
        self.streams[s].as_mut()?.after = after;
        Some(())
    }

    pub fn fits(work: Work, device: usize) -> Option<()> {
        let is_near = |buffer: usize| buffer >= 8 || buffer / 4 == device;
        need(
            work.to != work.from
                && match work.kind {
                    Kind::Kernel | Kind::Scratch => is_near(work.to) && is_near(work.from),
                    Kind::Host => work.to >= 8 && work.from >= 8,
                    Kind::Set | Kind::SetRows => work.to / 4 == device,
                    Kind::Peer => work.to / 4 + work.from / 4 == 1,
                    // A copy within the host need not be asynchronous.
                    Kind::Copy | Kind::CopyRows => work.to / 4 == device || work.from / 4 == device,
                },
        )
    }

    pub fn run(&mut self, work: Work, device: usize, after: &mut Set) -> Option<()> {
        let Work { kind, to, from, tag, .. } = work;
        let reads = !matches!(kind, Kind::Set | Kind::SetRows);
        need(
            self.writer[to]
                .iter()
                .chain(&self.readers[to])
                .chain(self.writer[from].iter().filter(|_| reads))
                .all(|earlier| after.contains(earlier)),
        )?;
        let (id, source) = (self.work.len(), self.memory[from]);
        self.work.push(device);
        after.insert(id);
        (self.writer[to], self.readers[to]) = (Some(id), Set::new());
        if reads {
            self.readers[from].insert(id);
        }
        let target = &mut self.memory[to];
        let rows = (0..WORDS).filter(|word| word % 4 < 2);
        match kind {
            Kind::Kernel | Kind::Host | Kind::Scratch => {
                self.log[tag as usize] =
                    self.log[tag as usize].wrapping_add(mix(target, source, tag))
            }
            Kind::Copy | Kind::Peer => *target = source,
            Kind::CopyRows => rows.for_each(|word| target[word] = source[word]),
            Kind::Set => *target = [tag % 256 * 0x01010101; WORDS],
            Kind::SetRows => rows.for_each(|word| target[word] = tag % 256 * 0x01010101),
        }
        Some(())
    }

    /// `used` keeps a graph from naming an event twice, which the manual leaves open.
    pub fn launch(
        &mut self,
        graph: &Graph,
        device: usize,
        start: &Set,
        used: &mut Set,
    ) -> Option<Set> {
        let mut ends: Vec<Set> = vec![];
        for (node, earlier) in &graph.nodes {
            let mut after = earlier.iter().fold(start.clone(), |all, &place| &all | &ends[place]);
            match node {
                Node::Work(work) => self.run(*work, device, &mut after)?,
                Node::Child(child) => after = self.launch(child, device, &after, used)?,
                &Node::Record(e) => {
                    need(
                        used.insert(e)
                            && e % 2 == device
                            && !matches!(self.events[e], Event::Captured(..)),
                    )?;
                    self.events[e] = Event::After(after.clone())
                }
                &Node::Wait(e) => {
                    need(used.insert(e))?;
                    after.extend(self.recorded(e)?)
                }
            }
            ends.push(after);
        }
        Some(ends.iter().fold(start.clone(), |all, end| &all | end))
    }

    pub fn recorded(&self, e: usize) -> Option<Set> {
        if let Event::After(after) = &self.events[e] { Some(after.clone()) } else { None }
    }

    pub fn capture(&mut self, s: usize, node: Node) -> Option<()> {
        let (origin, after) = self.streams[s].as_mut()?.capture.as_mut()?;
        let nodes = &mut self.captures.get_mut(origin)?.0.nodes;
        nodes.push((node, std::mem::replace(after, [nodes.len()].into())));
        Some(())
    }

    pub fn add(&mut self, g: usize, after: u32, node: Node) -> Option<()> {
        self.ids += 1;
        let graph = self.graphs[g].as_mut().filter(|graph| {
            graph.is_built && graph.nodes.len() < 12 && graph.device == self.device
        })?;
        graph
            .nodes
            .push((node, (0..graph.nodes.len()).filter(|place| after >> place & 1 == 1).collect()));
        graph.id = self.ids;
        Some(())
    }

    pub fn forks(&self, s: usize) -> Vec<usize> {
        (0..STREAMS)
            .filter(|&t| {
                t != s
                    && self.streams[t]
                        .as_ref()
                        .and_then(|t| t.capture.as_ref())
                        .is_some_and(|capture| capture.0 == s)
            })
            .collect()
    }

    /// The built graph that an executable was made of, if it is unchanged, and its first kernel node.
    pub fn source(&self, x: usize) -> Option<(usize, usize)> {
        let made =
            &self.executables[x].as_ref().filter(|x| x.0.is_built && x.0.device == self.device)?.0;
        Some((
            self.graphs
                .iter()
                .position(|graph| graph.as_ref().is_some_and(|graph| graph.id == made.id))?,
            made.first_kernel()?,
        ))
    }
}
