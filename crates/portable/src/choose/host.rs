//! What the host tells of its GPUs before any runtime is loaded.

use crate::Runtime;
use crate::raw::CUdevice_attribute as Attribute;
use gpu_infer_sys::cuda::driver;
use gpu_infer_sys::{LoadErrorKind, Version};
use std::ffi::c_int;
use std::fmt;

/// CUDA 13 dropped Maxwell, Pascal and Volta, which its driver still lists.
pub const OLDEST_CARD_OF_CUDA_13: c_int = 75;

pub enum Host {
    /// NVIDIA's driver, and the compute capability of each card that it sees, such as 75.
    Nvidia {
        driver: Version,
        cards: Vec<c_int>,
    },
    NoDriver,
}

impl Host {
    /// # Safety
    /// As for `Api::load`.
    pub unsafe fn ask() -> Self {
        // SAFETY: passed on to the caller.
        match unsafe { driver::Api::load() } {
            Ok(driver) => Self::Nvidia { driver: driver.version(), cards: cards_of(driver) },
            Err(_) => Self::NoDriver,
        }
    }

    pub fn cards(&self) -> &[c_int] {
        match self {
            Self::Nvidia { cards, .. } => cards,
            _ => &[],
        }
    }

    /// Whether the driver, if there is one, is new enough for this CUDA.
    pub fn supports(&self, cuda: Runtime) -> bool {
        !matches!(self, Self::Nvidia { driver, .. } if driver.major < cuda.major())
    }

    /// Why a CUDA was passed over.
    pub fn misfit(&self, cuda: Runtime) -> (LoadErrorKind, String) {
        let text = match self.supports(cuda) {
            true => format!("supports no card before compute capability 7.5, and {self}"),
            false => format!("needs a newer driver: {self}"),
        };
        if cuda.finder().first_file().is_some() {
            (LoadErrorKind::WrongVersion, text)
        } else {
            (LoadErrorKind::NotFound, text)
        }
    }
}

/// The compute capability of each visible card. This starts the driver.
fn cards_of(driver: &driver::Api) -> Vec<c_int> {
    let mut count = 0;
    // SAFETY: the pointer is to a live integer.
    if unsafe { driver.cuInit(0).and_then(|()| driver.cuDeviceGetCount(&mut count)) }.is_err() {
        return Vec::new();
    }
    let capability = |device: c_int| {
        let part = |attribute: Attribute| {
            let mut value = 0;
            // SAFETY: the pointer is to a live integer, and a device is its ordinal.
            unsafe { driver.cuDeviceGetAttribute(&mut value, attribute, device) }
                .ok()
                .map(|()| value)
        };
        let major = part(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        Some(10 * major + part(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?)
    };
    (0..count).filter_map(capability).collect()
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Nvidia { driver: Version { major, minor, .. }, cards } = self else {
            return f.write_str("NVIDIA's driver was not found");
        };
        let cards: Vec<String> = cards.iter().map(|card| format!("sm_{card}")).collect();
        let cards = if cards.is_empty() { "no card".to_owned() } else { cards.join(", ") };
        write!(f, "NVIDIA's driver supports CUDA {major}.{minor} and sees {cards}")
    }
}
