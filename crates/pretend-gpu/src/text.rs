//! An instruction as LLVM's disassembler prints it.

use crate::Fault;
use crate::value::{Float, Format, Kind, Value};
use crate::wave::{
    EXEC, FIRST_ACCUMULATOR, FLAT_SCRATCH, M0, SCRATCH_APERTURE, SHARED_APERTURE, VCC, Wave,
};
use half::f16;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Off,
    Vector(usize),
    Scalar(usize),
    Scc,
    /// One of the small integers that an instruction can hold, or an aperture's base.
    Integer(i64),
    /// The word after the instruction.
    Literal(u32),
    Float(f64),
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub place: Place,
    pub is_negated: bool,
    pub is_absolute: bool,
    pub extends_sign: bool,
}

/// A builder takes the modifiers that it models. Any that is left is a fault.
pub struct Text {
    /// Without the ending that names its encoding.
    pub mnemonic: String,
    pub operands: Vec<Operand>,
    pub modifiers: Vec<String>,
}

impl Text {
    pub fn parse(line: &str) -> Self {
        let mut depth = 0;
        let separates = |c: char| {
            depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
            depth == 0 && (c == ',' || c.is_whitespace())
        };
        let mut words = line.split(separates).filter(|word| !word.is_empty());
        let first = words.next().unwrap_or_default();
        let encodings = ["_e32", "_e64", "_sdwa", "_dpp"];
        let mnemonic = encodings.iter().find_map(|ending| first.strip_suffix(ending));
        let mnemonic = mnemonic.unwrap_or(first).to_owned();
        let mut text = Self { mnemonic, operands: Vec::new(), modifiers: Vec::new() };
        for word in words {
            match Operand::parse(word) {
                Some(operand) => text.operands.push(operand),
                None => text.modifiers.push(word.to_owned()),
            }
        }
        text
    }

    pub fn operand(&self, index: usize) -> Result<Operand, Fault> {
        self.operands.get(index).copied().ok_or_else(|| match self.modifiers.first() {
            Some(word) => format!("the operand {word} is not modelled"),
            None => format!("operand {index} is missing"),
        })
    }

    /// An operand that can have no sign and no bars.
    pub fn place(&self, index: usize) -> Result<Place, Fault> {
        match self.operand(index)? {
            Operand { place, is_negated: false, is_absolute: false, extends_sign: false } => {
                Ok(place)
            }
            _ => Err(format!("the modifier of operand {index} is not modelled")),
        }
    }

    pub fn vector(&self, index: usize) -> Result<usize, Fault> {
        match self.place(index)? {
            Place::Vector(register) => Ok(register),
            _ => Err(format!("operand {index} is modelled only as a vector register")),
        }
    }

    pub fn scalar_register(&self, index: usize) -> Result<usize, Fault> {
        match self.place(index)? {
            Place::Scalar(register) => Ok(register),
            _ => Err(format!("operand {index} is modelled only as a scalar register")),
        }
    }

    pub fn scalar(&self, index: usize, format: Format) -> Result<Scalar, Fault> {
        if format.bits == 0 { Ok(Scalar::Constant(0)) } else { self.place(index)?.scalar(format) }
    }

    /// Takes the value of `name:value` or `name(value)`, which is empty for a bare `name`.
    pub fn take(&mut self, name: &str) -> Option<String> {
        let value = |word: &str| match word.strip_prefix(name)? {
            "" => Some(String::new()),
            rest => rest.strip_prefix(':').or(within(rest, "(", ")")).map(str::to_owned),
        };
        let index = self.modifiers.iter().position(|word| value(word).is_some())?;
        value(&self.modifiers.remove(index))
    }

    pub fn take_flag(&mut self, name: &str) -> bool {
        self.take(name).is_some()
    }

    pub fn take_number(&mut self, name: &str) -> Result<Option<i64>, Fault> {
        let number =
            |value: String| integer(&value).ok_or(format!("{name}:{value} is not modelled"));
        self.take(name).map(number).transpose()
    }

    /// Takes a list such as `[0,1,1]`.
    pub fn take_list(&mut self, name: &str) -> Option<Vec<usize>> {
        let list = self.take(name)?;
        Some(list.chars().filter_map(|c| Some(c.to_digit(10)? as usize)).collect())
    }

    /// Takes a list of bits, of which those that it lacks are `default`.
    pub fn take_bits(&mut self, name: &str, default: bool) -> [bool; 4] {
        let list = self.take_list(name).unwrap_or_default();
        std::array::from_fn(|index| list.get(index).map_or(default, |&bit| bit == 1))
    }
}

