//! Memory that two processes share. The second is this test again, told of the memory in a variable.

use super::virtual_memory::{granularity, on_device_0, read_and_write};
use super::*;
use std::{env, process::Command};

cases! {
    one_device another_process_opens_an_allocation;
    one_device another_process_imports_virtual_memory;
}

const SHARED: &str = "TEST_SHARED";

fn in_another_process(shared: String) {
    let mut child = Command::new("env");
    if gpu().runtime() == Runtime::Hip7 && env::var_os("PRETEND_HSA_TOPOLOGY").is_some() {
        child.args([&format!("{}/scripts/pretend-gpu", crate::PROJECT), "--hip-7"]);
    }
    // Under another dynamic linker, `current_exe` would be that.
    crate::support::run(child.args(env::args_os()).env(SHARED, shared)).success();
}

/// In the second process: reads the first one's number, and answers.
unsafe fn answer(memory: Pointer) -> Outcome {
    assert_eq!(number(memory)?, 0x0505_0505);
    Ok(gpu().cudaMemset(memory, 0, 4).and(gpu().cudaDeviceSynchronize())?)
}

unsafe fn ask(memory: Pointer, shared: String) -> Outcome {
    gpu().cudaMemset(memory, 5, 4).and(gpu().cudaDeviceSynchronize())?;
    in_another_process(shared);
    assert_eq!(number(memory)?, 0);
    Ok(())
}

unsafe fn another_process_opens_an_allocation() -> Outcome {
    alone();
    let Ok(shared) = env::var(SHARED) else {
        let memory = get!(cudaMalloc(2 << 20))?;
        return ask(
            memory,
            serde_json::to_string(&get!(cudaIpcGetMemHandle(memory))?.reserved[..])?,
        );
    };
    let reserved = serde_json::from_str::<Vec<_>>(&shared)?.try_into().unwrap();
    let memory = get!(cudaIpcOpenMemHandle(
        cudaIpcMemHandle_t { reserved },
        cudaIpcMemLazyEnablePeerAccess
    ))?;
    answer(memory)?;
    Ok(gpu().cudaIpcCloseMemHandle(memory)?)
}

unsafe fn another_process_imports_virtual_memory() -> Outcome {
    alone();
    let (size, file) =
        (granularity()?, raw::CUmemAllocationHandleType::CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    let map = |allocation| {
        let start = get!(cuMemAddressReserve(size, 0, 0, 0))?;
        gpu().cuMemMap(start, size, 0, allocation, 0)?;
        gpu().cuMemSetAccess(start, size, &read_and_write(), 1).map(|()| start as Pointer)
    };
    let Ok(shared) = env::var(SHARED) else {
        let properties = CUmemAllocationProp { requestedHandleTypes: file, ..on_device_0() };
        let (allocation, mut descriptor) = (get!(cuMemCreate(size, &properties, 0))?, -1);
        gpu().cuMemExportToShareableHandle((&raw mut descriptor).cast(), allocation, file, 0)?;
        // A copy is inherited, whatever the flags of the first.
        return ask(map(allocation)?, libc::dup(descriptor).to_string());
    };
    answer(map(get!(cuMemImportFromShareableHandle(shared.parse::<usize>()? as Pointer, file))?)?)
}
