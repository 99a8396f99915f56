//! The readers of library files end, and do not panic, whatever bytes they are given.

#![cfg(all(target_os = "linux", feature = "load"))]

use crate::binary::{Identity, elf, pe};
use crate::support::{Scratch, catalogue};
use std::env::consts::ARCH;

const SEED: u64 = 0x5EED;
const MARKER: &str = "cudaRuntimeGetVersion";

fn identify(bytes: &[u8]) -> Result<Identity, String> {
    elf::identify(bytes, ARCH, MARKER)
}

fn library(hash_style: &str) -> Vec<u8> {
    let flags = [
        "-DVERSION=13000",
        "-Wl,-soname,libcudart.so.13",
        &format!("-Wl,--hash-style={hash_style}"),
    ];
    std::fs::read(Scratch::new().mock("library", "cudart.c", &flags)).unwrap()
}

#[test]
fn every_length_is_refused_until_the_library_is_whole() {
    let bytes = library("gnu");
    let shortest = (0..bytes.len()).find(|&end| identify(&bytes[..end]).is_ok()).unwrap();
    let tree = Scratch::new();
    // SAFETY: it is a mock. Had it been cut too short, this would raise SIGBUS.
    unsafe { libloading::Library::new(tree.write("cut.so", &bytes[..shortest])) }.unwrap();
    let identity = identify(&bytes[..shortest]).unwrap();
    assert_eq!(identity.judge(&catalogue::CUDA_13.library, false), Ok(Some(13)));
}

#[test]
fn damaged_files_are_survived() {
    let mut random = fastrand::Rng::with_seed(SEED);
    let (mut accepted, mut refused) = (0, 0);
    for mut bytes in ["gnu", "sysv"].map(library) {
        // Most of a small library is padding.
        let used: Vec<usize> = (0..bytes.len() - 8).filter(|&at| bytes[at] != 0).collect();
        for _ in 0..20_000 {
            let at = used[random.usize(..used.len())];
            let extreme =
                [0, u64::MAX, 1 << 63, u64::from(u32::MAX), random.u64(..) >> random.u8(..64)];
            let (new, length) = (extreme[random.usize(..5)].to_le_bytes(), 1 << random.u8(..4));
            let old = bytes[at..at + length].to_vec();
            bytes[at..at + length].copy_from_slice(&new[..length]);
            *if identify(&bytes).is_ok() { &mut accepted } else { &mut refused } += 1;
            bytes[at..at + length].copy_from_slice(&old);
        }
    }
    assert!(accepted > 1000 && refused > 100, "{accepted} accepted, {refused} refused");

    for _ in 0..20_000 {
        let noise = (0..300).map(|_| if random.bool() { 0 } else { random.u8(..) });
        let mut bytes: Vec<u8> = b"MZ".iter().copied().chain(noise).collect();
        bytes[0x3c..0x46].copy_from_slice(b"\x40\0\0\0PE\0\0\x64\x86");
        assert!(!pe::identify(&*bytes, ARCH, MARKER).is_ok_and(|dll| dll.defines_marker));
    }
}