impl Operand {
    fn parse(word: &str) -> Option<Self> {
        let signed = word.strip_prefix('-').filter(|rest| !rest.starts_with(char::is_numeric));
        let negated = signed.or(within(word, "neg(", ")"));
        let word = negated.unwrap_or(word);
        let (absolute, extended) = (within(word, "|", "|"), within(word, "sext(", ")"));
        let word = absolute.or(extended).unwrap_or(word);
        Some(Self {
            place: Place::parse(within(word, "lit(", ")").unwrap_or(word))?,
            is_negated: negated.is_some(),
            is_absolute: absolute.is_some(),
            extends_sign: extended.is_some(),
        })
    }
}

impl Place {
    fn parse(word: &str) -> Option<Self> {
        let register = |bank: char| {
            let rest = word.strip_prefix(bank)?;
            within(rest, "[", "]").unwrap_or(rest).split(':').next()?.parse::<usize>().ok()
        };
        Some(match word {
            "off" => Self::Off,
            "vcc" | "vcc_lo" => Self::Scalar(VCC),
            "vcc_hi" => Self::Scalar(VCC + 1),
            "exec" | "exec_lo" => Self::Scalar(EXEC),
            "exec_hi" => Self::Scalar(EXEC + 1),
            "flat_scratch" | "flat_scratch_lo" => Self::Scalar(FLAT_SCRATCH),
            "flat_scratch_hi" => Self::Scalar(FLAT_SCRATCH + 1),
            "m0" => Self::Scalar(M0),
            "src_scc" => Self::Scc,
            "src_shared_base" => Self::Integer((SHARED_APERTURE << 32) as i64),
            "src_private_base" => Self::Integer((SCRATCH_APERTURE << 32) as i64),
            _ if word.starts_with('v') => Self::Vector(register('v')?),
            _ if word.starts_with('a') => Self::Vector(FIRST_ACCUMULATOR + register('a')?),
            _ if word.starts_with('s') => Self::Scalar(register('s')?),
            _ if word.contains('.') => Self::Float(word.parse().ok()?),
            _ if word.starts_with("0x") => {
                let number = integer(word)?;
                u32::try_from(number).map_or(Self::Integer(number), Self::Literal)
            }
            _ => Self::Integer(integer(word)?),
        })
    }

    /// It as a source that all lanes share.
    pub fn scalar(self, format: Format) -> Result<Scalar, Fault> {
        Ok(match (self, format.bits, format.kind) {
            (Self::Off | Self::Vector(_), ..) => return Err("a scalar operand is expected".into()),
            (Self::Scalar(first), 64, _) => Scalar::Pair(first),
            (Self::Scalar(register), ..) => Scalar::Register(register),
            (Self::Scc, ..) => Scalar::Scc,
            (Self::Integer(number), ..) => Scalar::Constant(number as u64),
            (Self::Literal(high), 64, Kind::Float) => Scalar::Constant(u64::from(high) << 32),
            (Self::Literal(word), 64, Kind::Signed) => Scalar::Constant(word as i32 as u64),
            (Self::Literal(word), ..) => Scalar::Constant(word.into()),
            (Self::Float(number), 16, _) => Scalar::Constant(f16::narrow(number).bits()),
            (Self::Float(number), 32, _) => Scalar::Constant(f32::narrow(number).bits()),
            (Self::Float(number), ..) => Scalar::Constant(number.bits()),
        })
    }
}

#[derive(Clone, Copy)]
pub enum Scalar {
    Constant(u64),
    Register(usize),
    Pair(usize),
    Scc,
}

impl Scalar {
    pub fn read(self, wave: &Wave) -> u64 {
        match self {
            Self::Constant(bits) => bits,
            Self::Register(register) => wave.s[register].into(),
            Self::Pair(first) => wave.pair(first),
            Self::Scc => wave.scc.into(),
        }
    }
}

pub fn within<'a>(word: &'a str, start: &str, end: &str) -> Option<&'a str> {
    word.strip_prefix(start)?.strip_suffix(end)
}

pub fn integer(word: &str) -> Option<i64> {
    match word.strip_prefix('-') {
        Some(magnitude) => integer(magnitude).map(i64::wrapping_neg),
        None => match word.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok().map(|bits| bits as i64),
            None => word.parse().ok(),
        },
    }
}
