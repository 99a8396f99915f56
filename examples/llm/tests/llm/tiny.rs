//! A tiny model with seeded weights, and its answers in plain Rust.

use safetensors::{Dtype, tensor::TensorView};
use std::collections::BTreeMap;
use std::path::Path;

const WIDTH: usize = 48;
const INNER: usize = 80;
const HEADS: usize = 6;
const KEY_HEADS: usize = 2;
const HEAD: usize = WIDTH / HEADS;
pub const VOCABULARY: usize = 257;
pub const CONTEXT: usize = 128;

pub struct Tiny {
    layers: usize,
    /// Each has its shape. Every precision holds its numbers exactly.
    weights: BTreeMap<String, (Vec<usize>, Vec<f64>)>,
}

impl Tiny {
    pub fn new(layers: usize) -> Self {
        let keys = KEY_HEADS * HEAD;
        let mut shapes = vec![
            ("model.embed_tokens".to_owned(), vec![VOCABULARY, WIDTH]),
            ("lm_head".to_owned(), vec![VOCABULARY, WIDTH]),
            ("model.norm".to_owned(), vec![WIDTH]),
        ];
        let of_a_layer: [(&str, &[usize]); 9] = [
            ("input_layernorm", &[WIDTH]),
            ("post_attention_layernorm", &[WIDTH]),
            ("self_attn.q_proj", &[WIDTH, WIDTH]),
            ("self_attn.k_proj", &[keys, WIDTH]),
            ("self_attn.v_proj", &[keys, WIDTH]),
            ("self_attn.o_proj", &[WIDTH, WIDTH]),
            ("mlp.gate_proj", &[INNER, WIDTH]),
            ("mlp.up_proj", &[INNER, WIDTH]),
            ("mlp.down_proj", &[WIDTH, INNER]),
        ];
        for layer in 0..layers {
            shapes.extend(
                of_a_layer
                    .map(|(name, shape)| (format!("model.layers.{layer}.{name}"), shape.to_vec())),
            );
        }
        let mut dice = fastrand::Rng::with_seed(1);
        let weights = shapes.into_iter().map(|(name, shape)| {
            let middle = if shape.len() == 1 { 1.0 } else { 0.0 };
            let numbers = (0..shape.iter().product())
                .map(|_| middle + f64::from(dice.i8(-32..=32)) / 128.0)
                .collect();
            (name + ".weight", (shape, numbers))
        });
        Self { layers, weights: weights.collect() }
    }

    pub fn write(&self, folder: &Path, precision: Dtype) {
        let bytes = |&number: &f64| match precision {
            Dtype::BF16 => half::bf16::from_f64(number).to_le_bytes().to_vec(),
            Dtype::F16 => half::f16::from_f64(number).to_le_bytes().to_vec(),
            _ => (number as f32).to_le_bytes().to_vec(),
        };
        let data: Vec<Vec<u8>> = self
            .weights
            .values()
            .map(|(_, numbers)| numbers.iter().flat_map(bytes).collect())
            .collect();
        let tensors = self.weights.iter().zip(&data).map(|((name, (shape, _)), data)| {
            (name, TensorView::new(precision, shape.clone(), data).unwrap())
        });
        std::fs::write(
            folder.join("model.safetensors"),
            safetensors::serialize(tensors, None).unwrap(),
        )
        .unwrap();
        let config = serde_json::json!({
            "model_type": "llama", "hidden_size": WIDTH, "intermediate_size": INNER, "num_hidden_layers": self.layers,
            "num_attention_heads": HEADS, "num_key_value_heads": KEY_HEADS, "vocab_size": VOCABULARY,
            "max_position_embeddings": CONTEXT, "eos_token_id": VOCABULARY - 1,
        });
        std::fs::write(folder.join("config.json"), config.to_string()).unwrap();
        write_tokenizer(folder);
    }

    /// The greedy tokens after a prompt, with no stop at the end token.
    pub fn continuation(&self, prompt: &[u32], count: usize) -> Vec<u32> {
        let (mut tokens, mut cache) = (prompt.to_vec(), vec![Vec::new(); self.layers]);
        for position in 0..prompt.len() + count - 1 {
            let logits = self.logits(tokens[position] as usize, &mut cache);
            if position + 1 == tokens.len() {
                tokens.extend(
                    (0..VOCABULARY)
                        .max_by(|&a, &b| logits[a].total_cmp(&logits[b]))
                        .map(|token| token as u32),
                );
            }
        }
        tokens.split_off(prompt.len())
    }

