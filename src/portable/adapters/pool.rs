//! Memory pools.

use super::{cuda_12_location, fill, hip_location};
use crate::portable::*;

pub unsafe fn cudaMemPoolCreate(
    call: Call,
    pool: *mut cudaMemPool_t,
    properties: *const cudaMemPoolProps,
) -> Result<(), Error> {
    // SAFETY: the caller's pointer is null or to a live struct.
    let ours = unsafe { properties.as_ref() }.ok_or(call.unsupported())?;
    let kind = call.to_native(pairs::cudaMemAllocationType, ours.allocType.0)?;
    let handles = call.flags(pairs::cudaMemAllocationHandleType, ours.handleTypes.0)?;
    if call.is_hip() {
        // HIP has no field for it.
        call.flags(pairs::reserved_flags, u32::from(ours.usage))?;
        let native = hip::hipMemPoolProps {
            allocType: hip::raw::hipMemAllocationType(kind),
            handleTypes: hip::raw::hipMemAllocationHandleType(handles),
            location: hip_location(call, &ours.location)?,
            win32SecurityAttributes: ours.win32SecurityAttributes,
            maxSize: ours.maxSize,
            ..Default::default()
        };
        // SAFETY: `pool` is the caller's, and the struct is live.
        return unsafe { native!(call.hip.hipMemPoolCreate(pool.cast(), &native)) };
    }
    let native = cuda_12::cudaMemPoolProps {
        allocType: cuda_12::raw::cudaMemAllocationType(kind),
        handleTypes: cuda_12::raw::cudaMemAllocationHandleType(handles),
        location: cuda_12_location(call, &ours.location)?,
        win32SecurityAttributes: ours.win32SecurityAttributes,
        maxSize: ours.maxSize,
        usage: ours.usage,
        ..Default::default()
    };
    // SAFETY: as above.
    unsafe { native!(call.cuda_12.cudaMemPoolCreate(pool.cast(), &native)) }
}

pub unsafe fn cudaMemPoolSetAccess(
    call: Call,
    pool: cudaMemPool_t,
    list: *const cudaMemAccessDesc,
    count: usize,
) -> Result<(), Error> {
    let (mut for_hip, mut for_cuda) = (Vec::new(), Vec::new());
    for index in 0..count {
        // SAFETY: the caller's list is null, or has `count` entries.
        let ours = unsafe { list.as_ref().map(|_| &*list.add(index)) }.ok_or(call.unsupported())?;
        let flags = call.to_native(pairs::cudaMemAccessFlags, ours.flags.0)?;
        if call.is_hip() {
            let (location, flags) =
                (hip_location(call, &ours.location)?, hip::raw::hipMemAccessFlags(flags));
            for_hip.push(hip::hipMemAccessDesc { location, flags });
        } else {
            let (location, flags) =
                (cuda_12_location(call, &ours.location)?, cuda_12::raw::cudaMemAccessFlags(flags));
            for_cuda.push(cuda_12::cudaMemAccessDesc { location, flags });
        }
    }
    // SAFETY: this runtime's list has `count` entries.
    unsafe {
        if call.is_hip() {
            native!(call.hip.hipMemPoolSetAccess(pool.cast(), for_hip.as_ptr(), count))
        } else {
            native!(call.cuda_12.cudaMemPoolSetAccess(pool.cast(), for_cuda.as_ptr(), count))
        }
    }
}

pub unsafe fn cudaMemPoolGetAccess(
    call: Call,
    out: *mut raw::cudaMemAccessFlags,
    pool: cudaMemPool_t,
    location: *mut cudaMemLocation,
) -> Result<(), Error> {
    // SAFETY: the caller's pointers are null or to live values, and a raw enum is a `u32`.
    unsafe {
        let ours = location.as_ref().ok_or(call.unsupported())?;
        let ask = |to: *mut u32| match call.is_hip() {
            true => native!(call.hip.hipMemPoolGetAccess(
                to.cast(),
                pool.cast(),
                &mut hip_location(call, ours)?
            )),
            false => native!(call.cuda_12.cudaMemPoolGetAccess(
                to.cast(),
                pool.cast(),
                &mut cuda_12_location(call, ours)?
            )),
        };
        fill(out, ask, |&flags| {
            call.to_cuda(pairs::cudaMemAccessFlags, flags).map(raw::cudaMemAccessFlags)
        })
    }
}
