//! A loaded image's instructions, each decoded when it first runs.

use crate::instructions::{self, Run};
use crate::wave::{State, Wave};
use crate::{Fault, disassembler};
use std::sync::OnceLock;

/// Instructions are multiples of four bytes. A library's image is large, and few of its pages run.
const WORDS_IN_A_PAGE: usize = 256;

type Page = [OnceLock<Instruction>; WORDS_IN_A_PAGE];

struct Instruction {
    text: String,
    length: u64,
    run: Run,
}

pub struct Code {
    image: &'static [u8],
    pages: Vec<OnceLock<Box<Page>>>,
}

impl Code {
    pub fn new(image: &'static [u8]) -> Self {
        let pages = image.len().div_ceil(4 * WORDS_IN_A_PAGE);
        Self { image, pages: (0..pages).map(|_| OnceLock::new()).collect() }
    }

    /// Runs at most that many instructions, and tells how many it did.
    pub fn run(&self, wave: &mut Wave, most: u32) -> Result<u32, Fault> {
        let mut count = 0;
        while wave.state == State::Runs && count < most {
            let Instruction { text, length, run } = self.at(wave.pc)?;
            wave.pc += length;
            run(wave).map_err(|fault| format!("`{text}`: {fault}"))?;
            count += 1;
        }
        Ok(count)
    }

    fn at(&self, address: u64) -> Result<&Instruction, Fault> {
        let offset = address.wrapping_sub(self.image.as_ptr() as u64) as usize;
        if offset >= self.image.len() {
            return Err(format!("a jump to {address:#x} leaves the image"));
        }
        let page = self.pages[offset / 4 / WORDS_IN_A_PAGE]
            .get_or_init(|| Box::new([const { OnceLock::new() }; WORDS_IN_A_PAGE]));
        let slot = &page[offset / 4 % WORDS_IN_A_PAGE];
        match slot.get() {
            Some(instruction) => Ok(instruction),
            None => self.decode(offset).map(|instruction| slot.get_or_init(|| instruction)),
        }
    }

    fn decode(&self, offset: usize) -> Result<Instruction, Fault> {
        let (text, length) = disassembler::disassemble(&self.image[offset..])?;
        let run = instructions::ALL.build(&text).map_err(|fault| format!("`{text}`: {fault}"))?;
        Ok(Instruction { text, length, run })
    }
}
