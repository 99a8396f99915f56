//! A model's folder, as the model hub lays it out. Each error names its file.

use crate::Result;
use safetensors::{Dtype, SafeTensors};
use serde_json::Value;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// No size of a model is greater, so the kernels' indices cannot overflow.
const LARGEST: u64 = 1 << 20;

pub struct Config {
    pub layers: usize,
    pub width: usize,
    pub inner: usize,
    pub heads: usize,
    pub key_heads: usize,
    pub head: usize,
    pub vocabulary: usize,
    pub context: usize,
    pub epsilon: f64,
    pub rotary_base: f64,
    pub is_tied: bool,
    pub end_tokens: Vec<u32>,
}

pub fn fault(file: &Path, cause: impl Display) -> Box<dyn std::error::Error + Send + Sync> {
    format!("{}: {cause}", file.display()).into()
}

/// Without the byte order mark that an editor may have put first.
pub fn read_text(file: &Path) -> Result<String> {
    let text = std::fs::read_to_string(file).map_err(|cause| fault(file, cause))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

impl Config {
    pub fn read(folder: &Path, devices: usize) -> Result<Self> {
        let file = folder.join("config.json");
        let json = serde_json::from_str(&read_text(&file)?).map_err(|cause| fault(&file, cause))?;
        Self::of(&json, devices).map_err(|cause| fault(&file, cause))
    }

    fn of(json: &Value, devices: usize) -> Result<Self> {
        let known: [(&str, Value); 7] = [
            ("model_type", "llama".into()),
            ("hidden_act", "silu".into()),
            ("attention_bias", false.into()),
            ("mlp_bias", false.into()),
            ("rope_interleaved", false.into()),
            ("rope_scaling", Value::Null),
            ("quantization_config", Value::Null),
        ];
        if let Some((key, value)) =
            known.iter().find(|(key, value)| !json[key].is_null() && json[key] != *value)
        {
            return Err(format!("{key} is {}, and only {value} is supported", json[key]).into());
        }
        let rotary =
            if json["rope_parameters"].is_object() { &json["rope_parameters"] } else { json };
        if rotary["rope_type"].as_str().is_some_and(|kind| kind != "default") {
            return Err(format!(
                "rope_type is {}, and only \"default\" is supported",
                rotary["rope_type"]
            )
            .into());
        }
        let size = |key: &str, absent: Option<usize>| {
            let size = json[key]
                .as_u64()
                .or(absent.filter(|_| json[key].is_null()).map(|size| size as u64));
            let size = size.filter(|size| (1..=LARGEST).contains(size));
            size.map(|size| size as usize).ok_or(format!("{key} must be from 1 to {LARGEST}"))
        };
        let (width, heads) = (size("hidden_size", None)?, size("num_attention_heads", None)?);
        let ends = json["eos_token_id"]
            .as_array()
            .map_or(std::slice::from_ref(&json["eos_token_id"]), Vec::as_slice);
        let config = Self {
            layers: size("num_hidden_layers", None)?,
            inner: size("intermediate_size", None)?,
            key_heads: size("num_key_value_heads", Some(heads))?,
            head: size("head_dim", Some(width / heads))?,
            vocabulary: size("vocab_size", None)?,
            context: size("max_position_embeddings", None)?,
            epsilon: json["rms_norm_eps"].as_f64().unwrap_or(1e-6),
            rotary_base: rotary["rope_theta"].as_f64().unwrap_or(1e4),
            is_tied: json["tie_word_embeddings"] == true,
            end_tokens: ends.iter().filter_map(|token| token.as_u64()?.try_into().ok()).collect(),
            width,
            heads,
        };
        let multiples = [
            ("hidden_size", width, 8),
            ("head_dim", config.head, 8),
            ("intermediate_size", config.inner, 8 * devices),
            ("num_attention_heads", heads, config.key_heads),
        ];
        match multiples.iter().find(|(_, size, unit)| size % unit != 0) {
            Some((key, size, unit)) => {
                Err(format!("{key} is {size}, and must be a multiple of {unit}").into())
            }
            None if config.queries() as u64 > LARGEST => {
                Err(format!("the heads together are wider than {LARGEST}").into())
            }
            None => Ok(config),
        }
    }

    pub fn queries(&self) -> usize {
        self.heads * self.head
    }

    pub fn keys(&self) -> usize {
        self.key_heads * self.head
    }
}

pub struct Weights<'a> {
    file: PathBuf,
    tensors: SafeTensors<'a>,
    pub precision: Dtype,
}

impl<'a> Weights<'a> {
    pub fn of(file: &Path, bytes: &'a [u8]) -> Result<Self> {
        let damaged =
            |cause| fault(file, format_args!("{cause}; if it is cut short, download it again"));
        let tensors = SafeTensors::deserialize(bytes).map_err(damaged)?;
        match tensors
            .tensor("model.embed_tokens.weight")
            .map_err(|cause| fault(file, cause))?
            .dtype()
        {
            precision @ (Dtype::BF16 | Dtype::F16 | Dtype::F32) => {
                Ok(Self { file: file.to_owned(), tensors, precision })
            }
            other => Err(fault(
                file,
                format_args!("its weights are {other}, and only BF16, F16 and F32 are supported"),
            )),
        }
    }

    /// The bytes may have any alignment.
    pub fn get(&self, name: &str, shape: &[usize]) -> Result<&'a [u8]> {
        let tensor = self
            .tensors
            .tensor(&format!("{name}.weight"))
            .map_err(|cause| fault(&self.file, cause))?;
        let (found, wanted) = ((tensor.dtype(), tensor.shape()), (self.precision, shape));
        if found != wanted {
            return Err(fault(
                &self.file,
                format_args!("{name} is {found:?}, where config.json means {wanted:?}"),
            ));
        }
        Ok(tensor.data())
    }
}
