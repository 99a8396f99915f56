//! What may cross the border of a capture, and what may go on beside one.

use super::*;

cases! {
    two_devices the_legacy_stream_of_another_device_stays_usable;
    two_devices a_stream_of_another_device_sets_and_copies_in_a_capture;
    one_device two_captures_cannot_merge;
    one_device empty_work_is_captured_as_nothing;
    two_devices a_kernel_comes_to_a_device_while_another_thread_captures;
    one_device images_come_and_go_during_a_capture;
    one_device a_graph_is_launched_while_another_thread_captures;
}

unsafe fn the_legacy_stream_of_another_device_stays_usable() -> Outcome {
    let blocking = get!(cudaStreamCreate())?;
    gpu().cudaSetDevice(1)?;
    let page = page()?;
    gpu().cudaStreamBeginCapture(blocking, RELAXED)?;
    assert_eq!(capture_state(NULL)?, cudaStreamCaptureStatus::cudaStreamCaptureStatusNone);
    let mut state = cudaStreamCaptureStatus::cudaStreamCaptureStatusActive.into();
    gpu().cudaStreamGetCaptureInfo(
        NULL,
        &mut state,
        null_mut(),
        null_mut(),
        null_mut(),
        null_mut(),
        null_mut(),
    )?;
    assert_eq!(state, cudaStreamCaptureStatus::cudaStreamCaptureStatusNone.into());
    gpu().cudaMemsetAsync(page, 7, 1, NULL)?;
    gpu().cudaStreamSynchronize(NULL)?;
    end_capture(blocking)?;
    assert_eq!(number(page)?, 7);
    Ok(())
}

unsafe fn a_stream_of_another_device_sets_and_copies_in_a_capture() -> Outcome {
    gpu().cudaDeviceEnablePeerAccess(1, 0)?;
    let (own, fork, [first, second]) = (stream()?, event()?, [page()?, page()?]);
    gpu().cudaSetDevice(1).and(gpu().cudaDeviceEnablePeerAccess(0, 0))?;
    let (other, join, [line, rows, slices]) = (stream()?, event()?, [page()?, page()?, page()?]);
    gpu().cudaSetDevice(0)?;
    gpu().cudaMemset(first, 4, 16).and(gpu().cudaDeviceSynchronize())?;
    let graph = capture(own, || {
        order(own, fork, other)?;
        gpu().cudaMemsetAsync(line, 1, 16, other)?;
        gpu().cudaMemset2DAsync(rows, 64, 2, 16, 2, other)?;
        gpu().cudaMemset3DAsync(pitched(slices), 3, BOX, other)?;
        gpu().cudaMemcpyAsync(second, first, 16, ANY_KIND, other)?;
        Ok(order(other, join, own)?)
    })?;
    replay(graph, 1, own)?;
    let marked =
        [rows_with(1, line)?, rows_with(2, rows)?, rows_with(3, slices)?, rows_with(4, second)?];
    assert_eq!(marked, [vec![0], vec![0, 1], vec![0, 1, 4, 5], vec![0]]);
    Ok(())
}

/// Begins a capture, and gives an event that was recorded in it behind some work.
unsafe fn captured_event(stream: cudaStream_t) -> Outcome<cudaEvent_t> {
    let event = get!(cudaEventCreate())?;
    let pinned = get!(cudaMallocHost(4))?;
    gpu().cudaStreamBeginCapture(stream, RELAXED)?;
    gpu().cudaMemsetAsync(pinned, 1, 4, stream)?;
    gpu().cudaEventRecord(event, stream)?;
    Ok(event)
}

unsafe fn two_captures_cannot_merge() -> Outcome {
    let [first, second] = [stream()?, stream()?];
    let event = captured_event(first)?;
    gpu().cudaStreamBeginCapture(second, RELAXED)?;
    let merged = code(gpu().cudaStreamWaitEvent(second, event, 0));
    assert_eq!(merged, Code::cudaErrorStreamCaptureMerge);
    Ok(())
}

