//! Adds two FP32 tensors: `OUTPUT0 = INPUT0 + INPUT1`. Install it as `<backends>/add/libtriton_add.so`.

use gpu_infer_triton::{Backend, Error, ErrorCode, Instance, Request, Response};

struct Add;

impl Backend for Add {
    fn new(_: &Instance) -> Result<Self, Error> {
        Ok(Self)
    }

    fn execute(&mut self, batch: &mut Vec<Request>) -> Result<(), Error> {
        batch.drain(..).for_each(|request| request.answer(add));
        Ok(())
    }
}

fn add(request: &Request, response: &mut Response) -> Result<(), Error> {
    let input = |name| request.input(name)?.at_most(256 << 20);
    let (left, right) = (input("INPUT0")?, input("INPUT1")?);
    let (shape, other) = (left.shape(), right.shape());
    if shape != other {
        let fault =
            format!("the inputs have shape {shape:?} and shape {other:?}; they must be equal");
        return Err(Error::new(ErrorCode::InvalidArg, fault));
    }
    let mut sum = left.to_vec::<f32>()?;
    sum.iter_mut().zip(right.to_vec::<f32>()?).for_each(|(sum, right)| *sum += right);
    response.output("OUTPUT0", shape, &sum)
}

gpu_infer_triton::backend!(Add);
