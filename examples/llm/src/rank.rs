//! What one device holds: the weights, the kernels and the room for a pass. Each device has all of the
//! attention, and its share of each feed-forward layer.

use crate::Result;
use crate::files::{Config, Weights};
use crate::owned::Owned;
use gpu_infer_portable::gpu_infer_sys::{cublas::cublasContext, nccl::ncclComm};
use gpu_infer_portable::*;
use safetensors::Dtype;
use std::ffi::{CString, c_void};
use std::ptr::null_mut;
use std::sync::Arc;

/// The most tokens in one pass.
pub const ROWS: usize = 64;
const KERNELS: [&str; 8] =
    ["embed", "normalize", "multiply", "split", "rotate", "attend", "activate", "choose"];

pub type Memory = Owned<c_void>;

/// As in kernels.cu.
#[repr(C)]
pub struct Step {
    pub cache: CUdeviceptr,
    pub position: u32,
    pub choice: u32,
    pub tokens: [u32; ROWS],
}

pub struct Matrix {
    pub memory: Memory,
    pub inputs: usize,
    pub outputs: usize,
}

pub struct Layer {
    pub gains: [Memory; 2],
    /// For the queries, the keys and the values.
    pub project: Matrix,
    pub merge: Matrix,
    /// For the gates, and what they let through.
    pub widen: Matrix,
    pub narrow: Matrix,
}

