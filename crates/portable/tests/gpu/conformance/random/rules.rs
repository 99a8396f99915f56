//! What each step does to the model. One that would race or break a rule gives nothing, and is skipped.
//! So any part of a program is a correct program.

use super::model::*;
use super::steps::*;

impl Model {
    pub fn apply(&mut self, step: &Step) -> Option<()> {
        match *step {
            Step::Device(device) => {
                need(device != self.device)?;
                self.device = device
            }
            Step::NewStream { s, blocking } => {
                need(s >= 4 && s % 2 == self.device && self.streams[s].is_none())?;
                self.streams[s] = Some(Stream { is_blocking: blocking, ..Default::default() })
            }
            Step::DropStream(s) => need(s >= 4 && self.streams[s].take()?.capture.is_none())?,
            Step::RenewEvent(e) => {
                let names = |graph: &Graph| {
                    graph.has(
                        &|node| matches!(node, Node::Record(its) | Node::Wait(its) if *its == e),
                    )
                };
                let mut graphs = self
                    .graphs
                    .iter()
                    .flatten()
                    .chain(self.executables.iter().flatten().map(|x| &x.0))
                    .chain(self.captures.values().map(|c| &c.0));
                need(e % 2 == self.device && !graphs.any(names))?;
                self.events[e] = Event::After(Set::new())
            }
            Step::Do(s, work) => {
                Self::fits(work, s % 2)?;
                need(s % 2 == self.device || matches!(work.kind, Kind::Copy | Kind::Peer))?;
                if self.stream(s)?.capture.is_some() {
                    return self.capture(s, Node::Work(work));
                }
                if work.kind == Kind::Scratch {
                    self.is_free()?
                }
                let mut after = self.front(s)?;
                self.run(work, s % 2, &mut after)?;
                self.advance(s, after)?
            }
            Step::Record { e, s, external } => {
                need(e % 2 == s % 2)?;
                match self.stream(s)?.capture {
                    Some(_) if external => {
                        need(!matches!(self.events[e], Event::Captured(..)))?;
                        self.events[e] = Event::Stale;
                        self.capture(s, Node::Record(e))?
                    }
                    Some((origin, nodes)) => self.events[e] = Event::Captured(origin, nodes),
                    None => {
                        need(!external)?;
                        let after = self.front(s)?;
                        self.events[e] = Event::After(after.clone());
                        self.advance(s, after)?
                    }
                }
            }
            Step::Wait { s, e, external } => {
                match (self.stream(s)?.capture, self.events[e].clone()) {
                    (Some(_), Event::After(_)) if external => self.capture(s, Node::Wait(e))?,
                    _ if external => return None,
                    (None, Event::After(theirs)) => {
                        let after = &self.front(s)? | &theirs;
                        self.advance(s, after)?
                    }
                    (own, Event::Captured(origin, nodes)) => {
                        need(s >= 4 || s == origin)?;
                        let (its, earlier) = own.unwrap_or((origin, Set::new()));
                        need(its == origin)?;
                        self.streams[s].as_mut()?.capture = Some((origin, &earlier | &nodes))
                    }
                    _ => return None,
                }
            }
            Step::SyncStream(s) => {
                self.is_free()?;
                self.front(s)?;
                self.host.extend(self.stream(s)?.after)
            }
            Step::SyncEvent(e) => {
                self.is_free()?;
                self.host.extend(self.recorded(e)?)
            }
            Step::QueryEvent(e) => {
                self.is_free()?;
                self.recorded(e)?;
            }
            Step::SyncDevice => {
                self.is_free()?;
                need(self.on(self.device).all(|stream| stream.capture.is_none()))?;
                let streams: Set =
                    self.on(self.device).flat_map(|stream| stream.after.clone()).collect();
                self.host.extend(
                    (0..self.work.len()).filter(|&id| self.work[id] == self.device).chain(streams),
                )
            }
            Step::Check(b) if b >= 8 => {
                need(self.writer[b].is_none_or(|id| self.host.contains(&id)))?
            }
            Step::Check(b) => {
                self.is_free()?;
                let after = self.front(self.device).filter(|_| b / 4 == self.device)?;
                need(self.writer[b].is_none_or(|id| after.contains(&id)))?;
                self.host = after
            }
            Step::Begin { s, mode } => {
                need(s >= 2 && s % 2 == self.device && self.stream(s)?.capture.is_none())?;
                self.ids += 1;
                self.captures
                    .insert(s, (Graph { id: self.ids, device: s % 2, ..Default::default() }, mode));
                self.streams[s].as_mut()?.capture = Some((s, Set::new()))
            }
            Step::End { s, g } => {
                need(s % 2 == self.device && self.graphs[g].is_none())?;
                self.graphs[g] = Some(self.captures.remove(&s)?.0);
                for member in self.forks(s).into_iter().chain([s]) {
                    self.streams[member].as_mut()?.capture = None
                }
                self.events
                    .iter_mut()
                    .filter(|event| matches!(event, Event::Captured(origin, _) if *origin == s))
                    .for_each(|event| *event = Event::Stale)
            }
            Step::NewGraph(g) => {
                need(self.graphs[g].is_none())?;
                self.graphs[g] =
                    Some(Graph { is_built: true, device: self.device, ..Default::default() })
            }
            Step::AddWork { g, after, work } => {
                Self::fits(work, self.device)?;
                need(matches!(work.kind, Kind::Kernel | Kind::Host | Kind::Copy | Kind::Set))?;
                self.add(g, after, Node::Work(work))?
            }
            Step::AddChild { g, after, child } => {
                let child = self.graphs[child].clone().filter(|graph| {
                    child != g
                        && !graph.allocates()
                        && graph.device == self.device
                        && !graph.has(&|node| !matches!(node, Node::Work(_)))
                })?;
                self.add(g, after, Node::Child(child))?
            }
            Step::Clone { g, from } => {
                need(self.graphs[g].is_none())?;
                self.ids += 1;
                self.graphs[g] = Some(Graph {
                    id: self.ids,
                    is_built: false,
                    ..self.graphs[from].clone().filter(|graph| !graph.allocates())?
                })
            }
            Step::DropGraph(g) => drop(self.graphs[g].take()?),
            Step::Instantiate { x, g } => {
                self.is_free()?;
                let graph = self.graphs[g].clone().filter(|graph| graph.device == self.device)?;
                need(
                    self.executables[x].is_none()
                        && !(graph.allocates()
                            && self
                                .executables
                                .iter()
                                .flatten()
                                .any(|other| other.0.id == graph.id)),
                )?;
                self.executables[x] = Some((graph, Set::new()))
            }
            Step::Update { x, tag, whole } => {
                self.is_free()?;
                let (g, place) = self.source(x)?;
                let (graph, executable) =
                    (self.graphs[g].as_mut()?, &mut self.executables[x].as_mut()?.0);
                if whole {
                    *executable = graph.clone()
                }
                for graph in [Some(executable), whole.then_some(graph)].into_iter().flatten() {
                    if let Node::Work(work) = &mut graph.nodes[place].0 {
                        work.tag = tag
                    }
                }
            }
            Step::Launch { x, s } => {
                let (graph, last) = self.executables[x]
                    .clone()
                    .filter(|x| x.0.device == s % 2 && s % 2 == self.device)?;
                let after =
                    self.launch(&graph, s % 2, &(&self.front(s)? | &last), &mut Set::new())?;
                self.executables[x] = Some((graph, after.clone()));
                self.advance(s, after)?
            }
            Step::DropExecutable(x) => {
                self.is_free()?;
                // Its events could be destroyed next.
                let (graph, last) = self.executables[x].take()?;
                need(
                    last.is_subset(&self.host)
                        || !graph.has(&|node| matches!(node, Node::Record(_) | Node::Wait(_))),
                )?
            }
        }
        Some(())
    }
}