unsafe fn empty_work_is_captured_as_nothing() -> Outcome {
    let [page, other] = [page()?, page_with(7)?];
    let append = kernel(c"append")?;
    let stream = stream()?;
    let flat = [
        cudaExtent { width: 0, ..BOX },
        cudaExtent { height: 0, ..BOX },
        cudaExtent { depth: 0, ..BOX },
    ];
    let graph = capture(stream, || {
        append.append(page, 1, FAST, stream)?;
        gpu().cudaMemcpyAsync(page, other, 0, ANY_KIND, stream)?;
        gpu().cudaMemsetAsync(page, 9, 0, stream)?;
        for [width, height] in [[0, 2], [16, 0]] {
            gpu().cudaMemcpy2DAsync(page, 64, other, 64, width, height, ANY_KIND, stream)?;
            gpu().cudaMemset2DAsync(page, 64, 9, width, height, stream)?;
        }
        for extent in flat {
            let copy = cudaMemcpy3DParms { extent, ..box_copy(page, other) };
            gpu().cudaMemcpy3DAsync(&copy, stream)?;
            gpu().cudaMemset3DAsync(pitched(page), 9, extent, stream)?;
        }
        Ok(append.append(page, 2, FAST, stream)?)
    })?;
    replay(graph, 1, stream)?;
    assert_eq!(number(page)?, 12);
    Ok(())
}

unsafe fn a_kernel_comes_to_a_device_while_another_thread_captures() -> Outcome {
    let append = kernel(c"append")?.0 as usize;
    gpu().cudaSetDevice(1)?;
    let [far, far_stream] = [page()? as usize, stream()? as usize];
    gpu().cudaSetDevice(0)?;
    let (page, stream) = (page()?, stream()?);
    let launch = move || {
        gpu().cudaSetDevice(1)?;
        Kernel(append as _).append(far as _, 5, FAST, far_stream as _)
    };
    let graph = capture(stream, || {
        gpu().cudaMemsetAsync(page, 7, 1, stream)?;
        Ok(thread::spawn(launch).join().unwrap()?)
    })?;
    replay(graph, 1, stream)?;
    gpu().cudaStreamSynchronize(far_stream as _)?;
    assert_eq!([number(page)?, number(far as _)?], [7, 5]);
    Ok(())
}

unsafe fn images_come_and_go_during_a_capture() -> Outcome {
    let image = image()?;
    let (page, stream) = (page()?, stream()?);
    let unwanted = library_of(&image)?;
    gpu().cudaStreamBeginCapture(stream, RELAXED)?;
    let append = Kernel(get!(cudaLibraryGetKernel(library_of(&image)?, c"append".as_ptr()))?);
    gpu().cudaLibraryUnload(unwanted)?;
    append.append(page, 7, FAST, stream)?;
    replay(end_capture(stream)?, 1, stream)?;
    assert_eq!(number(page)?, 7);
    Ok(())
}

unsafe fn a_graph_is_launched_while_another_thread_captures() -> Outcome {
    let append = kernel(c"append")?;
    let (page, stream) = (page()?, stream()?);
    let appending = |digit| capture(stream, || Ok(append.append(page, digit, FAST, stream)?));
    let executable = get!(cudaGraphInstantiate(appending(1)?, 0))? as usize;
    let others = [self::stream()? as usize, self::stream()? as usize];
    let launch = move |other| gpu().cudaGraphLaunch(executable as _, other as _);
    let graph = capture(stream, || {
        append.append(page, 2, FAST, stream)?;
        Ok(thread::spawn(move || others.into_iter().try_for_each(launch)).join().unwrap()?)
    })?;
    gpu().cudaDeviceSynchronize()?;
    replay(graph, 1, stream)?;
    assert_eq!(number(page)?, 112);
    Ok(())
}
