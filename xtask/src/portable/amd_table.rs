//! Every pair of functions, enumerators and flags against AMD's own table, which is in hipify-perl.

use super::adapters::Adapters;
use super::functions::{self, Portable};
use super::rules::FLAGS;
use super::{Libraries, pairs};
use crate::catalogue::Names;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// Where we knowingly choose another partner than the table's. `rules.rs` has the reasons.
const DEPARTURES: &[&str] = &[
    "cudaGraphInstantiate",
    "cudaHostAlloc",
    "cudaLibraryGetKernel",
    "cudaLibraryUnload",
    "cudaMallocHost",
    "cudaOccupancyMaxActiveBlocksPerMultiprocessor",
    "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
    // These differ from the table's only in letter case.
    "cudaDevAttrPciDomainId",
    "cudaDevAttrMaxBlocksPerMultiprocessor",
];

/// The functions that have a twin in HIP and that `portable` does not have, with the reasons.
const LEFT_OUT: &[(Names, &str)] = &[
    (
        &[
            "cudaArrayGetInfo",
            "cudaCreateChannelDesc",
            "cudaCreateSurfaceObject",
            "cudaCreateTextureObject",
            "cudaDestroySurfaceObject",
            "cudaDestroyTextureObject",
            "cudaDeviceGetTexture1DLinearMaxWidth",
            "cudaFreeArray",
            "cudaFreeMipmappedArray",
            "cudaGetChannelDesc",
            "cudaGetMipmappedArrayLevel",
            "cudaGetTextureObjectResourceDesc",
            "cudaGetTextureObjectResourceViewDesc",
            "cudaGetTextureObjectTextureDesc",
            "cudaMalloc3DArray",
            "cudaMallocArray",
            "cudaMallocMipmappedArray",
            "cudaMemcpy2DArrayToArray",
            "cudaMemcpy2DFromArray",
            "cudaMemcpy2DFromArrayAsync",
            "cudaMemcpy2DToArray",
            "cudaMemcpy2DToArrayAsync",
            "cudaMemcpyFromArray",
            "cudaMemcpyToArray",
        ],
        "Arrays, textures and surfaces: their formats and descriptors differ.",
    ),
    (
        &[
            "cudaDestroyExternalMemory",
            "cudaDestroyExternalSemaphore",
            "cudaExternalMemoryGetMappedBuffer",
            "cudaExternalMemoryGetMappedMipmappedArray",
            "cudaGraphAddExternalSemaphoresSignalNode",
            "cudaGraphAddExternalSemaphoresWaitNode",
            "cudaGraphExecExternalSemaphoresSignalNodeSetParams",
            "cudaGraphExecExternalSemaphoresWaitNodeSetParams",
            "cudaGraphExternalSemaphoresSignalNodeGetParams",
            "cudaGraphExternalSemaphoresSignalNodeSetParams",
            "cudaGraphExternalSemaphoresWaitNodeGetParams",
            "cudaGraphExternalSemaphoresWaitNodeSetParams",
            "cudaGraphicsMapResources",
            "cudaGraphicsResourceGetMappedPointer",
            "cudaGraphicsSubResourceGetMappedArray",
            "cudaGraphicsUnmapResources",
            "cudaGraphicsUnregisterResource",
            "cudaImportExternalMemory",
            "cudaImportExternalSemaphore",
            "cudaSignalExternalSemaphoresAsync",
            "cudaWaitExternalSemaphoresAsync",
        ],
        "External memory, semaphores and graphics: their descriptors differ.",
    ),
    (
        &[
            "cudaGetSymbolAddress",
            "cudaGetSymbolSize",
            "cudaGraphAddMemcpyNodeFromSymbol",
            "cudaGraphAddMemcpyNodeToSymbol",
            "cudaGraphExecMemcpyNodeSetParamsFromSymbol",
            "cudaGraphExecMemcpyNodeSetParamsToSymbol",
            "cudaGraphMemcpyNodeSetParamsFromSymbol",
            "cudaGraphMemcpyNodeSetParamsToSymbol",
            "cudaMemcpyFromSymbol",
            "cudaMemcpyFromSymbolAsync",
            "cudaMemcpyToSymbol",
            "cudaMemcpyToSymbolAsync",
        ],
        "They take only what nvcc or hipcc registered. A global comes from `cudaLibraryGetGlobal`.",
    ),
    (
        &[
            "cudaGraphAddMemAllocNode",
            "cudaGraphAddNode",
            "cudaGraphExecNodeSetParams",
            "cudaGraphKernelNodeGetAttribute",
            "cudaGraphKernelNodeSetAttribute",
            "cudaGraphMemAllocNodeGetParams",
            "cudaGraphNodeSetParams",
        ],
        "These nodes' parameters and attributes differ. Capture a stream, or add a node by its own function.",
    ),
    (
        &[
            "cudaGraphAddDependencies",
            "cudaGraphGetEdges",
            "cudaGraphNodeGetDependencies",
            "cudaGraphNodeGetDependentNodes",
            "cudaGraphRemoveDependencies",
            "cudaStreamBeginCaptureToGraph",
        ],
        "HIP's edges have no data, or other data. Name a node's dependencies when adding it.",
    ),
    (
        &[
            "cudaGraphInstantiateWithParams",
            "cudaMemcpy3DBatchAsync",
            "cudaMemcpyBatchAsync",
            "cudaMemRangeGetAttributes",
            "cudaStreamGetAttribute",
            "cudaStreamSetAttribute",
        ],
        "They take structs or lists of attributes that differ, and each has a plainer form.",
    ),
    (
        &["cudaChooseDevice"],
        "It compares each runtime's own properties. Choose by `cudaGetDeviceProperties`.",
    ),
    (
        &["cudaStreamAddCallback"],
        "The callback would get HIP's status. `cudaLaunchHostFunc` gets none.",
    ),
    (&["cudaGetDriverEntryPoint"], "It looks up the vendor's own names."),
    (
        &[
            "cudaFuncSetSharedMemConfig",
            "cudaOccupancyAvailableDynamicSMemPerBlock",
            "cudaGetFuncBySymbol",
        ],
        "HIP's twins take a host stub, and a kernel from an image has none.",
    ),
    (&["cudaStreamCopyAttributes"], "Stream attributes are left out."),
    (
        &["cudaLibraryEnumerateKernels", "cudaLibraryGetKernelCount"],
        "HIP's twins take one of its libraries, and here a library is a module.",
    ),
];

