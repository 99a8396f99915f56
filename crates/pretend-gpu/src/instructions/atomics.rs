//! Atomic changes of global and shared memory.

use super::address::{Address, Space};
use super::{Run, Table};
use crate::Fault;
use crate::text::Text;
use crate::value::{Float, Value};
use crate::wave::{LANES, join, lanes_of};
use half::f16;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::SeqCst};

/// Gives the new value, of the old one and the instruction's one or two.
type Change<T> = fn(T, T, T) -> T;

pub fn add(table: &mut Table) {
    integers::<u32, i32>(table);
    integers::<u64, i64>(table);
    floats::<f32>(table);
    floats::<f64>(table);
    in_global::<u32>(table, "pk_add_f16", |old, new, _| {
        let sum = |shift: u32| {
            (f16::of((old >> shift).into()) + f16::of((new >> shift).into())).bits() as u32
        };
        sum(0) | sum(16) << 16
    });
}

fn integers<U: Value + Ord, I: Value + Ord>(table: &mut Table) {
    let unsigned: [(&str, &str, &str, Change<U>); 9] = [
        ("add", "add", "u", |old, new, _| U::of(old.bits().wrapping_add(new.bits()))),
        ("sub", "sub", "u", |old, new, _| U::of(old.bits().wrapping_sub(new.bits()))),
        ("umin", "min", "u", |old, new, _| old.min(new)),
        ("umax", "max", "u", |old, new, _| old.max(new)),
        ("and", "and", "b", |old, new, _| U::of(old.bits() & new.bits())),
        ("or", "or", "b", |old, new, _| U::of(old.bits() | new.bits())),
        ("xor", "xor", "b", |old, new, _| U::of(old.bits() ^ new.bits())),
        ("inc", "inc", "u", |old, most, _| U::of(if old >= most { 0 } else { old.bits() + 1 })),
        ("dec", "dec", "u", |old, most, _| {
            if old.bits() == 0 || old > most { most } else { U::of(old.bits() - 1) }
        }),
    ];
    let (bits, wide) = (U::FORMAT.bits, if U::FORMAT.bits == 64 { "_x2" } else { "" });
    for (global, shared, kind, change) in unsigned {
        in_global(table, &format!("{global}{wide}"), change);
        in_shared(table, shared, &format!("{kind}{bits}"), change);
    }
    let signed: [(&str, Change<I>); 2] =
        [("min", |old, new, _| old.min(new)), ("max", |old, new, _| old.max(new))];
    for (name, change) in signed {
        in_global(table, &format!("s{name}{wide}"), change);
        in_shared(table, name, I::NAME, change);
    }
    in_global::<U>(table, &format!("swap{wide}"), |_, new, _| new);
    table.add(format!("ds_wrxchg_rtn_b{bits}"), |text| {
        build::<U>(text, Space::Shared, true, |_, new, _| new)
    });
    // The two take their values in opposite orders.
    in_global::<U>(
        table,
        &format!("cmpswap{wide}"),
        |old, new, expected| if old == expected { new } else { old },
    );
    in_shared::<U>(
        table,
        "cmpst",
        &format!("b{bits}"),
        |old, expected, new| if old == expected { new } else { old },
    );
}

fn floats<F: Float>(table: &mut Table) {
    let changes: [(&str, Change<F>); 3] = [
        ("add", |old, new, _| old + new),
        ("min", |old, new, _| old.smaller(new)),
        ("max", |old, new, _| old.larger(new)),
    ];
    for (name, change) in changes {
        in_shared(table, name, F::NAME, change);
        if name == "add" || F::FORMAT.bits == 64 {
            in_global(table, &format!("{name}_{}", F::NAME), change);
        }
    }
}

/// With `glc`, it returns the old value.
fn in_global<T: Value>(table: &mut Table, name: &str, change: Change<T>) {
    for (prefix, space) in
        [("global", Space::Global), ("flat", Space::Flat), ("buffer", Space::Buffer)]
    {
        table.add(format!("{prefix}_atomic_{name}"), move |text| {
            let returns = text.take_flag("glc");
            build(text, space, returns, change)
        });
    }
}

fn in_shared<T: Value>(table: &mut Table, name: &str, ty: &str, change: Change<T>) {
    table.add(format!("ds_{name}_{ty}"), move |text| build(text, Space::Shared, false, change));
    table.add(format!("ds_{name}_rtn_{ty}"), move |text| build(text, Space::Shared, true, change));
}

fn build<T: Value>(
    text: &mut Text,
    space: Space,
    returns: bool,
    change: Change<T>,
) -> Result<Run, Fault> {
    let words = T::FORMAT.bits as usize / 32;
    // A buffer's old value takes the place of the new one, which is the first operand.
    let (at, data) = if space == Space::Buffer {
        (1, 0)
    } else {
        (usize::from(returns), usize::from(returns) + 1)
    };
    let (to, first) = (text.vector(0)?, text.vector(data)?);
    let second =
        if space == Space::Shared { text.vector(data + 1).unwrap_or(first) } else { first + words };
    let address = Address::parse(text, space, at)?;
    Ok(Box::new(move |wave| {
        let places = &mut [0; LANES];
        address.find(wave, 4 * words as u64, places)?;
        for lane in lanes_of(wave.exec()) {
            let place = places[lane];
            if place % (4 * words as u64) != 0 && space != Space::Shared {
                return Err(format!("{place:#x} is not aligned for an atomic"));
            }
            let value =
                |register: usize| T::of(join(wave.v[register][lane], wave.v[register + 1][lane]));
            let (first, second) = (value(first), value(second));
            let old = match place {
                0 => 0,
                // SAFETY: a place that is not 0 is valid for the value.
                _ => unsafe { update(place, |old| change(old, first, second)) },
            };
            for word in (0..words).filter(|_| returns) {
                wave.v[to + word][lane] = (old >> (32 * word)) as u32;
            }
        }
        Ok(())
    }))
}

/// Gives the old bits.
///
/// # Safety
/// `place` must be valid for a `T`, and be aligned unless only this thread can reach it.
unsafe fn update<T: Value>(place: u64, change: impl Fn(T) -> T) -> u64 {
    let new = |old: u64| change(T::of(old)).bits();
    // SAFETY: passed on to the caller.
    unsafe {
        if !(place as *const T).is_aligned() {
            let old = (place as *const T).read_unaligned();
            (place as *mut T).write_unaligned(change(old));
            old.bits()
        } else if T::FORMAT.bits == 64 {
            let (Ok(old) | Err(old)) =
                AtomicU64::from_ptr(place as *mut u64)
                    .fetch_update(SeqCst, SeqCst, |old| Some(new(old)));
            old
        } else {
            let atomic = AtomicU32::from_ptr(place as *mut u32);
            let (Ok(old) | Err(old)) =
                atomic.fetch_update(SeqCst, SeqCst, |old| Some(new(old.into()) as u32));
            old.into()
        }
    }
}
