//! From a prompt to its continuation, a piece of text at a time.

use crate::files::{fault, read_text};
use crate::rank::ROWS;
use crate::{Model, Result, Sequence};
use std::path::Path;
use tokenizers::Tokenizer;

/// No token is longer, so a longer prompt is refused before it is cut into tokens.
const MOST_BYTES_OF_A_TOKEN: usize = 128;

/// A model's tokenizer, with the length of its context.
pub struct Vocabulary {
    tokenizer: Tokenizer,
    context: usize,
}

/// One text that is being continued.
pub struct Generation<'a> {
    decode: Box<dyn FnMut(u32) -> Result<Option<String>> + 'a>,
    sequence: Sequence,
    /// What the model has not read yet.
    unread: Vec<u32>,
    /// How many tokens it has made.
    pub made: usize,
    most: usize,
}

impl Vocabulary {
    /// Reads `tokenizer.json` and `config.json` in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        let (context, file) =
            (crate::files::Config::read(folder, 1)?.context, folder.join("tokenizer.json"));
        let mut tokenizer: Tokenizer =
            read_text(&file)?.parse().map_err(|cause| fault(&file, cause))?;
        // A prompt is refused, and never cut short or padded.
        tokenizer.with_padding(None).with_truncation(None)?;
        Ok(Self { tokenizer, context })
    }

    /// Refuses a prompt that is empty, or that is past the context's length.
    pub fn encode(&self, prompt: &str) -> Result<Vec<u32>> {
        let too_long = || {
            format!("the prompt is past the model's context of {} tokens; shorten it", self.context)
                .into()
        };
        if prompt.len() > self.context * MOST_BYTES_OF_A_TOKEN {
            return Err(too_long());
        }
        match self.tokenizer.encode(prompt, true)?.get_ids() {
            [] => Err("the prompt is empty".into()),
            tokens if tokens.len() > self.context => Err(too_long()),
            tokens => Ok(tokens.to_vec()),
        }
    }

    /// It ends after `most` tokens, at an end token, or where the context is full.
    pub fn generation(
        &self,
        model: &Model,
        prompt: Vec<u32>,
        most: usize,
    ) -> Result<Generation<'_>> {
        let most = most.min((self.context + 1).saturating_sub(prompt.len()));
        let mut stream = self.tokenizer.decode_stream(true);
        let decode = Box::new(move |token| stream.step(token));
        Ok(Generation { decode, sequence: model.sequence()?, unread: prompt, made: 0, most })
    }
}

impl Generation<'_> {
    /// Makes one pass, and gives `None` at the end. The text is empty while the prompt is being read,
    /// and while a character is not yet whole.
    pub fn step(&mut self, model: &mut Model) -> Result<Option<String>> {
        if self.made == self.most {
            return Ok(None);
        }
        let part = self.unread.len().min(ROWS);
        let token = model.advance(&mut self.sequence, &self.unread[..part])?;
        self.unread.drain(..part);
        if !self.unread.is_empty() {
            return Ok(Some(String::new()));
        } else if model.is_end(token) {
            self.most = self.made;
            return Ok(None);
        }
        self.unread.push(token);
        self.made += 1;
        Ok(Some((self.decode)(token)?.unwrap_or_default()))
    }
}
