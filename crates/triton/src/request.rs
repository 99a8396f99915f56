//! A request, which its backend owns.

use crate::fate::Fate;
use crate::host::{api, caught, copied, invalid, log_failure, written};
use crate::name::Name;
use crate::{Input, Instance, Response, Value};
use gpu_infer_sys::triton::*;
use std::ptr::{null, null_mut};
use std::sync::Arc;

/// A client's request. It gets one final response and one release, whatever becomes of this value:
/// one that is dropped unanswered gets an error.
pub struct Request {
    pub(crate) fate: Arc<Fate>,
}

/// A request's place in a sequence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sequence {
    /// The correlation id: a number or a string.
    pub id: Value,
    /// Whether the sequence starts with this request.
    pub is_first: bool,
    /// Whether it ends with this request.
    pub is_last: bool,
}

impl Request {
    /// # Safety
    /// The request must be live, and ours to release.
    pub(crate) unsafe fn new(
        raw: *mut TRITONBACKEND_Request,
        instance: Arc<Instance>,
        start: u64,
    ) -> Self {
        // SAFETY: passed on to the caller.
        Self { fate: Arc::new(unsafe { Fate::new(raw, instance, start) }) }
    }

    /// Sends the final response, to which `fill` adds the outputs, and releases the request. If `fill`
    /// fails or panics, the client gets that error instead.
    pub fn answer(self, fill: impl FnOnce(&Self, &mut Response) -> Result<(), Error>) {
        if let Err(error) = self.respond(true, fill) {
            self.fail(error);
        }
    }

    /// Sends one of a stream's responses, for a decoupled model. If `fill` fails or panics, nothing is
    /// sent. End the stream with [`finish`](Self::finish), [`answer`](Self::answer) or [`fail`](Self::fail).
    pub fn send(
        &mut self,
        fill: impl FnOnce(&Self, &mut Response) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.fate.instance.model().require_decoupled()?;
        self.respond(false, fill)
    }

    /// Ends a stream with success. A model that is not decoupled answers with no outputs.
    pub fn finish(self) {
        match self.fate.instance.model().require_decoupled() {
            Ok(()) => self.fate.send_the_end().unwrap_or_else(|error| self.fail(error)),
            Err(_) => self.answer(|_, _| Ok(())),
        }
    }

    /// Gives the client this error as its final response, and releases the request.
    pub fn fail(self, error: Error) {
        self.fate.settle(|| error);
    }

    fn respond(
        &self,
        is_final: bool,
        fill: impl FnOnce(&Self, &mut Response) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // SAFETY: the request is live, and the response is either sent or deleted.
        self.fate.with(|request| unsafe {
            let raw = written(null_mut(), |out| api().TRITONBACKEND_ResponseNew(out, request))?;
            let mut response = Response::new(raw, self);
            match caught(|| fill(self, &mut response)).and(response.fault) {
                Ok(()) => self.fate.send(raw, is_final),
                failure => {
                    log_failure(api().TRITONBACKEND_ResponseDelete(raw));
                    failure
                }
            }
        })
    }

    /// Describes an input, whose shape has been checked against its bytes. It copies nothing.
    pub fn input(&self, name: &str) -> Result<Input<'_>, Error> {
        let name = Name::new(name)?;
        // SAFETY: the request is live, and so is its input.
        self.fate.with(|raw| unsafe {
            Input::new(
                self,
                written(null_mut(), |out| {
                    api().TRITONBACKEND_RequestInput(raw, name.as_ptr(), out)
                })?,
                name,
            )
        })
    }

    /// Whether the client asked for this output. One that names none asks for all.
    pub fn wants(&self, output: &str) -> Result<bool, Error> {
        // SAFETY: the request is live, and each name is a C string.
        self.fate.with(|raw| unsafe {
            for index in 0..written(0, |out| api().TRITONBACKEND_RequestOutputCount(raw, out))? {
                let name =
                    written(null(), |out| api().TRITONBACKEND_RequestOutputName(raw, index, out))?;
                if std::ffi::CStr::from_ptr(name).to_bytes() == output.as_bytes() {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    /// One of the request's own parameters: a string, a number or a boolean.
    pub fn parameter(&self, name: &str) -> Result<Option<Value>, Error> {
        // SAFETY: the request is live, and a value has the type that comes with it.
        self.fate.with(|raw| unsafe {
            for index in 0..written(0, |out| api().TRITONBACKEND_RequestParameterCount(raw, out))? {
                let (mut key, mut kind, mut value) = (null(), Default::default(), null());
                api()
                    .TRITONBACKEND_RequestParameter(raw, index, &mut key, &mut kind, &mut value)?;
                if copied(key) == name {
                    return Ok(Some(match ParameterType::try_from(kind) {
                        Ok(ParameterType::String) => copied(value.cast()).into(),
                        Ok(ParameterType::Int) => value.cast::<i64>().read().into(),
                        Ok(ParameterType::Bool) => value.cast::<bool>().read().into(),
                        Ok(ParameterType::Double) => value.cast::<f64>().read().into(),
                        _ => {
                            return Err(invalid(format!(
                                "{name:?} is {kind}; send a string, a number or a boolean"
                            )));
                        }
                    }));
                }
            }
            Ok(None)
        })
    }

    /// The id that the client gave it, which may be empty.
    pub fn id(&self) -> Result<String, Error> {
        // SAFETY: the request is live, and its id is a C string.
        self.fate.with(|raw| unsafe {
            Ok(copied(written(null(), |out| api().TRITONBACKEND_RequestId(raw, out))?))
        })
    }

    /// `None` for a request that is in no sequence.
    pub fn sequence(&self) -> Result<Option<Sequence>, Error> {
        // SAFETY: the request is live. Each of the two calls fails for an id of the other type.
        self.fate.with(|raw| unsafe {
            let id: Value =
                match written(0, |out| api().TRITONBACKEND_RequestCorrelationId(raw, out)) {
                    Ok(number) => number.into(),
                    Err(_) => copied(written(null(), |out| {
                        api().TRITONBACKEND_RequestCorrelationIdString(raw, out)
                    })?)
                    .into(),
                };
            let flags = written(0, |out| api().TRITONBACKEND_RequestFlags(raw, out))?;
            let is_first = flags & TRITONSERVER_REQUEST_FLAG_SEQUENCE_START != 0;
            let is_last = flags & TRITONSERVER_REQUEST_FLAG_SEQUENCE_END != 0;
            Ok((id != 0 && id != "").then_some(Sequence { id, is_first, is_last }))
        })
    }

    /// Whether nobody waits for it any more: its client has cancelled it, or its model was unloaded.
    pub fn is_cancelled(&self) -> bool {
        // SAFETY: the request is live.
        let ask =
            |raw| written(false, |out| unsafe { api().TRITONBACKEND_RequestIsCancelled(raw, out) });
        self.fate.with(ask).unwrap_or(true)
    }

    /// The request, which is live as long as this value, or null if its model has taken it back.
    /// Neither answer nor release it yourself.
    pub fn raw(&self) -> *mut TRITONBACKEND_Request {
        self.fate.lend();
        self.fate.lease.raw()
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        self.fate
            .settle(|| Error::new(ErrorCode::Internal, "the backend did not answer the request"));
    }
}