/// The fields are released in this order.
pub struct Rank {
    pub gpu: &'static Api,
    pub config: Arc<Config>,
    pub device: i32,
    /// The pass for one token.
    pub graph: Option<Owned<CUgraphExec_st>>,
    pub group: Option<(&'static Collectives, Owned<ncclComm>)>,
    pub blas: Option<(&'static Blas, Owned<cublasContext>, cudaDataType)>,
    pub stream: Owned<CUstream_st>,
    /// In the order of `KERNELS`.
    pub kernels: [cudaKernel_t; 8],
    _library: Owned<CUlib_st>,
    pub embedding: Matrix,
    pub output: Option<Matrix>,
    pub last_gain: Memory,
    pub layers: Vec<Layer>,
    pub step_on_host: Memory,
    pub step: Memory,
    /// Each has room for any result of a pass.
    pub scratch: [Memory; 5],
}

// SAFETY: a kernel's handle is not tied to a thread.
unsafe impl Send for Rank {}

impl Rank {
    pub fn new(
        gpu: &'static Api,
        config: Arc<Config>,
        weights: &Weights,
        device: usize,
        devices: usize,
    ) -> Result<Self> {
        let (weight, data_type) = match weights.precision {
            Dtype::BF16 => ("__nv_bfloat16", cudaDataType::CUDA_R_16BF),
            Dtype::F16 => ("__half", cudaDataType::CUDA_R_16F),
            _ => ("float", cudaDataType::CUDA_R_32F),
        };
        // SAFETY: the runtime checks the ordinal.
        unsafe { gpu.cudaSetDevice(device as i32) }?;
        let table = |name| {
            matrix(
                gpu,
                &[weights.get(name, &[config.vocabulary, config.width])?],
                config.width,
                config.vocabulary,
            )
        };
        let layers =
            (0..config.layers).map(|index| layer(gpu, &config, weights, index, device, devices));
        let (embedding, layers) = (table("model.embed_tokens")?, layers.collect::<Result<_>>()?);
        let widest = config.width.max(2 * config.inner).max(config.queries() + 2 * config.keys());
        let room = || allocate(gpu, size_of::<f32>() * config.vocabulary.max(ROWS * widest));

        let device = device as i32;
        let (image, mut kernels) = (compile(gpu, &config, weight, device)?, [null_mut(); 8]);
        // SAFETY: each handle is released by the function that goes with its maker, and the image is whole.
        // Whoever loaded the runtime has vouched for the vendor's libraries.
        let (stream, library, step_on_host, blas) = unsafe {
            let stream = Owned::new(
                |out| gpu.cudaStreamCreateWithFlags(out, cudaStreamNonBlocking),
                move |raw| gpu.cudaStreamDestroy(raw),
            )?;
            let library = Owned::new(
                |out| {
                    gpu.cudaLibraryLoadData(
                        out,
                        image.as_ptr().cast(),
                        null_mut(),
                        null_mut(),
                        0,
                        null_mut(),
                        null_mut(),
                        0,
                    )
                },
                move |raw| gpu.cudaLibraryUnload(raw),
            )?;
            for (kernel, name) in kernels.iter_mut().zip(KERNELS) {
                gpu.cudaLibraryGetKernel(kernel, library.raw(), CString::new(name)?.as_ptr())?;
            }
            let blas = match gpu.blas() {
                Ok(blas) => {
                    let handle = Owned::new(
                        |out| blas.cublasCreate(out),
                        move |raw| blas.cublasDestroy(raw),
                    )?;
                    blas.cublasSetStream(handle.raw(), stream.raw())?;
                    Some((blas, handle, data_type))
                }
                Err(error) if error.kind() == gpu_infer_sys::LoadErrorKind::BadOverride => {
                    return Err(error.into());
                }
                Err(_) => None,
            };
            (
                stream,
                library,
                Owned::new(
                    |out| gpu.cudaMallocHost(out, size_of::<Step>()),
                    move |raw| gpu.cudaFreeHost(raw),
                )?,
                blas,
            )
        };
        let rank = Self {
            output: (!config.is_tied).then(|| table("lm_head")).transpose()?,
            last_gain: upload(gpu, &[weights.get("model.norm", &[config.width])?])?,
            step: allocate(gpu, size_of::<Step>())?,
            scratch: [room()?, room()?, room()?, room()?, room()?],
            graph: None,
            group: None,
            _library: library,
            gpu,
            config,
            device,
            blas,
            stream,
            kernels,
            embedding,
            layers,
            step_on_host,
        };
        // SAFETY: it takes nothing. The stream would not wait for the uploads by itself.
        Ok(unsafe { gpu.cudaDeviceSynchronize() }.map(|()| rank)?)
    }
}

fn compile(gpu: &Api, config: &Config, weight: &str, device: i32) -> Result<Vec<u8>> {
    let Config { layers, width, heads, key_heads, head, vocabulary, epsilon, rotary_base, .. } =
        config;
    let macros = format!(
        "-DWeight={weight} -DROWS={ROWS} -DLAYERS={layers} -DWIDTH={width} -DHEADS={heads} -DKEY_HEADS={key_heads} \
         -DHEAD={head} -DVOCABULARY={vocabulary} -DEPSILON={epsilon:?} -DROTARY_BASE={rotary_base:?}"
    );
    let options: Vec<&str> = macros.split(' ').collect();
    // SAFETY: whoever loaded the runtime has vouched for the vendor's libraries.
    Ok(unsafe { gpu.compiler() }?.compile(
        include_str!("kernels.cu"),
        &gpu.architecture(device)?,
        &options,
    )?)
}

fn layer(
    gpu: &'static Api,
    config: &Config,
    weights: &Weights,
    index: usize,
    device: usize,
    devices: usize,
) -> Result<Layer> {
    let get =
        |name: &str, shape: &[usize]| weights.get(&format!("model.layers.{index}.{name}"), shape);
    let (width, inner, queries, keys) =
        (config.width, config.inner, config.queries(), config.keys());
    let gain = |name| upload(gpu, &[get(name, &[width])?]);
    let projection = |name, rows| get(&format!("self_attn.{name}_proj"), &[rows, width]);
    let projections = [projection("q", queries)?, projection("k", keys)?, projection("v", keys)?];

    // Its share is some rows of the first two matrices, and some columns of the third.
    let share = |all: &[u8]| all.len() / devices * device..all.len() / devices * (device + 1);
    let (gate, up) = (get("mlp.gate_proj", &[inner, width])?, get("mlp.up_proj", &[inner, width])?);
    let down = get("mlp.down_proj", &[width, inner])?;
    let columns: Vec<&[u8]> = down.chunks(down.len() / width).map(|row| &row[share(row)]).collect();
    Ok(Layer {
        gains: [gain("input_layernorm")?, gain("post_attention_layernorm")?],
        project: matrix(gpu, &projections, width, queries + 2 * keys)?,
        merge: matrix(gpu, &[get("self_attn.o_proj", &[width, queries])?], queries, width)?,
        widen: matrix(gpu, &[&gate[share(gate)], &up[share(up)]], width, 2 * inner / devices)?,
        narrow: matrix(gpu, &[&columns.concat()], inner / devices, width)?,
    })
}

fn matrix(gpu: &'static Api, parts: &[&[u8]], inputs: usize, outputs: usize) -> Result<Matrix> {
    Ok(Matrix { memory: upload(gpu, parts)?, inputs, outputs })
}

fn allocate(gpu: &'static Api, size: usize) -> Result<Memory> {
    // SAFETY: `cudaFree` goes with `cudaMalloc`.
    unsafe { Owned::new(|out| gpu.cudaMalloc(out, size), move |raw| gpu.cudaFree(raw)) }
}

/// Puts the parts one after another.
fn upload(gpu: &'static Api, parts: &[&[u8]]) -> Result<Memory> {
    let memory = allocate(gpu, parts.iter().map(|part| part.len()).sum())?;
    let mut next = memory.raw();
    for part in parts {
        // SAFETY: the memory has room for all of them.
        unsafe {
            gpu.cudaMemcpy(
                next,
                part.as_ptr().cast(),
                part.len(),
                cudaMemcpyKind::cudaMemcpyHostToDevice.into(),
            )
        }?;
        next = next.wrapping_byte_add(part.len());
    }
    Ok(memory)
}
