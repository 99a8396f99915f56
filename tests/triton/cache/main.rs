//! A response cache that exercises the cache's API. It is not to be copied: Triton's key has no shapes,
//! so it can answer a request from another of the same bytes.

mod response;
mod store;

use gpu_infer_sys::triton::*;
use std::ffi::{CStr, c_char};
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use store::Store;

const DEFAULT_SIZE: usize = 64 << 20;

const _: plugin::TRITONCACHE_CacheInitialize = TRITONCACHE_CacheInitialize;
const _: plugin::TRITONCACHE_CacheFinalize = TRITONCACHE_CacheFinalize;
const _: plugin::TRITONCACHE_CacheInsert = TRITONCACHE_CacheInsert;
const _: plugin::TRITONCACHE_CacheLookup = TRITONCACHE_CacheLookup;

#[unsafe(no_mangle)]
unsafe extern "C" fn TRITONCACHE_CacheInitialize(
    cache: *mut *mut TRITONCACHE_Cache,
    config: *const c_char,
) -> *mut TRITONSERVER_Error {
    // SAFETY: Triton passes a C string, and a live place for the result.
    unsafe {
        plugin::guard(|_| {
            let store = Store::new(size_in(CStr::from_ptr(config))?);
            *cache = Box::into_raw(Box::new(Mutex::new(store))).cast();
            Ok(())
        })
    }
}

/// The stock server passes each setting as a string, and an embedding program may pass a number.
fn size_in(config: &CStr) -> Result<usize, Error> {
    let invalid = |message: String| Error::new(ErrorCode::InvalidArg, message);
    let config: serde_json::Value = serde_json::from_slice(config.to_bytes())
        .map_err(|error| invalid(format!("the cache's settings are not JSON: {error}")))?;
    let Some(size) = config.get("size") else { return Ok(DEFAULT_SIZE) };
    let text = size.as_str().map_or_else(|| size.to_string(), str::to_owned);
    text.trim()
        .parse()
        .map_err(|_| invalid(format!("the cache's size is {size}; give a number of bytes")))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn TRITONCACHE_CacheFinalize(
    cache: *mut TRITONCACHE_Cache,
) -> *mut TRITONSERVER_Error {
    // SAFETY: this is the box from `TRITONCACHE_CacheInitialize`, which Triton is done with.
    drop(unsafe { Box::from_raw(cache.cast::<Mutex<Store>>()) });
    ptr::null_mut()
}

/// Triton tells the sizes, we point the entry at our buffers, and Triton copies into them.
#[unsafe(no_mangle)]
unsafe extern "C" fn TRITONCACHE_CacheInsert(
    cache: *mut TRITONCACHE_Cache,
    key: *const c_char,
    entry: *mut TRITONCACHE_CacheEntry,
    allocator: *mut TRITONCACHE_Allocator,
) -> *mut TRITONSERVER_Error {
    // SAFETY: Triton's arguments are live, and each buffer has the size that it gave.
    unsafe {
        plugin::guard(|triton| {
            let attributes = Attributes::new(triton)?;
            let mut count = 0;
            triton.TRITONCACHE_CacheEntryBufferCount(entry, &mut count)?;
            let mut buffers = vec![Vec::new(); count];
            for (index, buffer) in buffers.iter_mut().enumerate() {
                let (mut base, mut size) = (ptr::null_mut(), 0);
                triton.TRITONCACHE_CacheEntryGetBuffer(entry, index, &mut base, attributes.raw)?;
                triton.TRITONSERVER_BufferAttributesByteSize(attributes.raw, &mut size)?;
                if size > lock(cache).capacity() {
                    return Ok(());
                }
                buffer.resize(size, 0);
                triton.TRITONCACHE_CacheEntrySetBuffer(
                    entry,
                    index,
                    buffer.as_mut_ptr().cast(),
                    attributes.raw,
                )?;
            }
            triton.TRITONCACHE_Copy(allocator, entry)?;
            if buffers.iter().all(|buffer| response::can_be_replayed(buffer)) {
                lock(cache).insert(CStr::from_ptr(key), buffers);
            }
            Ok(())
        })
    }
}

/// We point the entry at our buffers, and Triton copies out of them.
#[unsafe(no_mangle)]
unsafe extern "C" fn TRITONCACHE_CacheLookup(
    cache: *mut TRITONCACHE_Cache,
    key: *const c_char,
    entry: *mut TRITONCACHE_CacheEntry,
    allocator: *mut TRITONCACHE_Allocator,
) -> *mut TRITONSERVER_Error {
    // SAFETY: Triton's arguments are live, and the lock keeps the buffers until they are copied.
    unsafe {
        plugin::guard(|triton| {
            let mut store = lock(cache);
            let buffers = store.get(CStr::from_ptr(key));
            let buffers = buffers.ok_or_else(|| Error::new(ErrorCode::NotFound, "not cached"))?;
            let attributes = Attributes::new(triton)?;
            for buffer in buffers {
                triton.TRITONSERVER_BufferAttributesSetByteSize(attributes.raw, buffer.len())?;
                triton.TRITONCACHE_CacheEntryAddBuffer(
                    entry,
                    buffer.as_mut_ptr().cast(),
                    attributes.raw,
                )?;
            }
            triton.TRITONCACHE_Copy(allocator, entry)
        })
    }
}

unsafe fn lock<'a>(cache: *mut TRITONCACHE_Cache) -> MutexGuard<'a, Store> {
    // SAFETY: this is the box from `TRITONCACHE_CacheInitialize`.
    unsafe { &*cache.cast::<Mutex<Store>>() }.lock().unwrap_or_else(PoisonError::into_inner)
}

/// New attributes describe host memory.
struct Attributes {
    triton: &'static Api,
    raw: *mut TRITONSERVER_BufferAttributes,
}

impl Attributes {
    fn new(triton: &'static Api) -> Result<Self, Error> {
        let mut raw = ptr::null_mut();
        // SAFETY: the pointer is to a live value.
        unsafe { triton.TRITONSERVER_BufferAttributesNew(&mut raw) }?;
        Ok(Self { triton, raw })
    }
}

impl Drop for Attributes {
    fn drop(&mut self) {
        // SAFETY: they are ours, and entries keep copies. Deleting them cannot fail.
        unsafe { self.triton.TRITONSERVER_BufferAttributesDelete(self.raw) }.ok();
    }
}
