//! What each instruction does. A family has a file, which adds a builder to the table for each of its
//! mnemonics. A builder reads an instruction's text once, and gives the closure that runs it.

mod address;
mod atomics;
mod compare;
mod control;
mod convert;
mod float;
mod integer;
mod lanes;
mod lanewise;
mod matrix;
mod memory;
mod operands;
mod packed;
mod scalar;
#[cfg(test)]
mod tests;

use crate::Fault;
use crate::text::Text;
use crate::wave::Wave;
use std::collections::HashMap;
use std::sync::LazyLock;

pub type Run = Box<dyn Fn(&mut Wave) -> Result<(), Fault> + Send + Sync>;
type Builder = Box<dyn Fn(&mut Text) -> Result<Run, Fault> + Send + Sync>;

pub static ALL: LazyLock<Table> = LazyLock::new(|| {
    Table::of(&[
        atomics::add,
        compare::add,
        control::add,
        convert::add,
        float::add,
        integer::add,
        lanes::add,
        matrix::add,
        memory::add,
        packed::add,
        scalar::add,
    ])
});

pub struct Table(HashMap<String, Builder>);

impl Table {
    fn of(families: &[fn(&mut Self)]) -> Self {
        let mut table = Self(HashMap::new());
        families.iter().for_each(|add| add(&mut table));
        table
    }

    fn add(
        &mut self,
        mnemonic: impl Into<String>,
        builder: impl Fn(&mut Text) -> Result<Run, Fault> + Send + Sync + 'static,
    ) {
        self.0.insert(mnemonic.into(), Box::new(builder));
    }

    pub fn build(&self, line: &str) -> Result<Run, Fault> {
        let mut text = Text::parse(line);
        let unknown = || format!("the instruction {} is not modelled", text.mnemonic);
        let run = self.0.get(&text.mnemonic).ok_or_else(unknown)?(&mut text)?;
        match text.modifiers.first() {
            Some(modifier) => Err(format!("the modifier {modifier} is not modelled")),
            None => Ok(run),
        }
    }
}

/// For an instruction that cannot fault.
fn always(run: impl Fn(&mut Wave) + Send + Sync + 'static) -> Result<Run, Fault> {
    Ok(Box::new(move |wave| {
        run(wave);
        Ok(())
    }))
}
