//! A backend that gives its input `X` back as `Y`, and in `FACTS` all that it can learn. With the
//! request's parameter `via`, it has that model do so.

use gpu_infer_triton::{
    Backend, DataType, Error, Instance, LogLevel, Metric, Model, Request, Response,
};
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

struct Mirror {
    model: Model,
    instances: Arc<AtomicUsize>,
    _gauge: Metric,
}

impl Backend for Mirror {
    fn new(instance: &Instance) -> Result<Self, Error> {
        let model = instance.model().clone();
        let instances = model.shared(|| Ok(AtomicUsize::new(0)))?;
        let gauge = model.gauge("mirror_instances", "Instances")?;
        gauge.set(instances.fetch_add(1, SeqCst) as f64 + 1.0)?;
        assert!(model.counter("no name", "").is_err());
        gpu_infer_triton::log(
            LogLevel::Warn,
            format_args!("{} is on {:?}", instance.name(), instance.device()),
        );
        Ok(Self { model, instances, _gauge: gauge })
    }

    fn execute(&mut self, batch: &mut Vec<Request>) -> Result<(), Error> {
        batch.drain(..).for_each(|request| {
            request.answer(|request, response| self.reflect(request, response))
        });
        Ok(())
    }
}

impl Mirror {
    fn reflect(&self, request: &Request, response: &mut Response) -> Result<(), Error> {
        let input = request.input("X")?;
        if let Some(other) = request.parameter("via")? {
            for outputs in self.model.call(other.as_str().unwrap(), vec![input.to_tensor()?])? {
                outputs?
                    .iter()
                    .try_for_each(|output| response.output_tensor(output.name(), output))?;
            }
            return Ok(());
        }
        match input.data_type() {
            DataType::Bool => response.output("Y", input.shape(), &input.to_vec::<bool>()?),
            DataType::Int64 => response.output("Y", input.shape(), &input.to_vec::<i64>()?),
            DataType::Bytes => {
                response.output_strings("Y", input.shape(), &input.to_tensor()?.to_byte_strings()?)
            }
            _ => response.output_tensor("Y", &input.to_tensor()?),
        }?;
        let facts = json!({
            "model": self.model.name(),
            "file": std::fs::read_to_string(self.model.folder().join("note")).ok(),
            "instances": self.instances.load(SeqCst),
            "id": request.id()?,
            "parameters": [request.parameter("a")?, request.parameter("b")?, request.parameter("c")?],
            "wants": request.wants("Y")?,
            "sequence": request.sequence()?.map(|sequence| (sequence.id, sequence.is_first, sequence.is_last)),
        });
        response.output_strings("FACTS", &[1], &[facts.to_string()])
    }
}

gpu_infer_triton::backend!(Mirror);
