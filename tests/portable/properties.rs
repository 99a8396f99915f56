//! Every field of `cudaDeviceProp`, and the proof that such a check can fail.

use crate::harness::{load, written};
use crate::support::{Fake, RUNTIME_KEYS, Scratch, edit, headers, isolated};
use gpu_infer_sys::portable::{Api, cudaDeviceAttr, cudaDeviceProp};

const ONLY_IN_CUDA_13: &str = "deviceNumaConfig deviceNumaId mpsEnabled hostNumaId gpuPciDeviceID \
                               gpuPciSubsystemID hostNumaMultinodeIpcSupported reserved";

/// Each field, with the low byte of each of its numbers.
fn fields(properties: &cudaDeviceProp) -> Vec<(String, Vec<u8>)> {
    let mut fields: Vec<(String, Vec<u8>)> = Vec::new();
    for line in format!("{properties:#?}").lines().skip(1) {
        if let Some((name, _)) = line.split_once(':').filter(|_| !line.starts_with("     ")) {
            fields.push((name.trim().to_owned(), Vec::new()));
        }
        let number = line.rsplit(' ').next().unwrap().trim_end_matches(',').parse::<i128>();
        fields.last_mut().unwrap().1.extend(number.map(|number| number as u8));
    }
    fields
}

/// What the fake writes into each field, or 0 for one that it lacks.
fn numbers(key: &str) -> Vec<(String, u8)> {
    let lacks =
        |name: &str| key != "CUDA_13" && ONLY_IN_CUDA_13.split(' ').any(|only| only == name);
    let numbered = fields(&Default::default()).into_iter().zip(1..);
    numbered
        .map(|((name, _), number)| (name.clone(), if lacks(&name) { 0 } else { number }))
        .collect()
}

fn numbering(key: &str) -> Fake<'_> {
    let own_name =
        |name: &str| name.replace("Cuda", if key.starts_with("HIP") { "Hip" } else { "Cuda" });
    let present = numbers(key).into_iter().filter(|field| field.1 != 0);
    let fields =
        present.map(|(name, number)| format!("FIELD({}, {number})\n", own_name(&name))).collect();
    Fake { fields, ..Fake::new(key) }
}

fn wrong_fields(gpu: &Api, key: &str) -> Vec<String> {
    // SAFETY: the pointer is to a live struct.
    let found = fields(&written(|out| unsafe { gpu.cudaGetDeviceProperties(out, 1) }));
    assert!(found.len() > 80 && found.iter().all(|field| !field.1.is_empty()));
    let wrong = found
        .into_iter()
        .zip(numbers(key))
        .filter(|((_, bytes), (_, number))| bytes.iter().any(|byte| byte != number));
    wrong.map(|((name, _), _)| name).collect()
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn each_field_comes_from_its_namesake_or_is_zero() {
    isolated(60, || {
        for key in RUNTIME_KEYS {
            assert_eq!(wrong_fields(load(&numbering(key), &Scratch::new()), key), [""; 0], "{key}");
        }
    });
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_swapped_field_and_a_swapped_enumerator_are_caught() {
    isolated(60, || {
        let tree = Scratch::new();
        let include = tree.copy("include", &headers("HIP_7")[0]);
        for [first, second] in [
            ["int pciBusID;", "int pciDeviceID;"],
            ["  hipDeviceAttributeWarpSize,", "  hipDeviceAttributeManagedMemory,"],
        ] {
            for (old, new) in [(first, "@@"), (second, first), ("@@", second)] {
                edit(&include.join("hip/hip_runtime_api.h"), old, new);
            }
        }
        let gpu = load(&Fake { headers: vec![include], ..numbering("HIP_7") }, &tree);
        assert_eq!(wrong_fields(gpu, "HIP_7"), ["pciBusID", "pciDeviceID"]);
        let attribute = cudaDeviceAttr::cudaDevAttrWarpSize.into();
        // SAFETY: the pointer is to a live integer.
        assert_ne!(written(|out| unsafe { gpu.cudaDeviceGetAttribute(out, attribute, 0) }), 64);
    });
}
