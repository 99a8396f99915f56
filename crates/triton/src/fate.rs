//! What becomes of one request: one final response, its statistics, and one release.

use crate::Instance;
use crate::host::{api, log_failure, now, written};
use crate::lease::{Lease, unloaded};
use gpu_infer_sys::triton::*;
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

const FINAL: u32 = TRITONSERVER_RESPONSE_COMPLETE_FINAL;

/// The backend's `Request` has one, and so has the model, which settles it if it is unloaded first.
pub struct Fate {
    pub lease: Lease<TRITONBACKEND_Request>,
    pub instance: Arc<Instance>,
    start: u64,
    rows: u64,
    is_answered: AtomicBool,
    has_failed: AtomicBool,
    /// The backend has addresses within it, so only its `Request` may release it.
    is_lent: AtomicBool,
    pub last_response: AtomicU64,
}

impl Fate {
    /// # Safety
    /// The request must be live, and ours to release.
    pub unsafe fn new(
        raw: *mut TRITONBACKEND_Request,
        instance: Arc<Instance>,
        start: u64,
    ) -> Self {
        let rows = if instance.model().is_batched() {
            // SAFETY: passed on to the caller.
            unsafe { first_extent(raw) }.unwrap_or(1)
        } else {
            1
        };
        let [is_answered, has_failed, is_lent] = [false; 3].map(AtomicBool::new);
        Self {
            lease: Lease::new(raw),
            instance,
            start,
            rows,
            is_answered,
            has_failed,
            is_lent,
            last_response: start.into(),
        }
    }

    /// The request stays live, and nobody else answers it, until `work` returns.
    pub fn with<R>(
        &self,
        work: impl FnOnce(*mut TRITONBACKEND_Request) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.lease.with(|raw| if self.is_settled() { Err(unloaded()) } else { work(raw) })
    }

    pub fn lend(&self) {
        self.is_lent.store(true, SeqCst);
    }

    pub fn is_settled(&self) -> bool {
        self.is_answered.load(SeqCst)
    }

    pub fn rows_served(&self) -> u64 {
        if self.has_failed.load(SeqCst) { 0 } else { self.rows }
    }

    /// Triton takes the response, even if it then fails.
    ///
    /// # Safety
    /// The response must be new, and of this request, within `with`.
    pub unsafe fn send(
        &self,
        response: *mut TRITONBACKEND_Response,
        is_final: bool,
    ) -> Result<(), Error> {
        match is_final {
            true => self.is_answered.store(true, SeqCst),
            false => self.last_response.store(now(), SeqCst),
        }
        // SAFETY: passed on to the caller.
        unsafe {
            api().TRITONBACKEND_ResponseSend(response, if is_final { FINAL } else { 0 }, null_mut())
        }
    }

    /// Ends a stream with no further response.
    pub fn send_the_end(&self) -> Result<(), Error> {
        // SAFETY: the request is live, and the factory is ours.
        self.with(|raw| unsafe {
            let factory =
                written(null_mut(), |out| api().TRITONBACKEND_ResponseFactoryNew(out, raw))?;
            self.is_answered.store(true, SeqCst);
            let sent = api().TRITONBACKEND_ResponseFactorySendFlags(factory, FINAL);
            sent.and(api().TRITONBACKEND_ResponseFactoryDelete(factory))
        })
    }

    /// Gives the client this error unless it has its final response, and releases the request.
    pub fn settle(&self, error: impl FnOnce() -> Error) {
        if let Some(raw) = self.lease.end() {
            // SAFETY: the lease has just ended, so nobody else has the request.
            unsafe {
                self.fail(raw, error);
                self.release(raw);
            }
        }
    }

    /// As `settle`, for a request that the backend still holds. It leaves one that is in use.
    pub fn take_back(&self) {
        // SAFETY: nobody else uses the request meanwhile, and the lease ends if it is released.
        self.lease.end_if_idle(|raw| unsafe {
            self.fail(raw, unloaded);
            let is_free = !self.is_lent.load(SeqCst);
            if is_free {
                self.release(raw);
            }
            is_free
        });
    }

    /// The error goes in a response of its own, since a cache would replay outputs as a success.
    ///
    /// # Safety
    /// The request must be live, with no other user.
    unsafe fn fail(&self, raw: *mut TRITONBACKEND_Request, error: impl FnOnce() -> Error) {
        if self.is_answered.swap(true, SeqCst) {
            return;
        }
        self.has_failed.store(true, SeqCst);
        // SAFETY: sending takes the response, and leaves the error to us.
        let send = || unsafe {
            let error = error().into_raw(api())?;
            let response = written(null_mut(), |out| api().TRITONBACKEND_ResponseNew(out, raw));
            let sent = response
                .and_then(|response| api().TRITONBACKEND_ResponseSend(response, FINAL, error));
            api().TRITONSERVER_ErrorDelete(error)?;
            sent
        };
        log_failure(send());
    }

    /// # Safety
    /// The request must be live, and is Triton's afterwards.
    unsafe fn release(&self, raw: *mut TRITONBACKEND_Request) {
        let (start, end, success) = (self.start, now(), !self.has_failed.load(SeqCst));
        // SAFETY: passed on to the caller.
        unsafe {
            // An instance that has been removed has no statistics.
            let _ = self.instance.lease.with(|instance| {
                api().TRITONBACKEND_ModelInstanceReportStatistics(
                    instance, raw, success, start, start, end, end,
                )
            });
            log_failure(api().TRITONBACKEND_RequestRelease(raw, TRITONSERVER_REQUEST_RELEASE_ALL));
        }
    }
}

/// # Safety
/// The request must be live.
unsafe fn first_extent(raw: *mut TRITONBACKEND_Request) -> Option<u64> {
    let (mut extents, mut rank) = (null(), 0);
    // SAFETY: passed on to the caller, and the shape has that many extents.
    unsafe {
        let input =
            written(null_mut(), |out| api().TRITONBACKEND_RequestInputByIndex(raw, 0, out)).ok()?;
        api()
            .TRITONBACKEND_InputProperties(
                input,
                null_mut(),
                null_mut(),
                &mut extents,
                &mut rank,
                null_mut(),
                null_mut(),
            )
            .ok()?;
        (rank > 0).then(|| *extents as u64)
    }
}
