//! What HIP says in its own words, before `portable` translates it.

use crate::runtime::{allocations, attribute};
use gpu_infer_portable::{Runtime, cudaDeviceAttr};
use gpu_infer_sys::hip::{hipMemoryType::*, v6, v7};

#[test]
#[ignore = "needs an AMD GPU"]
fn managed_memory_has_its_flag_and_its_type_on_a_gpu() {
    macro_rules! ask {
        ($major:ident) => {
            // SAFETY: HIP is in the process, and the query only compares addresses.
            allocations().map(|pointer| unsafe {
                let api = $major::Api::from_process().unwrap();
                let found: $major::hipPointerAttribute_t =
                    get!(api.hipPointerGetAttributes(pointer));
                (found.type_, found.isManaged != 0)
            })
        };
    }
    let [pinned, device, managed] =
        if crate::gpu().runtime() == Runtime::Hip6 { ask!(v6) } else { ask!(v7) };
    assert_eq!(
        [pinned, device],
        [(hipMemoryTypeHost.into(), false), (hipMemoryTypeDevice.into(), false)]
    );
    let has_hmm = attribute(cudaDeviceAttr::cudaDevAttrManagedMemory) != 0;
    assert!(managed.1 && (managed.0 == hipMemoryTypeManaged.into() || !has_hmm), "{managed:?}");
}
