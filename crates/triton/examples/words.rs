//! A backend that is shaped like a language model's: it takes strings, and a thread streams their
//! words back, one to a response. Install it as `<backends>/words/libtriton_words.so`.

use gpu_infer_triton::{Backend, Error, ErrorCode, Instance, Metric, Request};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

// Triton queues every response that its client has not read yet, and cannot tell how many those are.
// So only a limit on what a request produces bounds the server's memory.
const MOST_WORDS: usize = 4096;
const MOST_BYTES: usize = 64 << 10;
/// As many again may wait.
const MOST_STREAMS: usize = 256;

struct Words {
    queue: SyncSender<Stream>,
}

struct Stream {
    request: Request,
    /// The next one is the last.
    words: Vec<String>,
}

impl Backend for Words {
    fn new(instance: &Instance) -> Result<Self, Error> {
        let model = instance.model();
        model.require_decoupled()?;
        // It stands for a model's forward pass. With none, words outrun the server's HTTP threads, which lose them.
        let step = Duration::from_micros(model.parameter("step_microseconds")?.unwrap_or(1000));
        let counter = model.counter("words_sent_total", "Words sent")?;
        let (queue, arrivals) = mpsc::sync_channel(MOST_STREAMS);
        thread::spawn(move || serve(&arrivals, step, &counter));
        Ok(Self { queue })
    }

    fn execute(&mut self, batch: &mut Vec<Request>) -> Result<(), Error> {
        for request in batch.drain(..) {
            match words_of(&request) {
                Ok(words) => {
                    if let Err(mpsc::TrySendError::Full(stream)) =
                        self.queue.try_send(Stream { request, words })
                    {
                        stream.request.fail(Error::new(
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

fn words_of(request: &Request) -> Result<Vec<String>, Error> {
    let text = request.input("TEXT")?.at_most(MOST_BYTES)?.to_strings()?.join(" ");
    match text.split_whitespace().count() {
        ..=MOST_WORDS => Ok(text.split_whitespace().rev().map(str::to_owned).collect()),
        count => Err(Error::new(
            ErrorCode::InvalidArg,
            format!("TEXT has {count} words; send at most {MOST_WORDS}"),
        )),
    }
}

/// Takes one step for every open stream in turn, as continuous batching does.
fn serve(arrivals: &Receiver<Stream>, step: Duration, counter: &Metric) {
    while let Ok(first) = arrivals.recv() {
        let mut open = vec![first];
        while !open.is_empty() {
            thread::sleep(step);
            open.extend(arrivals.try_iter().take(MOST_STREAMS - open.len()));
            open = open.into_iter().filter_map(|stream| stream.step(counter)).collect();
        }
    }
}

impl Stream {
    /// Gives the stream back if it goes on.
    fn step(mut self, counter: &Metric) -> Option<Self> {
        let Some(word) = self.words.pop() else {
            self.request.finish();
            return None;
        };
        let sent = match self.request.is_cancelled() {
            true => Err(Error::new(ErrorCode::Cancelled, "the request was cancelled")),
            false => {
                self.request.send(|_, response| response.output_strings("WORD", &[1], &[word]))
            }
        };
        match sent.and_then(|()| counter.add(1.0)) {
            Ok(()) => return Some(self),
            Err(error) => self.request.fail(error),
        }
        None
    }
}

gpu_infer_triton::backend!(Words);