    /// `cache` has each layer's keys and values so far.
    fn logits(&self, token: usize, cache: &mut [Vec<[Vec<f64>; 2]>]) -> Vec<f64> {
        let weight = |name: &str| &self.weights[&format!("{name}.weight")].1;
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let times = |name: &str, x: &[f64]| {
            weight(name).chunks(x.len()).map(|row| dot(row, x)).collect::<Vec<_>>()
        };
        let normal = |name: &str, x: &[f64]| {
            let size = (dot(x, x) / WIDTH as f64 + 1e-6).sqrt();
            x.iter().zip(weight(name)).map(|(x, gain)| x / size * gain).collect::<Vec<_>>()
        };
        let plus = |x: &[f64], y: Vec<f64>| x.iter().zip(y).map(|(x, y)| x + y).collect::<Vec<_>>();
        let mut x = weight("model.embed_tokens")[token * WIDTH..][..WIDTH].to_vec();
        for (layer, cache) in cache.iter_mut().enumerate() {
            let own = |name: &str| format!("model.layers.{layer}.{name}");
            let h = normal(&own("input_layernorm"), &x);
            let [query, key, value] =
                ["q", "k", "v"].map(|name| times(&own(&format!("self_attn.{name}_proj")), &h));
            let [query, key] = [query, key].map(|heads| rotated(&heads, cache.len()));
            cache.push([key, value]);
            let mut attended = Vec::new();
            for (head, query) in query.chunks(HEAD).enumerate() {
                let start = head / (HEADS / KEY_HEADS) * HEAD;
                let shares: Vec<f64> = cache
                    .iter()
                    .map(|[key, _]| (dot(query, &key[start..]) / (HEAD as f64).sqrt()).exp())
                    .collect();
                let values = |at: usize| {
                    cache.iter().map(|[_, value]| value[start + at]).collect::<Vec<_>>()
                };
                attended.extend(
                    (0..HEAD).map(|at| dot(&shares, &values(at)) / shares.iter().sum::<f64>()),
                );
            }
            x = plus(&x, times(&own("self_attn.o_proj"), &attended));
            let h = normal(&own("post_attention_layernorm"), &x);
            let pairs =
                times(&own("mlp.gate_proj"), &h).into_iter().zip(times(&own("mlp.up_proj"), &h));
            let inner: Vec<f64> =
                pairs.map(|(gate, up)| gate / (1.0 + (-gate).exp()) * up).collect();
            x = plus(&x, times(&own("mlp.down_proj"), &inner));
        }
        times("lm_head", &normal("model.norm", &x))
    }
}

/// Its tokens are the bytes.
fn write_tokenizer(folder: &Path) {
    // A byte-level tokenizer spells a printable byte as itself, and the others from U+0100 on.
    let mut others = (0x100..).filter_map(char::from_u32);
    let mut letter = |byte: u8| {
        if matches!(byte, 33..=126 | 161..=172 | 174..) {
            byte.into()
        } else {
            others.next().unwrap()
        }
    };
    let vocabulary: serde_json::Map<_, _> =
        (0..=255).map(|byte| (letter(byte).to_string(), byte.into())).collect();
    let bytes = serde_json::json!({"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": false, "use_regex": false});
    let tokenizer = serde_json::json!({"pre_tokenizer": bytes, "decoder": bytes, "model": {"type": "BPE", "vocab": vocabulary, "merges": []}});
    std::fs::write(folder.join("tokenizer.json"), tokenizer.to_string()).unwrap();
}

fn rotated(heads: &[f64], position: usize) -> Vec<f64> {
    let turned = |at: usize| {
        let (sine, cosine) =
            (position as f64 / 1e4_f64.powf((at % (HEAD / 2) * 2) as f64 / HEAD as f64)).sin_cos();
        let partner =
            if at % HEAD < HEAD / 2 { -heads[at + HEAD / 2] } else { heads[at - HEAD / 2] };
        heads[at] * cosine + partner * sine
    };
    (0..heads.len()).map(turned).collect()
}