static LIBRARIES: LazyLock<Libraries> = LazyLock::new(|| Libraries::read().unwrap());

fn functions() -> Vec<Portable<'static>> {
    functions::list(&LIBRARIES, &Adapters::read().unwrap()).unwrap()
}

/// CUDA's name and HIP's of all that is paired.
fn our_pairs() -> Vec<(&'static str, String)> {
    let functions = functions();
    let twin = |function: &Portable<'static>| {
        let [.., hip_7] = function.twins.as_ref()?;
        Some((function.name, hip_7.symbol?.to_owned()))
    };
    let rows = pairs::tables(&LIBRARIES, &functions).unwrap().into_values().flatten();
    let in_hip = rows.filter(|(_, [.., hip_6, hip_7])| hip_6.or(*hip_7).is_some());
    let names = in_hip.map(|(name, _)| (name, LIBRARIES.hip_7.name_of(name)));
    functions.iter().filter_map(twin).chain(names).collect()
}

/// Fails on a disagreement, and returns our pairs that the table does not have. The variable names
/// a folder in which Debian's package is unpacked.
fn unconfirmed(variable: &str, script: &str) -> BTreeSet<&'static str> {
    let root = std::env::var(variable).expect("run this through its script");
    let script = std::fs::read_to_string(format!("{root}/{script}")).unwrap();
    let table: BTreeMap<&str, &str> = script
        .lines()
        .filter_map(|line| line.trim().strip_prefix("subst(\"")?.split_once("\", \""))
        .map(|(cuda, rest)| (cuda, rest.split('"').next().unwrap()))
        .collect();
    let ours = our_pairs();
    assert!(ours.len() > 400, "only {} pairs", ours.len());
    let disagreeing = ours.iter().filter(|(cuda, hip)| {
        table.get(cuda).is_some_and(|theirs| theirs != hip) && !DEPARTURES.contains(cuda)
    });
    assert_eq!(disagreeing.map(|pair| pair.0).collect::<Vec<_>>(), [""; 0]);

    let served: Vec<&str> = functions().iter().map(|function| function.name).collect();
    let forgotten = table.keys().copied().filter(|name| {
        LIBRARIES.cuda_13.function(name).is_ok()
            && !served.contains(name)
            && !LEFT_OUT.iter().any(|(names, _)| names.contains(name))
    });
    assert_eq!(forgotten.collect::<Vec<_>>(), [""; 0]);
    ours.iter().map(|pair| pair.0).filter(|cuda| !table.contains_key(cuda)).collect()
}

#[test]
#[ignore = "needs the pinned headers, and hipify-perl, which comes from Debian"]
fn every_pair_agrees_with_amds_table_of_6_0() {
    let newer = unconfirmed("SDKS", "hipify/usr/bin/hipify-perl");
    assert!(newer.len() < 40, "{newer:?}");
}

#[test]
#[ignore = "needs what scripts/test-hip-7 fetches"]
fn every_pair_agrees_with_the_table_that_comes_with_debians_hip_7() {
    // These have the same name in both vendors' headers, or are a module's.
    let unlisted = [
        "cudaDevAttrMemoryPoolSupportedHandleTypes",
        "cudaEventWaitExternal",
        "cudaLibraryGetGlobal",
        "cudaMemoryTypeUnregistered",
        "cudaStreamGetDevice",
    ];
    let unconfirmed = unconfirmed("UNPACKED_HIP_7", "usr/bin/hipify-perl");
    assert!(unconfirmed.is_subset(&unlisted.into()), "{unconfirmed:?}");
}

/// Functions such as `cudaStreamGetFlags` hand flags back untranslated.
#[test]
#[ignore = "needs the pinned headers"]
fn a_flag_has_one_number_wherever_it_exists() {
    let tables = pairs::tables(&LIBRARIES, &functions()).unwrap();
    let rows: Vec<_> = FLAGS.iter().flat_map(|flags| &tables[flags.table]).collect();
    assert!(rows.len() > 30);
    for (name, numbers) in rows {
        assert!(numbers.iter().all(|number| number.is_none() || *number == numbers[1]), "{name}");
    }
}
