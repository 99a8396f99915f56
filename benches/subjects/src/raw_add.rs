//! The backend `add` on the raw binding, with the same checks and statistics. A failure ends the benchmark.

// It is one C program, whose arguments are as the manual asks.
#![allow(unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks)]

use gpu_infer_sys::triton::*;
use std::ffi::CStr;
use std::ptr::{null, null_mut};
use std::slice;

#[unsafe(no_mangle)]
unsafe extern "C" fn TRITONBACKEND_ModelInstanceExecute(
    instance: *mut TRITONBACKEND_ModelInstance,
    requests: *mut *mut TRITONBACKEND_Request,
    count: u32,
) -> *mut TRITONSERVER_Error {
    plugin::guard(|triton| {
        let start = now();
        for &request in slice::from_raw_parts(requests, count as usize) {
            answer(triton, request)?;
            let end = now();
            triton.TRITONBACKEND_ModelInstanceReportStatistics(
                instance, request, true, start, start, end, end,
            )?;
            triton.TRITONBACKEND_RequestRelease(request, TRITONSERVER_REQUEST_RELEASE_ALL)?;
        }
        let end = now();
        triton.TRITONBACKEND_ModelInstanceReportBatchStatistics(
            instance,
            count.into(),
            start,
            start,
            end,
            end,
        )
    })
}

unsafe fn answer(triton: &Api, request: *mut TRITONBACKEND_Request) -> Result<(), Error> {
    let ((shape, mut sum), (other, right)) =
        (read(triton, request, c"INPUT0")?, read(triton, request, c"INPUT1")?);
    assert_eq!(shape, other);
    sum.iter_mut().zip(right).for_each(|(sum, right)| *sum += right);
    let (mut response, mut output, mut buffer, mut memory) =
        (null_mut(), null_mut(), null_mut(), MemoryType::Cpu.into());
    triton.TRITONBACKEND_ResponseNew(&mut response, request)?;
    triton.TRITONBACKEND_ResponseOutput(
        response,
        &mut output,
        c"OUTPUT0".as_ptr(),
        DataType::Fp32.into(),
        shape.as_ptr(),
        shape.len() as u32,
    )?;
    triton.TRITONBACKEND_OutputBuffer(
        output,
        &mut buffer,
        4 * sum.len() as u64,
        &mut memory,
        &mut 0,
    )?;
    buffer.copy_from(sum.as_ptr().cast(), 4 * sum.len());
    triton.TRITONBACKEND_ResponseSend(response, TRITONSERVER_RESPONSE_COMPLETE_FINAL, null_mut())
}

unsafe fn read(
    triton: &Api,
    request: *mut TRITONBACKEND_Request,
    name: &CStr,
) -> Result<(Vec<i64>, Vec<f32>), Error> {
    let (mut input, mut kind, mut extents, mut rank, mut size, mut count) =
        (null_mut(), Default::default(), null(), 0, 0, 0);
    triton.TRITONBACKEND_RequestInput(request, name.as_ptr(), &mut input)?;
    triton.TRITONBACKEND_InputProperties(
        input,
        null_mut(),
        &mut kind,
        &mut extents,
        &mut rank,
        &mut size,
        &mut count,
    )?;
    let shape = slice::from_raw_parts(extents, rank as usize).to_vec();
    assert!(kind == DataType::Fp32.into() && 4 * shape.iter().product::<i64>() as u64 == size);
    let (mut values, mut filled) = (vec![0.0_f32; size as usize / 4], 0);
    for index in 0..count {
        let (mut start, mut size, mut memory) = (null(), 0, MemoryType::Cpu.into());
        triton.TRITONBACKEND_InputBuffer(
            input,
            index,
            &mut start,
            &mut size,
            &mut memory,
            &mut 0,
        )?;
        start.copy_to(values.as_mut_ptr().byte_add(filled).cast(), size as usize);
        filled += size as usize;
    }
    Ok((shape, values))
}

unsafe fn now() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time);
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}
