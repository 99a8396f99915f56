//! Requests that a backend holds past their batch. Each keeps its model loaded, and Triton tells no
//! backend that it wants to unload one. So a thread asks, and takes back those that have fallen silent.

use crate::fate::Fate;
use crate::host::{api, locked, log_failure, now};
use crate::name::Name;
use crate::{Error, ErrorCode, Model};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(200);
/// Well within the 30 seconds for which a server waits as it exits.
const GRACE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Held {
    fates: Vec<Weak<Fate>>,
    is_watched: bool,
}

impl Model {
    pub(crate) fn watch(&self, fates: impl Iterator<Item = Arc<Fate>>) {
        for fate in fates {
            let mut held = locked(&self.0.held);
            held.fates.push(Arc::downgrade(&fate));
            if !held.is_watched {
                let model = self.clone();
                let started = thread::Builder::new().spawn(move || model.keep_watch());
                held.is_watched = started.is_ok();
                log_failure(
                    started
                        .map(drop)
                        .map_err(|cause| Error::new(ErrorCode::Internal, cause.to_string())),
                );
            }
        }
    }

    /// Ends when nothing is held, so an idle backend never asks a server that is being deleted.
    fn keep_watch(&self) {
        // A model is not ready during its warm-up either.
        let is_warming_up =
            self.config()["model_warmup"].as_array().is_some_and(|samples| !samples.is_empty());
        let mut last_ready = (!is_warming_up).then(now);
        loop {
            thread::sleep(PAUSE);
            let mut held = locked(&self.0.held);
            held.fates.retain(|fate| fate.upgrade().is_some_and(|fate| !fate.is_settled()));
            held.is_watched = !held.fates.is_empty();
            let fates: Vec<_> = held.fates.iter().filter_map(Weak::upgrade).collect();
            if !held.is_watched {
                return;
            }
            drop(held);
            if self.is_ready().unwrap_or(false) {
                last_ready = Some(now());
            }
            let is_silent = |fate: &&Arc<Fate>| {
                last_ready.is_some_and(|ready| {
                    ready.max(fate.last_response.load(SeqCst)) + (GRACE.as_nanos() as u64) < now()
                })
            };
            fates.iter().filter(is_silent).for_each(|fate| fate.take_back());
        }
    }

    fn is_ready(&self) -> Result<bool, Error> {
        let (name, version) = (Name::new(self.name())?, self.version() as i64);
        let mut is_ready = false;
        // SAFETY: the server is live.
        self.with_server(|server| unsafe {
            api().TRITONSERVER_ServerModelIsReady(server, name.as_ptr(), version, &mut is_ready)
        })?;
        Ok(is_ready)
    }
}
