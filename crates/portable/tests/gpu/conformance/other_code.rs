//! Another library, or a second copy of the crate, that uses the same runtime.

use super::*;

cases! {
    only_pretend one_copy_of_the_crate_copies_while_the_other_captures;
    only_pretend one_copy_of_the_crate_waits_for_another_device;
    only_pretend anothers_capture_survives_an_unload;
    only_pretend a_lent_event_is_destroyed_by_its_owner;
    only_pretend anothers_event_reuses_a_handle;
    only_pretend anothers_failure_is_the_last_error;
    only_pretend anothers_record_is_waited_for;
    one_device a_drivers_failure_is_not_the_last_error;
}

/// A thread-local capture of a non-blocking stream forbids nothing in other threads.
unsafe fn one_copy_of_the_crate_copies_while_the_other_captures() -> Outcome {
    beside_a_capture(in_the_second_copy(c"copy"))?;
    Ok(())
}

/// Waiting for device 1 does not concern a capture on device 0.
unsafe fn one_copy_of_the_crate_waits_for_another_device() -> Outcome {
    beside_a_capture(in_the_second_copy(c"wait_for_device_1"))?;
    Ok(())
}

/// Unloading a library does not concern a capture.
unsafe fn anothers_capture_survives_an_unload() -> Outcome {
    let (library, stream, mut graph) = (library_of(&image()?)?, stream()?, null_mut::<c_void>());
    assert_eq!(hip!(hipStreamBeginCapture(stream, LOCAL)), 0);
    let unloaded = spawn(move || {
        Ok(code(gpu().cudaLibraryUnload(library).and(gpu().cudaDeviceSynchronize())))
    })()?;
    assert_eq!(
        (unloaded, hip!(hipStreamEndCapture(stream, &raw mut graph)) == 0),
        (Code::cudaSuccess, true),
        "the unload, and whether the capture lived"
    );
    Ok(())
}

/// An event is its owner's to destroy. Here the host lends one to a plugin, which records it and later captures.
unsafe fn a_lent_event_is_destroyed_by_its_owner() -> Outcome {
    let (stream, mut lent) = (stream()?, null_mut::<c_void>());
    assert_eq!(hip!(hipEventCreate(&raw mut lent)), 0);
    gpu().cudaEventRecord(lent.cast(), stream)?;
    assert_eq!(hip!(hipEventSynchronize(lent)), 0);
    assert_eq!(hip!(hipEventDestroy(lent)), 0);
    capture_here(stream, || Ok(()))?;
    Ok(())
}

/// A new event has nothing to do with a destroyed one that had its address.
unsafe fn anothers_event_reuses_a_handle() -> Outcome {
    let (append, number, gate, own) = (appender()?, cell()?, cell()?, stream()?);
    let made = |count| -> Vec<_> {
        (0..count)
            .map(|_| {
                let mut event = null_mut::<c_void>();
                assert_eq!(hip!(hipEventCreate(&raw mut event)), 0);
                event
            })
            .collect()
    };
    let old = made(64);
    let lent = old.clone();
    spawn(move || {
        Ok(lent
            .iter()
            .try_for_each(|old| gpu().cudaEventRecord(old.cast(), cudaStreamPerThread))?)
    })()?;
    old.iter().for_each(|&old| assert_eq!(hip!(hipEventDestroy(old)), 0));
    let new =
        made(1024).into_iter().find(|new| old.contains(new)).expect("no address was used again");
    append.append_after(gate, number, 1, own)?;
    assert_eq!(hip!(hipEventRecord(new, own.cast::<c_void>())), 0);
    open_soon(gate);
    gpu().cudaEventSynchronize(new.cast())?;
    assert_eq!(value(number), 1, "after the event");
    Ok(())
}

/// The last error is the thread's, whoever made the call. A launch from compiled C++ reports its failure in no other way.
unsafe fn anothers_failure_is_the_last_error() -> Outcome {
    let launched =
        hip!(hipModuleLaunchKernel(kernel(c"append")?.0, 1, 1, 1, 2048, 1, 1, 0, NULL, NULL, NULL));
    assert_eq!(
        (launched != 0, gpu().cudaGetLastError().is_err()),
        (true, true),
        "the launch failed, and so did the check"
    );
    Ok(())
}

/// A wait is for the event's latest record, whoever made that.
unsafe fn anothers_record_is_waited_for() -> Outcome {
    let (append, number, gate, first, second, event) =
        (appender()?, cell()?, cell()?, stream()?, stream()?, event()?);
    spawn(move || Ok(gpu().cudaEventRecord(event, cudaStreamPerThread)?))()?;
    append.append_after(gate, number, 1, first)?;
    assert_eq!(hip!(hipEventRecord(event, first.cast::<c_void>())), 0);
    gpu().cudaStreamWaitEvent(second, event, 0)?;
    append.append(number, 2, second)?;
    open_soon(gate);
    gpu().cudaDeviceSynchronize()?;
    assert_eq!(value(number), 12, "the digits");
    Ok(())
}

/// Only the runtime's calls set the last error.
unsafe fn a_drivers_failure_is_not_the_last_error() -> Outcome {
    assert!(get!(cuMemAddressReserve(1 << 60, 0, 0, 0)).is_err(), "the reservation failed");
    gpu().cudaGetLastError()?;
    Ok(())
}
