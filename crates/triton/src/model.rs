//! A model: its configuration, and what its instances share.

use crate::Value;
use crate::element::check_type;
use crate::host::{api, copied, invalid, locked, written};
use crate::lease::Lease;
use crate::unloading::Held;
use gpu_infer_sys::triton::*;
use std::any::Any;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::{fmt, mem, slice};

/// One version of a model. A clone is cheap, and may outlive it.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<Inner>);

pub struct Inner {
    pub lease: Lease<TRITONBACKEND_Model>,
    pub held: Mutex<Held>,
    name: String,
    version: u64,
    folder: PathBuf,
    config: Value,
    is_batched: bool,
    is_decoupled: bool,
    outputs: Vec<Output>,
    instances: AtomicUsize,
    shared: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

/// An output as the configuration has it.
struct Output {
    name: String,
    data_type: DataType,
    /// The rank that Triton takes for granted, where it reshapes the output.
    rank: Option<usize>,
}

impl Output {
    fn of(config: &Value, is_batched: bool) -> Option<Self> {
        let data_type =
            config["data_type"].as_str()?.trim_start_matches("TYPE_").replace("STRING", "BYTES");
        let data_type = *DataType::ALL.iter().find(|known| known.as_str() == data_type)?;
        let rank = config["reshape"]["shape"]
            .as_array()
            .map(|shape| shape.len() + usize::from(is_batched));
        Some(Self { name: config["name"].as_str()?.to_owned(), data_type, rank })
    }
}

impl Model {
    /// # Safety
    /// The model must be live until `unload`.
    pub(crate) unsafe fn new(raw: *mut TRITONBACKEND_Model) -> Result<Self, Error> {
        // SAFETY: passed on to the caller, and the texts are C strings.
        let (name, version, folder, config) = unsafe {
            (
                copied(written(null(), |out| api().TRITONBACKEND_ModelName(raw, out))?),
                written(0, |out| api().TRITONBACKEND_ModelVersion(raw, out))?,
                copied(written(null(), |out| {
                    api().TRITONBACKEND_ModelRepository(raw, &mut Default::default(), out)
                })?)
                .into(),
                config_of(raw)?,
            )
        };
        let is_batched = config["max_batch_size"].as_u64() > Some(0);
        let is_decoupled = config["model_transaction_policy"]["decoupled"] == true;
        let outputs = config["output"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|output| Output::of(output, is_batched))
            .collect();
        let (lease, held, instances, shared) =
            (Lease::new(raw), Mutex::default(), AtomicUsize::new(0), Mutex::default());
        Ok(Self(Arc::new(Inner {
            lease,
            held,
            name,
            version,
            folder,
            config,
            is_batched,
            is_decoupled,
            outputs,
            instances,
            shared,
        })))
    }

    pub(crate) fn unload(&self) {
        self.0.lease.end();
        let shared = mem::take(&mut *locked(&self.0.shared));
        // One at a time, since a second panic during the first would end the server.
        for state in shared {
            crate::host::log_failure(crate::host::caught(|| {
                drop(state);
                Ok(())
            }));
        }
    }

    /// The name that clients ask for.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The number of this version, which is also its subfolder's name.
    pub fn version(&self) -> u64 {
        self.0.version
    }

    /// The folder with its `config.pbtxt`, and with a subfolder for each version.
    pub fn folder(&self) -> &Path {
        &self.0.folder
    }

    /// Its whole configuration, as JSON.
    pub fn config(&self) -> &Value {
        &self.0.config
    }

    /// One of the configuration's `parameters`, if it is there.
    pub fn parameter<T: FromStr<Err: fmt::Display>>(&self, name: &str) -> Result<Option<T>, Error> {
        let parse = |text: &str| {
            text.trim().parse().map_err(|cause| invalid(format!("{name} is {text:?}: {cause}")))
        };
        self.0.config["parameters"][name]["string_value"].as_str().map(parse).transpose()
    }

    /// Fails unless the model may stream, for a backend to say so as it loads.
    pub fn require_decoupled(&self) -> Result<(), Error> {
        match self.0.is_decoupled {
            true => Ok(()),
            false => Err(invalid(
                "to stream, the model needs `model_transaction_policy { decoupled: true }`",
            )),
        }
    }

    /// The value of this type that all of the model's instances share. The first to ask makes it, and
    /// the model holds it until it is unloaded.
    pub fn shared<T: Send + Sync + 'static>(
        &self,
        make: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Arc<T>, Error> {
        let find = |all: &[Arc<dyn Any + Send + Sync>]| {
            all.iter().find_map(|state| state.clone().downcast().ok())
        };
        if let Some(state) = find(&locked(&self.0.shared)) {
            return Ok(state);
        }
        let made = Arc::new(make()?);
        let mut all = locked(&self.0.shared);
        Ok(find(&all).unwrap_or_else(|| {
            all.push(made.clone());
            made.clone()
        }))
    }

    /// The model, or null once it has been unloaded.
    pub fn raw(&self) -> *mut TRITONBACKEND_Model {
        self.0.lease.raw()
    }

    /// The server stays live until `work` returns.
    pub(crate) fn with_server<R>(
        &self,
        work: impl FnOnce(*mut TRITONSERVER_Server) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.0.lease.with(|raw| {
            // SAFETY: the model is live.
            let ask = |out: &mut _| unsafe { api().TRITONBACKEND_ModelServer(raw, out) };
            work(written(null_mut(), ask)?)
        })
    }

    pub(crate) fn is_batched(&self) -> bool {
        self.0.is_batched
    }

    pub(crate) fn next_index(&self) -> usize {
        self.0.instances.fetch_add(1, Ordering::Relaxed)
    }

    pub(crate) fn place_of_output(
        &self,
        name: &str,
        data_type: DataType,
        shape: &[i64],
    ) -> Result<usize, Error> {
        let place = self.0.outputs.iter().position(|output| output.name == name);
        let place = place
            .ok_or_else(|| invalid(format!("the model's configuration has no output {name:?}")))?;
        let output = &self.0.outputs[place];
        check_type(name, data_type, output.data_type)?;
        match output.rank.filter(|&rank| rank != shape.len()) {
            Some(rank) => Err(invalid(format!(
                "{name:?} has the shape {shape:?}; to be reshaped it needs {rank} extents"
            ))),
            None => Ok(place),
        }
    }
}

/// # Safety
/// The model must be live.
unsafe fn config_of(raw: *mut TRITONBACKEND_Model) -> Result<Value, Error> {
    let (mut json, mut length) = (null(), 0);
    // SAFETY: the message is ours, and its text is parsed before it is deleted.
    let parsed = unsafe {
        let message = written(null_mut(), |out| api().TRITONBACKEND_ModelConfig(raw, 1, out))?;
        let read = api().TRITONSERVER_MessageSerializeToJson(message, &mut json, &mut length);
        let parsed =
            read.map(|()| serde_json::from_slice(slice::from_raw_parts(json.cast(), length)));
        api().TRITONSERVER_MessageDelete(message)?;
        parsed?
    };
    parsed.map_err(|error| Error::new(ErrorCode::Internal, error.to_string()))
}
