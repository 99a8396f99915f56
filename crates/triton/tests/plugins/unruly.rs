//! A backend that does at random whatever safe code can do. A request's `SEED` picks its fate, and a
//! negative one has it held for good.

use gpu_infer_triton::{Backend, Error, ErrorCode, Instance, Request, Response};
use std::sync::Mutex;
use std::time::Duration;
use std::{mem, thread};

static FOR_GOOD: Mutex<Vec<Request>> = Mutex::new(Vec::new());

struct Unruly(Vec<Request>);

fn seed_of(request: &Request) -> i64 {
    request.input("SEED").unwrap().to_vec().unwrap()[0]
}

fn no_luck() -> Error {
    Error::new(ErrorCode::Internal, "no luck\0")
}

impl Backend for Unruly {
    fn new(_: &Instance) -> Result<Self, Error> {
        std::panic::set_hook(Box::new(|_| {}));
        Ok(Self(Vec::new()))
    }

    fn execute(&mut self, batch: &mut Vec<Request>) -> Result<(), Error> {
        while let Some(request) = batch.pop() {
            let seed = seed_of(&request);
            let mut dice = fastrand::Rng::with_seed(seed as u64);
            match if seed < 0 { seed } else { dice.i64(0..16) } {
                -1 => self.0.push(request),
                -2 => FOR_GOOD.lock().unwrap().push(request),
                -3 => mem::forget(request),
                -4 => drop(thread::spawn(move || use_it_too_late(request))),
                way @ 0..3 => {
                    batch.push(request);
                    assert!(way > 0, "on purpose");
                    return if way == 1 { Err(no_luck()) } else { Ok(()) };
                }
                3..9 => drop(thread::spawn(move || treat(request, dice))),
                _ => treat(request, dice),
            }
        }
        Ok(())
    }
}

impl Drop for Unruly {
    fn drop(&mut self) {
        panic!("on purpose");
    }
}

fn use_it_too_late(mut request: Request) {
    let input = request.input("SEED").unwrap();
    while !request.is_cancelled() {
        thread::sleep(Duration::from_millis(20));
    }
    thread::sleep(Duration::from_millis(300));
    let is_refused = input.to_vec::<i64>().is_err() && request.send(|_, _| Ok(())).is_err();
    request.answer(|_, response| response.output("ECHO", &[1], &[0_i64]));
    eprintln!("late use is refused: {is_refused}");
}

fn treat(mut request: Request, mut dice: fastrand::Rng) {
    for _ in 0..dice.u8(0..3) {
        thread::sleep(Duration::from_micros(dice.u64(0..300)));
        request.send(|request, response| fill(request, response, &mut dice)).ok();
    }
    match dice.u8(0..8) {
        0 => drop(request),
        1 => panic!("on purpose"),
        2 => request.fail(no_luck()),
        3 => request.finish(),
        _ => request.answer(|request, response| fill(request, response, &mut dice)),
    }
}

fn fill(request: &Request, response: &mut Response, dice: &mut fastrand::Rng) -> Result<(), Error> {
    let seed = [seed_of(request)];
    let mistake = match dice.u8(0..12) {
        0 => response.output("ECHO", &[-1], &seed),
        1 => response.output("ECHO", &[1 << 61, 8], &seed[..0]),
        2 => response.output("ECHO", &[1], &[1.0_f32]),
        3 => response.output("OTHER", &[1], &seed),
        4 => response.output_strings("ECHO", &[2], &["only one"]),
        5 => request.input("\0").map(drop),
        _ => Ok(()),
    };
    response.output("ECHO", &[1], &seed)?;
    match dice.u8(0..8) {
        0 => panic!("on purpose"),
        1 => response.output("ECHO", &[1], &seed),
        2 => mistake,
        _ => Ok(()),
    }
}

gpu_infer_triton::backend!(Unruly);
