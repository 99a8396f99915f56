//! The model on its devices, from tokens to the next token.

use crate::Result;
use crate::cache::Cache;
use crate::files::{Config, Weights, fault};
use crate::owned::Owned;
use crate::rank::{ROWS, Rank, Step};
use gpu_infer_portable::Api;
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::thread;

/// A model that has been loaded onto the first few devices.
pub struct Model {
    config: Arc<Config>,
    ranks: Vec<Rank>,
    /// Whether a token's pass is captured once and replayed. It is, unless you turn that off.
    pub replays: bool,
}

/// What a model remembers of one text. Sequences share nothing.
pub struct Sequence {
    config: Arc<Config>,
    /// One for each device.
    caches: Vec<Cache>,
    length: usize,
}

impl Model {
    /// Reads `config.json` and `model.safetensors` in `folder`.
    pub fn load(gpu: &'static Api, folder: &Path, devices: usize) -> Result<Self> {
        let mut count = 0;
        // SAFETY: the pointer is to a live integer.
        unsafe { gpu.cudaGetDeviceCount(&mut count) }?;
        if !(1..=count as usize).contains(&devices) {
            return Err(format!(
                "{} has {count} devices; ask for 1 to {count}, not {devices}",
                gpu.runtime()
            )
            .into());
        }
        // SAFETY: whoever loaded the runtime has vouched for the vendor's libraries.
        let collectives = (devices > 1).then(|| unsafe { gpu.collectives() }).transpose()?;
        let (config, file) =
            (Arc::new(Config::read(folder, devices)?), folder.join("model.safetensors"));
        let bytes = std::fs::read(&file).map_err(|cause| fault(&file, cause))?;
        let weights = Weights::of(&file, &bytes)?;
        let ranks =
            (0..devices).map(|device| Rank::new(gpu, config.clone(), &weights, device, devices));
        let mut ranks = ranks.collect::<Result<Vec<_>>>()?;
        if let Some(collectives) = collectives {
            let mut groups = vec![null_mut(); devices];
            // SAFETY: there is room for each device's communicator, which is destroyed once.
            unsafe {
                collectives.ncclCommInitAll(groups.as_mut_ptr(), devices as i32, null())?;
                for (rank, group) in ranks.iter_mut().zip(groups) {
                    let take = |out: &mut _| {
                        *out = group;
                        Ok(())
                    };
                    rank.group = Some((
                        collectives,
                        Owned::new(take, move |raw| collectives.ncclCommDestroy(raw))?,
                    ));
                }
            }
        }
        Ok(Self { config, ranks, replays: true })
    }

    /// The most tokens that a sequence can have.
    pub fn context(&self) -> usize {
        self.config.context
    }

    /// Whether a text ends with this token.
    pub fn is_end(&self, token: u32) -> bool {
        self.config.end_tokens.contains(&token)
    }

    /// Whether a prompt goes through the vendor's BLAS.
    pub fn has_blas(&self) -> bool {
        self.ranks[0].blas.is_some()
    }

    /// An empty sequence, which takes no memory yet.
    pub fn sequence(&self) -> Result<Sequence> {
        let capacity = self
            .context()
            .checked_mul(self.bytes_for_a_token())
            .ok_or("the context is too long")?;
        let caches = self.ranks.iter().map(|rank| Cache::new(rank.gpu, rank.device, capacity));
        Ok(Sequence {
            config: self.config.clone(),
            caches: caches.collect::<Result<_>>()?,
            length: 0,
        })
    }

    /// Adds tokens to a sequence, and gives the likeliest next one.
    pub fn advance(&mut self, sequence: &mut Sequence, tokens: &[u32]) -> Result<u32> {
        let length = sequence.length + tokens.len();
        if !Arc::ptr_eq(&sequence.config, &self.config) {
            return Err("the sequence is another model's".into());
        } else if length > self.context() {
            return Err(format!(
                "the text has {length} tokens, and the model takes at most {}",
                self.context()
            )
            .into());
        } else if let Some(token) =
            tokens.iter().find(|&&token| token as usize >= self.config.vocabulary)
        {
            return Err(format!("the token {token} is not in the model's vocabulary").into());
        }
        sequence
            .caches
            .iter_mut()
            .try_for_each(|cache| cache.grow_to(length * self.bytes_for_a_token()))?;
        let mut next = None;
        for part in tokens.chunks(ROWS) {
            // SAFETY: all that has been checked above.
            next = Some(unsafe { self.pass(sequence, part) }?);
            sequence.length += part.len();
        }
        next.ok_or_else(|| "the text is empty; give it at least one token".into())
    }

    /// # Safety
    /// There must be from 1 to `ROWS` tokens of the vocabulary, with room in this model's sequence.
    unsafe fn pass(&mut self, sequence: &Sequence, part: &[u32]) -> Result<u32> {
        let (mut tokens, replays, position) = ([0; ROWS], self.replays, sequence.length as u32);
        tokens[..part.len()].copy_from_slice(part);
        let mut passes = self.ranks.iter_mut().zip(&sequence.caches).map(|(rank, cache)| {
            let step = Step { cache: cache.address(), position, choice: 0, tokens };
            // SAFETY: passed on to the caller, and all of them run side by side.
            move || unsafe { rank.pass(step, part.len(), replays) }
        });
        let first = passes.next().ok_or("the model has no device")?;
        // Queueing a collective can wait for the other devices, so each has a thread.
        thread::scope(|scope| {
            let others: Vec<_> = passes.map(|pass| scope.spawn(pass)).collect();
            others.into_iter().fold(first(), |next, other| {
                other.join().map_err(|_| "a device's thread panicked")?.and(next)
            })
        })
    }

    fn bytes_for_a_token(&self) -> usize {
        self.config.layers * 2 * self.config.keys() * size_of::<f32>()
    }
}
