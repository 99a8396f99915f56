//! What `portable` remembers of handles does not grow. `scripts/bench` measures the whole process.

use super::*;

cases! {
    one_device threads_make_and_destroy_everything_and_nothing_is_left;
}

unsafe fn cycle(image: &[u8], page: Pointer) -> Outcome {
    let (library, stream, event) = (library_of(image)?, stream()?, get!(cudaEventCreate())?);
    let append = Kernel(get!(cudaLibraryGetKernel(library, c"append".as_ptr()))?);
    gpu().cudaStreamBeginCapture(stream, RELAXED)?;
    append.append(page, 0, FAST, stream)?;
    let graph = end_capture(stream)?;
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    gpu().cudaGraphLaunch(executable, stream)?;
    let earlier = self::stream()?;
    gpu().cudaEventRecord(event, earlier)?;
    gpu().cudaStreamDestroy(earlier)?;
    gpu().cudaEventRecord(event, stream)?;
    gpu().cudaStreamDestroy(stream)?;
    gpu().cudaEventSynchronize(event)?;
    gpu().cudaEventDestroy(event)?;
    gpu().cudaGraphExecDestroy(executable)?;
    gpu().cudaGraphDestroy(graph)?;
    Ok(gpu().cudaLibraryUnload(library)?)
}

unsafe fn threads_make_and_destroy_everything_and_nothing_is_left() -> Outcome {
    never_straight();
    let (image, page) = (image()?, page()? as usize);
    let round = |cycles: usize| {
        let work = || (0..cycles).for_each(|_| cycle(&image, page as Pointer).unwrap());
        thread::scope(|threads| {
            [(); 3]
                .map(|()| threads.spawn(work))
                .into_iter()
                .for_each(|thread| thread.join().unwrap())
        });
        cycle(&image, page as Pointer)?;
        gpu().cudaDeviceSynchronize().map_err(Stop::from).map(|()| crate::support::live_bytes())
    };
    let settled = round(5)?;
    let grown = round(100)? - settled;
    assert!(grown < 1024, "{grown} bytes more");
    Ok(())
}
