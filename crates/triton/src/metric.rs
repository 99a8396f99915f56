//! A model's own numbers among the server's metrics.

use crate::Model;
use crate::host::{api, locked, log_failure, written};
use crate::lease::Handle;
use crate::name::Name;
use gpu_infer_sys::triton::*;
use std::collections::BTreeMap;
use std::ptr::null_mut;
use std::sync::Mutex;

/// All models count in one family for each name, which is kept as long as the process.
static FAMILIES: Mutex<BTreeMap<(String, u32), Handle<TRITONSERVER_MetricFamily>>> =
    Mutex::new(BTreeMap::new());

/// A counter or a gauge, whose label `model` is its model's name.
pub struct Metric(Handle<TRITONSERVER_Metric>);

impl Model {
    /// A number that only grows. `help` describes it.
    pub fn counter(&self, name: &str, help: &str) -> Result<Metric, Error> {
        self.metric(MetricKind::Counter, name, help)
    }

    /// A number that goes up and down. `help` describes it.
    pub fn gauge(&self, name: &str, help: &str) -> Result<Metric, Error> {
        self.metric(MetricKind::Gauge, name, help)
    }

    fn metric(&self, kind: MetricKind, name: &str, help: &str) -> Result<Metric, Error> {
        let (key, name, help, model) = (
            (name.to_owned(), kind as u32),
            Name::new(name)?,
            Name::new(help)?,
            Name::new(self.name())?,
        );
        let mut families = locked(&FAMILIES);
        // SAFETY: Triton copies the strings and the label, and no family is ever deleted.
        unsafe {
            if !families.contains_key(&key) {
                let family = written(null_mut(), |out| {
                    api().TRITONSERVER_MetricFamilyNew(
                        out,
                        kind.into(),
                        name.as_ptr(),
                        help.as_ptr(),
                    )
                })?;
                families.insert(key.clone(), Handle(family));
            }
            let label = api().TRITONSERVER_ParameterNew(
                c"model".as_ptr(),
                ParameterType::String.into(),
                model.as_ptr().cast(),
            )?;
            let made = written(null_mut(), |out| {
                api().TRITONSERVER_MetricNew(out, families[&key].0, &mut label.cast_const(), 1)
            });
            api().TRITONSERVER_ParameterDelete(label)?;
            made.map(|raw| Metric(Handle(raw)))
        }
    }
}

impl Metric {
    /// A counter refuses a negative amount.
    pub fn add(&self, amount: f64) -> Result<(), Error> {
        // SAFETY: the metric is live.
        unsafe { api().TRITONSERVER_MetricIncrement(self.raw(), amount) }
    }

    /// Only for a gauge.
    pub fn set(&self, value: f64) -> Result<(), Error> {
        // SAFETY: the metric is live.
        unsafe { api().TRITONSERVER_MetricSet(self.raw(), value) }
    }

    /// The metric, which is live as long as this value.
    pub fn raw(&self) -> *mut TRITONSERVER_Metric {
        self.0.0
    }
}

impl Drop for Metric {
    fn drop(&mut self) {
        // SAFETY: the metric is ours.
        log_failure(unsafe { api().TRITONSERVER_MetricDelete(self.raw()) });
    }
}
