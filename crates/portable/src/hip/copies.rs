//! Copies. From 6.2 a synchronous one fails during any capture, and invalidates every capture on every
//! device. So each is queued in the null stream, and awaited. An empty one is left out of a stream: all
//! versions fail to capture some, and HIP 6 crashes on the graphs of others.

use super::capture::{is_capturing, position, relaxed};
use super::copy_nodes::one_row;
use super::devices::{await_device, check_device, current_device, on_device};
use super::memory::{device_of_memory, type_of};
use super::open_captures::{device_of_capture, is_any_open};
use super::seams::{across_mappings, copy_rows, crosses_a_seam};
use super::streams::device_of_stream;
use super::{Hip, is_before};
use crate::arguments::given;
use crate::failure::Outcome;
use crate::generated::{Copies, CopyNodes};
use crate::raw::{cudaMemcpyKind as Kind, cudaMemoryType as Type};
use crate::{cudaExtent, cudaMemcpy3DParms, cudaMemcpy3DPeerParms, cudaPitchedPtr, cudaStream_t};
use gpu_infer_sys::hip::v7 as native;
use std::collections::BTreeSet;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

const BETWEEN_DEVICES: Kind = Kind::cudaMemcpyDeviceToDevice;
/// HIP's own kind, which serves any memory.
pub const WITH_NO_KERNEL: Kind = Kind(native::raw::hipMemcpyKind::hipMemcpyDeviceToDeviceNoCU.0);

/// Ends a synchronous call. One that stays within the devices' own memory does not wait for its work.
pub unsafe fn await_null_stream(hip: &Hip, memory: &[*const c_void]) -> Outcome {
    if !memory.is_empty()
        && memory.iter().all(|&memory| type_of(hip, memory) == Ok(Type::cudaMemoryTypeDevice))
    {
        return Ok(());
    }
    relaxed(hip, || hip.twins.cudaStreamSynchronize(null_mut()))
}

/// CUDA has done a copy within the host when its call returns. All versions only queue one between
/// pinned buffers.
unsafe fn await_if_within_the_host(
    hip: &Hip,
    memory: [*const c_void; 2],
    kind: Kind,
    stream: cudaStream_t,
) -> Outcome {
    let is_pinned = |memory: *const c_void| type_of(hip, memory) == Ok(Type::cudaMemoryTypeHost);
    let is_within = kind == Kind::cudaMemcpyHostToHost
        || (kind == Kind::cudaMemcpyDefault && memory.into_iter().all(is_pinned));
    if is_within && !is_capturing(hip, stream)? {
        relaxed(hip, || hip.twins.cudaStreamSynchronize(stream))
    } else {
        Ok(())
    }
}

/// Tells whether it has captured the copy. A linear node with another device's memory overtakes kernels
/// in HIP 6, and crashes HIP 7. A 3D node behind an empty one does neither, but in HIP 7 it loses its order
/// if it has pinned memory. There a linear node that takes no kernel keeps it.
unsafe fn capture_if_far(
    hip: &Hip,
    copy: &cudaMemcpy3DParms,
    stream: cudaStream_t,
) -> Outcome<bool> {
    let Some(mut position) = position(hip, stream)? else { return Ok(false) };
    let device = device_of_capture(hip, position.capture)
        .map_or_else(|| device_of_stream(hip, stream), Ok)?;
    // HIP 7 prepares a copy for its stream's device, as it does a memset.
    let is_abroad = !is_before(hip, 7, 0) && device_of_stream(hip, stream)? != device;
    if !is_abroad && !is_far(hip, copy, device) {
        return Ok(false);
    }
    on_device(hip, device, || {
        position.append_nothing(hip)?;
        if !is_before(hip, 7, 0) && has_pinned_memory(hip, copy) {
            let (to, from) = (copy.dstPtr.ptr, copy.srcPtr.ptr);
            return hip.twins.cudaMemcpyAsync(to, from, copy.extent.width, WITH_NO_KERNEL, stream);
        }
        position.append(hip, |node, graph, after, count| {
            hip.cudaGraphAddMemcpyNode(node, graph, after, count, copy)
        })
    })?;
    Ok(true)
}

/// Whether it has memory of any other device.
pub unsafe fn is_far(hip: &Hip, copy: &cudaMemcpy3DParms, device: c_int) -> bool {
    [copy.dstPtr.ptr, copy.srcPtr.ptr]
        .into_iter()
        .any(|side| device_of_memory(hip, side).is_some_and(|its| its != device))
}

pub unsafe fn has_pinned_memory(hip: &Hip, copy: &cudaMemcpy3DParms) -> bool {
    [copy.dstPtr.ptr, copy.srcPtr.ptr]
        .into_iter()
        .any(|side| type_of(hip, side) == Ok(Type::cudaMemoryTypeHost))
}

pub fn one_slice(
    to: *mut c_void,
    to_pitch: usize,
    from: *const c_void,
    from_pitch: usize,
    width: usize,
    height: usize,
    kind: Kind,
) -> cudaMemcpy3DParms {
    let rows = |ptr, pitch| cudaPitchedPtr { ptr, pitch, xsize: width, ysize: height };
    cudaMemcpy3DParms {
        dstPtr: rows(to, to_pitch),
        srcPtr: rows(from.cast_mut(), from_pitch),
        extent: cudaExtent { width, height, depth: 1 },
        kind,
        ..Default::default()
    }
}

pub fn is_empty(extent: cudaExtent) -> bool {
    extent.width == 0 || extent.height == 0 || extent.depth == 0
}

