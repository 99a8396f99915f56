//! NCCL's API, served by NCCL or RCCL. They number their enums alike, and RCCL's configuration is the
//! start of NCCL's.

use super::error::{Cause, LibraryError};
use super::{Vendor, hip_stream, with_advice};
use crate::{Runtime, cudaStream_t};
use gpu_infer_sys::nccl::raw::{self, ncclResult_t as Status};
use gpu_infer_sys::nccl::{self, ncclComm_t, ncclConfig_t, ncclUniqueId, ncclWindow_t};
use gpu_infer_sys::{CallError, LoadError, rccl};
use std::ffi::{c_char, c_int, c_void};

/// The failure of a call to [`Collectives`].
pub type CollectivesError = LibraryError<Status>;

/// The calls between devices of [`Api::collectives`](crate::Api::collectives), with NCCL's names,
/// types and numbers.
#[derive(Debug)]
pub struct Collectives {
    library: Vendor<nccl::Api, rccl::Api>,
}

impl Collectives {
    /// # Safety
    /// As for `Api::collectives`.
    pub(crate) unsafe fn load(runtime: Runtime) -> Result<Self, LoadError> {
        let major = runtime.major();
        // SAFETY: passed on to the caller.
        let library = unsafe {
            match runtime.is_hip() {
                true => rccl::Api::load_for_runtime(major).map(|api| Vendor::Amd(api.into())),
                false => nccl::Api::load_for_runtime(major).map(|api| Vendor::Nvidia(api.into())),
            }
        };
        let packages = match runtime.is_hip() {
            true => format!("the package rccl of ROCm {major}, or Debian's librccl1"),
            false => format!("NVIDIA's package libnccl2 or the wheel nvidia-nccl-cu{major}"),
        };
        Ok(Self { library: library.map_err(|error| with_advice(error, &packages))? })
    }

    common_methods!();

    /// A status in words.
    ///
    /// # Safety
    ///
    /// It has no conditions, and is unsafe only as its siblings are.
    pub unsafe fn ncclGetErrorString(
        &self,
        status: Status,
    ) -> Result<*const c_char, CollectivesError> {
        // SAFETY: both take any number.
        let text = unsafe {
            match &self.library {
                Vendor::Nvidia(api) => api.ncclGetErrorString(status),
                Vendor::Amd(api) => api.ncclGetErrorString(rccl::raw::ncclResult_t(status.0)),
            }
        };
        Ok(text.unwrap_or(c"an unknown status".as_ptr()))
    }

