//! Copies and memsets that HIP runs at the wrong time, or that harm a capture. An empty one is left
//! out of a stream: all versions fail to capture some, and HIP 6 crashes on the graphs of others.

use super::Hip;
use super::capture::{Uncaptured, is_capturing, relaxed};
use super::devices::{check_device, current_device, on_device};
use super::legacy_stream::check_usable;
use super::seams::{across_mappings, copy_rows, crosses_a_seam, slice_across_a_seam};
use crate::arguments::given;
use crate::failure::{Outcome, UNSUPPORTED};
use crate::generated::Copies;
use crate::raw::cudaMemcpyKind as Kind;
use crate::{cudaExtent, cudaMemcpy3DParms, cudaMemcpy3DPeerParms, cudaPitchedPtr, cudaStream_t};
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

const BETWEEN_DEVICES: Kind = Kind::cudaMemcpyDeviceToDevice;

/// From 6.2 a synchronous call during any capture fails, and invalidates every capture on every
/// device. Its asynchronous twin in the null stream, followed by a wait, does neither.
pub unsafe fn synchronous(
    hip: &Hip,
    at_once: &dyn Fn() -> Outcome,
    queued: &dyn Fn() -> Outcome,
) -> Outcome {
    match Uncaptured::enter(hip) {
        Some(_no_capture) => at_once(),
        None => in_the_null_stream(hip, queued),
    }
}

unsafe fn in_the_null_stream(hip: &Hip, queued: &dyn Fn() -> Outcome) -> Outcome {
    check_usable(hip)?;
    relaxed(hip, || queued().and_then(|()| hip.twins.cudaStreamSynchronize(null_mut())))
}

unsafe fn copy_rows_and_wait(hip: &Hip, copy: &cudaMemcpy3DParms) -> Outcome {
    in_the_null_stream(hip, &|| copy_rows(hip, copy, null_mut()))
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
/// versions wait only for the current one's. Waiting for a device would invalidate every capture.
unsafe fn after_all_work_on(hip: &Hip, peers: [c_int; 2], copy: &dyn Fn() -> Outcome) -> Outcome {
    let _no_capture = Uncaptured::enter(hip).ok_or(UNSUPPORTED)?;
    for device in [peers[0], peers[1], current_device(hip)?] {
        on_device(hip, device, || hip.twins.cudaDeviceSynchronize())?;
    }
    copy()?;
    hip.twins.cudaStreamSynchronize(null_mut())
}

fn plain_copy(peer: &cudaMemcpy3DPeerParms) -> cudaMemcpy3DParms {
    let &cudaMemcpy3DPeerParms {
        srcArray, srcPos, srcPtr, dstArray, dstPos, dstPtr, extent, ..
    } = peer;
    cudaMemcpy3DParms {
        srcArray,
        srcPos,
        srcPtr,
        dstArray,
        dstPos,
        dstPtr,
        extent,
        kind: BETWEEN_DEVICES,
    }
}

impl Copies for Hip {
    unsafe fn cudaMemcpy(
        &self,
        to: *mut c_void,
        from: *const c_void,
        size: usize,
        kind: Kind,
    ) -> Outcome {
        across_mappings(to, from, size, move |at, size| {
            synchronous(
                self,
                &|| {
                    self.twins.cudaMemcpy(
                        to.wrapping_byte_add(at),
                        from.wrapping_byte_add(at),
                        size,
                        kind,
                    )
                },
                &|| {
                    self.twins.cudaMemcpyAsync(
                        to.wrapping_byte_add(at),
                        from.wrapping_byte_add(at),
                        size,
                        kind,
                        null_mut(),
                    )
                },
            )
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
        if size == 0 {
            return Ok(());
        }
        across_mappings(to, from, size, move |at, size| {
            self.twins.cudaMemcpyAsync(
                to.wrapping_byte_add(at),
                from.wrapping_byte_add(at),
                size,
                kind,
                stream,
            )
        })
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
        if let Some(copy) = slice_across_a_seam(to, to_pitch, from, from_pitch, width, height, kind)
        {
            return copy_rows_and_wait(self, &copy);
        }
        synchronous(
            self,
            &|| self.twins.cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, kind),
            &|| {
                self.twins.cudaMemcpy2DAsync(
                    to,
                    to_pitch,
                    from,
                    from_pitch,
                    width,
                    height,
                    kind,
                    null_mut(),
                )
            },
        )
    }

    unsafe fn cudaMemcpy3D(&self, copy: *const cudaMemcpy3DParms) -> Outcome {
        let copy = given(copy)?;
        if crosses_a_seam(copy) {
            return copy_rows_and_wait(self, copy);
        }
        synchronous(self, &|| self.twins.cudaMemcpy3D(copy), &|| {
            self.twins.cudaMemcpy3DAsync(copy, null_mut())
        })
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
        if width == 0 || height == 0 {
            return Ok(());
        }
        if let Some(copy) = slice_across_a_seam(to, to_pitch, from, from_pitch, width, height, kind)
        {
            return copy_rows(self, &copy, stream);
        }
        self.twins.cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, stream)
    }

    unsafe fn cudaMemcpy3DAsync(
        &self,
        copy: *const cudaMemcpy3DParms,
        stream: cudaStream_t,
    ) -> Outcome {
        let copy = given(copy)?;
        if is_empty(copy.extent) {
            Ok(())
        } else if crosses_a_seam(copy) {
            copy_rows(self, copy, stream)
        } else {
            self.twins.cudaMemcpy3DAsync(copy, stream)
        }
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
        if !is_capturing(self, stream)? {
            return self.twins.cudaMemcpyPeerAsync(to, to_device, from, from_device, size, stream);
        }
        check_device(self, to_device).and(check_device(self, from_device))?;
        self.cudaMemcpyAsync(to, from, size, BETWEEN_DEVICES, stream)
    }

    unsafe fn cudaMemcpy3DPeerAsync(
        &self,
        copy: *const cudaMemcpy3DPeerParms,
        stream: cudaStream_t,
    ) -> Outcome {
        let copy = given(copy)?;
        check_device(self, copy.dstDevice).and(check_device(self, copy.srcDevice))?;
        self.cudaMemcpy3DAsync(&plain_copy(copy), stream)
    }

    unsafe fn cudaMemcpyPeer(
        &self,
        to: *mut c_void,
        to_device: c_int,
        from: *const c_void,
        from_device: c_int,
        size: usize,
    ) -> Outcome {
        let copy =
            || self.twins.cudaMemcpyPeerAsync(to, to_device, from, from_device, size, null_mut());
        after_all_work_on(self, [to_device, from_device], &copy)
    }

    unsafe fn cudaMemcpy3DPeer(&self, copy: *const cudaMemcpy3DPeerParms) -> Outcome {
        let copy = given(copy)?;
        after_all_work_on(self, [copy.dstDevice, copy.srcDevice], &|| {
            self.cudaMemcpy3DPeerAsync(copy, null_mut())
        })
    }
}