/// CUDA orders a synchronous peer copy against all work on both devices and on the current one. All
/// versions wait only for the current one's null stream.
unsafe fn after_all_work_on(
    hip: &Hip,
    peers: [c_int; 2],
    copy: impl FnOnce() -> Outcome,
) -> Outcome {
    for device in BTreeSet::from([peers[0], peers[1], current_device(hip)?]) {
        on_device(hip, device, || await_device(hip))?;
    }
    copy().and_then(|()| await_null_stream(hip, &[]))
}

impl Copies for Hip {
    unsafe fn cudaMemcpy(
        &self,
        to: *mut c_void,
        from: *const c_void,
        size: usize,
        kind: Kind,
    ) -> Outcome {
        // The legacy stream cannot be used then, and HIP says so.
        if is_any_open(self, |device, is_blocking| {
            is_blocking && Ok(device) == current_device(self)
        }) {
            return self.twins.cudaMemcpy(to, from, size, kind);
        }
        across_mappings(self, [to, from], size, |at, size| {
            let (to, from, kind) = (
                to.wrapping_byte_add(at),
                from.wrapping_byte_add(at),
                native::raw::hipMemcpyKind(kind.0),
            );
            self.natives.hipMemcpyWithStream(to, from, size, kind, null_mut())
        })
    }

    unsafe fn cudaMemcpyAsync(
        &self,
        to: *mut c_void,
        from: *const c_void,
        size: usize,
        kind: Kind,
        stream: cudaStream_t,
    ) -> Outcome {
        if size == 0 || capture_if_far(self, &one_row(to, from, size, kind), stream)? {
            return Ok(());
        }
        across_mappings(self, [to, from], size, |at, size| {
            self.twins.cudaMemcpyAsync(
                to.wrapping_byte_add(at),
                from.wrapping_byte_add(at),
                size,
                kind,
                stream,
            )
        })?;
        await_if_within_the_host(self, [to, from], kind, stream)
    }

    unsafe fn cudaMemcpy2D(
        &self,
        to: *mut c_void,
        to_pitch: usize,
        from: *const c_void,
        from_pitch: usize,
        width: usize,
        height: usize,
        kind: Kind,
    ) -> Outcome {
        self.cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, null_mut())?;
        await_null_stream(self, &[to, from])
    }

    unsafe fn cudaMemcpy2DAsync(
        &self,
        to: *mut c_void,
        to_pitch: usize,
        from: *const c_void,
        from_pitch: usize,
        width: usize,
        height: usize,
        kind: Kind,
        stream: cudaStream_t,
    ) -> Outcome {
        let copy = one_slice(to, to_pitch, from, from_pitch, width, height, kind);
        if is_empty(copy.extent) || crosses_a_seam(self, &copy) {
            return copy_rows(self, &copy, stream);
        }
        self.twins
            .cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, stream)?;
        await_if_within_the_host(self, [to, from], kind, stream)
    }

    unsafe fn cudaMemcpy3D(&self, copy: *const cudaMemcpy3DParms) -> Outcome {
        self.cudaMemcpy3DAsync(copy, null_mut())?;
        await_null_stream(self, &[(*copy).dstPtr.ptr, (*copy).srcPtr.ptr])
    }

    unsafe fn cudaMemcpy3DAsync(
        &self,
        copy: *const cudaMemcpy3DParms,
        stream: cudaStream_t,
    ) -> Outcome {
        let copy = given(copy)?;
        if is_empty(copy.extent) || crosses_a_seam(self, copy) {
            return copy_rows(self, copy, stream);
        }
        self.twins.cudaMemcpy3DAsync(copy, stream)?;
        await_if_within_the_host(self, [copy.dstPtr.ptr, copy.srcPtr.ptr], copy.kind, stream)
    }

    /// All versions run their peer copies at once in a capturing stream. A plain copy is the same work.
    unsafe fn cudaMemcpyPeerAsync(
        &self,
        to: *mut c_void,
        to_device: c_int,
        from: *const c_void,
        from_device: c_int,
        size: usize,
        stream: cudaStream_t,
    ) -> Outcome {
        check_device(self, to_device).and(check_device(self, from_device))?;
        self.cudaMemcpyAsync(to, from, size, BETWEEN_DEVICES, stream)
    }

    unsafe fn cudaMemcpy3DPeerAsync(
        &self,
        copy: *const cudaMemcpy3DPeerParms,
        stream: cudaStream_t,
    ) -> Outcome {
        let &cudaMemcpy3DPeerParms {
            srcArray,
            srcPos,
            srcPtr,
            srcDevice,
            dstArray,
            dstPos,
            dstPtr,
            dstDevice,
            extent,
        } = given(copy)?;
        check_device(self, dstDevice).and(check_device(self, srcDevice))?;
        let kind = BETWEEN_DEVICES;
        self.cudaMemcpy3DAsync(
            &cudaMemcpy3DParms { srcArray, srcPos, srcPtr, dstArray, dstPos, dstPtr, extent, kind },
            stream,
        )
    }

    unsafe fn cudaMemcpyPeer(
        &self,
        to: *mut c_void,
        to_device: c_int,
        from: *const c_void,
        from_device: c_int,
        size: usize,
    ) -> Outcome {
        after_all_work_on(self, [to_device, from_device], || {
            self.cudaMemcpyAsync(to, from, size, BETWEEN_DEVICES, null_mut())
        })
    }

    unsafe fn cudaMemcpy3DPeer(&self, copy: *const cudaMemcpy3DPeerParms) -> Outcome {
        let copy = given(copy)?;
        after_all_work_on(self, [copy.dstDevice, copy.srcDevice], || {
            self.cudaMemcpy3DPeerAsync(copy, null_mut())
        })
    }
}
