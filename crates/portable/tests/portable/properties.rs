//! Every field of `cudaDeviceProp`, and the proof that such a check can fail.

use crate::harness::{load, written};
use crate::support::{Fake, RUNTIME_KEYS, Scratch, edit, headers, isolated};
use gpu_infer_portable::{Api, cudaDeviceProp};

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

/// What the fake writes into each field, or what says "none" for one that it lacks.
fn numbers(key: &str) -> Vec<(String, u8)> {
    let header = std::fs::read(headers(key)[0].join("driver_types.h")).unwrap();
    let header = String::from_utf8_lossy(&header);
    let (_, declared) = header.split_once("struct __device_builtin__ cudaDeviceProp").unwrap();
    let (declared, _) = declared.split_once("\n};").unwrap();
    let has = |name: &str| [";", "["].iter().any(|end| declared.contains(&format!(" {name}{end}")));
    let lacks = |name: &str| key != "CUDA_13" && (name == "reserved" || !has(name));
    let none = |name: &str| if name.ends_with("NumaId") { u8::MAX } else { 0 };
    let numbered = fields(&Default::default()).into_iter().zip(1..);
    numbered
        .map(|((name, _), number)| (name.clone(), if lacks(&name) { none(&name) } else { number }))
        .collect()
}

fn numbering(key: &str) -> Fake<'_> {
    let present = numbers(key).into_iter().filter(|field| ![0, u8::MAX].contains(&field.1));
    let fields = present.map(|(name, number)| format!("FIELD({name}, {number})\n")).collect();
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
fn each_field_comes_from_its_namesake_or_says_none() {
    isolated(60, || {
        for key in RUNTIME_KEYS {
            assert_eq!(wrong_fields(load(&numbering(key), &Scratch::new()), key), [""; 0], "{key}");
        }
    });
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_swapped_field_is_caught() {
    isolated(60, || {
        let tree = Scratch::new();
        let include = tree.copy("include", &headers("CUDA_12")[0]);
        let (first, second) = ("pciBusID;", "pciDeviceID;");
        for (old, new) in [(first, "@@"), (second, first), ("@@", second)] {
            edit(&include.join("driver_types.h"), old, new);
        }
        let headers = [vec![include], headers("CUDA_12")].concat();
        let gpu = load(&Fake { headers, ..numbering("CUDA_12") }, &tree);
        assert_eq!(wrong_fields(gpu, "CUDA_12"), ["pciBusID", "pciDeviceID"]);
    });
}
