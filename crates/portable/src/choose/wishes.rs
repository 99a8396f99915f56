//! What `GPU_INFER_SYS_RUNTIME` asks for.

use crate::Runtime;
use std::env;

pub const VARIABLE: &str = "GPU_INFER_SYS_RUNTIME";
const NEWEST_FIRST: [Runtime; 4] = [Runtime::Cuda13, Runtime::Cuda12, Runtime::Hip7, Runtime::Hip6];

#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    Any,
    Cuda,
    Hip,
    Only(Runtime),
}

impl Wish {
    pub fn allows(self, runtime: Runtime) -> bool {
        match self {
            Self::Any => true,
            Self::Cuda => !runtime.is_hip(),
            Self::Hip => runtime.is_hip(),
            Self::Only(only) => runtime == only,
        }
    }

    pub fn runtimes(self) -> impl Iterator<Item = Runtime> {
        NEWEST_FIRST.into_iter().filter(move |&runtime| self.allows(runtime))
    }
}

/// In the order in which they are to be tried.
pub fn from_environment() -> Result<Vec<Wish>, String> {
    let Some(list) = env::var_os(VARIABLE).filter(|list| !list.is_empty()) else {
        return Ok(vec![Wish::Any]);
    };
    let list = list.to_string_lossy();
    let names: Vec<&str> = list.split(',').filter(|name| !name.trim().is_empty()).collect();
    if names.is_empty() {
        parse(&list).map(|wish| vec![wish])
    } else {
        names.into_iter().map(parse).collect()
    }
}

fn parse(name: &str) -> Result<Wish, String> {
    match name.trim().to_ascii_lowercase().as_str() {
        "cuda" => Ok(Wish::Cuda),
        "hip" => Ok(Wish::Hip),
        _ => name.parse().map(Wish::Only).map_err(|error| format!("{error}, cuda, hip")),
    }
}
