//! The model as a Triton backend. One thread gives each open request a pass in turn, so each gets the
//! text that it would get alone.

use crate::{Generation, Model, Vocabulary};
use gpu_infer_triton::{Backend, Error, ErrorCode, Instance, Request};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::thread::{self, JoinHandle};

const MOST_OPEN: usize = 8;
const MOST_WAITING: usize = 32;
const MOST_BYTES: usize = 1 << 20;
const USUAL_TOKENS: usize = 24;

struct Llm {
    vocabulary: Arc<Vocabulary>,
    worker: Option<(SyncSender<Job>, JoinHandle<()>)>,
}

struct Job {
    request: Request,
    prompt: Vec<u32>,
    most: usize,
}

fn internal(cause: impl ToString) -> Error {
    Error::new(ErrorCode::Internal, cause.to_string())
}

fn invalid(cause: impl ToString) -> Error {
    Error::new(ErrorCode::InvalidArg, cause.to_string())
}

impl Backend for Llm {
    /// The model's files are in its version's folder.
    fn new(instance: &Instance) -> Result<Self, Error> {
        let own = instance.model();
        own.require_decoupled()?;
        let folder = own.folder().join(own.version().to_string());
        let vocabulary = own.shared(|| Vocabulary::read(&folder).map_err(invalid))?;
        // SAFETY: what is installed under a vendor's name is that vendor's library.
        let gpu = unsafe { gpu_infer_portable::Api::load() }?;
        let model =
            Model::load(gpu, &folder, own.parameter("devices")?.unwrap_or(1)).map_err(internal)?;
        let ((queue, arrivals), shared) = (mpsc::sync_channel(MOST_WAITING), vocabulary.clone());
        Ok(Self {
            vocabulary,
            worker: Some((queue, thread::spawn(move || serve(model, &shared, &arrivals)))),
        })
    }

    fn execute(&mut self, batch: &mut Vec<Request>) -> Result<(), Error> {
        let (queue, _) = self.worker.as_ref().ok_or_else(|| internal("the model has stopped"))?;
        for request in batch.drain(..) {
            match self.read(&request) {
                Ok((prompt, most)) => {
                    if let Err(TrySendError::Full(job)) =
                        queue.try_send(Job { request, prompt, most })
                    {
                        job.request.fail(Error::new(
                            ErrorCode::Unavailable,
                            "the queue is full; try again later",
                        ));
                    }
                }
                Err(error) => request.fail(error),
            }
        }
        Ok(())
    }
}

impl Llm {
    /// `max_tokens` is an input, or else a parameter.
    fn read(&self, request: &Request) -> Result<(Vec<u32>, usize), Error> {
        let prompt = request.input("text_input")?.at_most(MOST_BYTES)?.to_strings()?.concat();
        let most = match request.input("max_tokens") {
            Ok(input) => input.to_vec::<i32>()?.first().map(|&most| most.into()),
            Err(_) => request
                .parameter("max_tokens")?
                .map_or(Some(USUAL_TOKENS as i64), |most| most.as_i64()),
        };
        let most = most
            .and_then(|most| most.try_into().ok())
            .ok_or_else(|| invalid("max_tokens must be a whole number, from 0"))?;
        Ok((self.vocabulary.encode(&prompt).map_err(invalid)?, most))
    }
}

/// The devices' memory is free once the model has been unloaded.
impl Drop for Llm {
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.worker.take() {
            drop(queue);
            thread.join().ok();
        }
    }
}

fn serve(mut model: Model, vocabulary: &Vocabulary, arrivals: &Receiver<Job>) {
    let mut open: VecDeque<(Request, Generation)> = VecDeque::new();
    loop {
        let arrival = match open.len() {
            0 => match arrivals.recv() {
                Ok(job) => Some(job),
                Err(_) => return,
            },
            1..MOST_OPEN => arrivals.try_recv().ok(),
            _ => None,
        };
        if let Some(Job { request, prompt, most }) = arrival {
            match vocabulary.generation(&model, prompt, most) {
                Ok(generation) => open.push_back((request, generation)),
                Err(cause) => request.fail(internal(cause)),
            }
        }
        if let Some((mut request, mut generation)) = open.pop_front() {
            match step(&mut model, &mut request, &mut generation) {
                Ok(true) => open.push_back((request, generation)),
                Ok(false) => request.finish(),
                Err(error) => request.fail(error),
            }
        }
    }
}

/// Whether the text goes on.
fn step(
    model: &mut Model,
    request: &mut Request,
    generation: &mut Generation,
) -> Result<bool, Error> {
    if request.is_cancelled() {
        return Err(Error::new(ErrorCode::Cancelled, "the request was cancelled"));
    }
    let Some(text) = generation.step(model).map_err(internal)? else { return Ok(false) };
    if !text.is_empty() {
        request.send(|_, response| response.output_strings("text_output", &[1], &[text]))?;
    }
    Ok(true)
}

gpu_infer_triton::backend!(Llm);
