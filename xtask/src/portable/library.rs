//! The libraries' pinned declarations.

use super::rules::{HIP_NAMES, HIP_PREFIXES};
use crate::Result;
use crate::build::cargo::Target;
use crate::build::generate::enums::look_up;
use crate::build::generate::model::{Api, Function, Value};
use crate::build::generate::render::Renderer;
use crate::build::generate::{c_macros, model_of};
use crate::build::headers::{self, Trail};
use crate::catalogue::{Binding, CUDA_12, CUDA_13, CUDA_DRIVER, HIP_6, HIP_7, NVRTC};

pub struct Libraries {
    pub cuda_12: Library,
    pub cuda_13: Library,
    pub hip_6: Library,
    pub hip_7: Library,
    pub driver: Library,
    pub nvrtc: Library,
}

impl Libraries {
    /// The `_INCLUDE` variables name the headers.
    pub fn read() -> Result<Self> {
        Ok(Self {
            cuda_12: Library::read(&CUDA_12)?,
            cuda_13: Library::read(&CUDA_13)?,
            hip_6: Library::read(&HIP_6)?,
            hip_7: Library::read(&HIP_7)?,
            driver: Library::read(&CUDA_DRIVER)?,
            nvrtc: Library::read(&NVRTC)?,
        })
    }

    /// In the order of `gpu_infer_portable::Runtime`.
    pub fn runtimes(&self) -> [&Library; 4] {
        [&self.cuda_12, &self.cuda_13, &self.hip_6, &self.hip_7]
    }
}

pub struct Library {
    pub binding: &'static Binding,
    pub api: Api,
    pub renderer: Renderer<'static>,
}

impl Library {
    pub fn read(binding: &'static Binding) -> Result<Self> {
        // bindgen is given `wrapper.h` as the root's build script gives it.
        std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
            .map_err(|error| format!("cannot enter the workspace: {error}"))?;
        let target = Target::from_environment();
        let headers = headers::find(binding, &target.search(), &mut Trail::default())?;
        let headers = headers.ok_or(format!("set {}", binding.headers.variable))?;
        let (api, text) = model_of(binding, &headers)?;
        Ok(Self { binding, renderer: Renderer::new(binding, &api, text.pages), api })
    }

    pub fn is_hip(&self) -> bool {
        self.binding.vendor == HIP_7.vendor
    }

    /// What it calls an item of CUDA 13, if it has that.
    pub fn name_of(&self, cuda: &str) -> String {
        let by_prefix =
            |(old, new): &(&str, &str)| Some(format!("{new}{}", cuda.strip_prefix(old)?));
        match look_up(HIP_NAMES, cuda) {
            _ if !self.is_hip() => cuda.to_owned(),
            Some(name) => name.to_owned(),
            None => HIP_PREFIXES.iter().find_map(by_prefix).unwrap_or_default(),
        }
    }

    /// The number that it has for an enumerator or a flag of CUDA 13.
    pub fn value_of(&self, cuda: &str) -> Option<i128> {
        let name = self.name_of(cuda);
        let constant = self.api.constants.iter().find(|constant| constant.name == name);
        match (constant.map(|constant| &constant.value), c_macros::enumerator(&self.api, &name)) {
            (Some(&Value::Integer(value)), _) | (_, Some((_, Value::Integer(value)))) => {
                Some(value)
            }
            _ => None,
        }
    }

    pub fn function(&self, name: &str) -> Result<&Function> {
        let found = self.api.functions.iter().find(|function| function.name == name);
        found.ok_or_else(|| format!("{} has no {name}", self.binding.key))
    }
}