    twins! {
        CollectivesError;

        fn ncclGetVersion(version: *mut c_int) => ncclGetVersion(version);

        fn ncclGetUniqueId(uniqueId: *mut ncclUniqueId) => ncclGetUniqueId(uniqueId.cast());

        fn ncclCommInitRank(
            comm: *mut ncclComm_t, nranks: c_int, commId: ncclUniqueId, rank: c_int
        ) => ncclCommInitRank(
            comm.cast(), nranks, id(commId), rank
        );

        fn ncclCommInitRankConfig(
            comm: *mut ncclComm_t, nranks: c_int, commId: ncclUniqueId, rank: c_int, config: *mut ncclConfig_t
        ) => ncclCommInitRankConfig(
            comm.cast(), nranks, id(commId), rank, config.cast()
        );

        fn ncclCommInitAll(
            comm: *mut ncclComm_t, ndev: c_int, devlist: *const c_int
        ) => ncclCommInitAll(
            comm.cast(), ndev, devlist
        );

        fn ncclCommSplit(
            comm: ncclComm_t, color: c_int, key: c_int, newcomm: *mut ncclComm_t, config: *mut ncclConfig_t
        ) => ncclCommSplit(
            comm.cast(), color, key, newcomm.cast(), config.cast()
        );

        fn ncclCommFinalize(comm: ncclComm_t) => ncclCommFinalize(comm.cast());

        fn ncclCommDestroy(comm: ncclComm_t) => ncclCommDestroy(comm.cast());

        fn ncclCommAbort(comm: ncclComm_t) => ncclCommAbort(comm.cast());

        fn ncclCommGetAsyncError(
            comm: ncclComm_t, asyncError: *mut raw::ncclResult_t
        ) => ncclCommGetAsyncError(
            comm.cast(), asyncError.cast()
        );

        fn ncclCommCount(comm: ncclComm_t, count: *mut c_int) => ncclCommCount(comm.cast(), count);

        fn ncclCommUserRank(comm: ncclComm_t, rank: *mut c_int) => ncclCommUserRank(comm.cast(), rank);

        fn ncclMemAlloc(ptr: *mut *mut c_void, size: usize) => ncclMemAlloc(ptr, size);

        fn ncclMemFree(ptr: *mut c_void) => ncclMemFree(ptr);

        fn ncclCommRegister(
            comm: ncclComm_t, buff: *mut c_void, size: usize, handle: *mut *mut c_void
        ) => ncclCommRegister(
            comm.cast(), buff, size, handle
        );

        fn ncclCommDeregister(comm: ncclComm_t, handle: *mut c_void) => ncclCommDeregister(comm.cast(), handle);

        fn ncclCommWindowRegister(
            comm: ncclComm_t, buff: *mut c_void, size: usize, win: *mut ncclWindow_t, winFlags: c_int
        ) => ncclCommWindowRegister(
            comm.cast(), buff, size, win.cast(), winFlags
        );

        fn ncclCommWindowDeregister(
            comm: ncclComm_t, win: ncclWindow_t
        ) => ncclCommWindowDeregister(
            comm.cast(), win.cast()
        );

        fn ncclGroupStart() => ncclGroupStart();

        fn ncclGroupEnd() => ncclGroupEnd();

        fn ncclAllReduce(
            sendbuff: *const c_void, recvbuff: *mut c_void, count: usize, datatype: raw::ncclDataType_t,
            op: raw::ncclRedOp_t, comm: ncclComm_t, stream: cudaStream_t
        ) => ncclAllReduce(
            sendbuff, recvbuff, count, kind(datatype), operation(op), comm.cast(), hip_stream(stream)
        );

        fn ncclReduce(
            sendbuff: *const c_void, recvbuff: *mut c_void, count: usize, datatype: raw::ncclDataType_t,
            op: raw::ncclRedOp_t, root: c_int, comm: ncclComm_t, stream: cudaStream_t
        ) => ncclReduce(
            sendbuff, recvbuff, count, kind(datatype), operation(op), root, comm.cast(), hip_stream(stream)
        );

        fn ncclReduceScatter(
            sendbuff: *const c_void, recvbuff: *mut c_void, recvcount: usize, datatype: raw::ncclDataType_t,
            op: raw::ncclRedOp_t, comm: ncclComm_t, stream: cudaStream_t
        ) => ncclReduceScatter(
            sendbuff, recvbuff, recvcount, kind(datatype), operation(op), comm.cast(), hip_stream(stream)
        );

        fn ncclAllGather(
            sendbuff: *const c_void, recvbuff: *mut c_void, sendcount: usize, datatype: raw::ncclDataType_t,
            comm: ncclComm_t, stream: cudaStream_t
        ) => ncclAllGather(
            sendbuff, recvbuff, sendcount, kind(datatype), comm.cast(), hip_stream(stream)
        );

        fn ncclBroadcast(
            sendbuff: *const c_void, recvbuff: *mut c_void, count: usize, datatype: raw::ncclDataType_t,
            root: c_int, comm: ncclComm_t, stream: cudaStream_t
        ) => ncclBroadcast(
            sendbuff, recvbuff, count, kind(datatype), root, comm.cast(), hip_stream(stream)
        );

        fn ncclSend(
            sendbuff: *const c_void, count: usize, datatype: raw::ncclDataType_t, peer: c_int, comm: ncclComm_t,
            stream: cudaStream_t
        ) => ncclSend(
            sendbuff, count, kind(datatype), peer, comm.cast(), hip_stream(stream)
        );

        fn ncclRecv(
            recvbuff: *mut c_void, count: usize, datatype: raw::ncclDataType_t, peer: c_int, comm: ncclComm_t,
            stream: cudaStream_t
        ) => ncclRecv(
            recvbuff, count, kind(datatype), peer, comm.cast(), hip_stream(stream)
        );
    }
}

fn kind(ours: raw::ncclDataType_t) -> rccl::raw::ncclDataType_t {
    rccl::raw::ncclDataType_t(ours.0)
}

fn operation(ours: raw::ncclRedOp_t) -> rccl::raw::ncclRedOp_t {
    rccl::raw::ncclRedOp_t(ours.0)
}

fn id(ours: ncclUniqueId) -> rccl::ncclUniqueId {
    rccl::ncclUniqueId { internal: ours.internal }
}

impl From<CallError<Status>> for Cause<Status> {
    fn from(error: CallError<Status>) -> Self {
        Self::of(error, Status::ncclInvalidUsage, |status| (status, status.0))
    }
}

impl From<CallError<rccl::raw::ncclResult_t>> for Cause<Status> {
    fn from(error: CallError<rccl::raw::ncclResult_t>) -> Self {
        Self::of(error, Status::ncclInvalidUsage, |status| (raw::ncclResult_t(status.0), status.0))
    }
}
