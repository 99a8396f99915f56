//! Conversions in each lane. To an integer they truncate and saturate, and a NaN gives 0, as with `as`.

use super::Table;
use crate::value::{Float, Value};
use half::f16;

pub fn add(table: &mut Table) {
    table.unary("v_cvt_f32_u32", |a: u32| a as f32);
    table.unary("v_cvt_f32_i32", |a: i32| a as f32);
    table.unary("v_cvt_f64_u32", |a: u32| f64::from(a));
    table.unary("v_cvt_f64_i32", |a: i32| f64::from(a));
    table.unary("v_cvt_f16_u16", |a: u16| f16::from_f32(a.into()));
    table.unary("v_cvt_f16_i16", |a: i16| f16::from_f32(a.into()));
    for byte in 0..4 {
        table.unary(format!("v_cvt_f32_ubyte{byte}"), move |a: u32| {
            f32::from((a >> (8 * byte)) as u8)
        });
    }

    table.unary("v_cvt_u32_f32", |a: f32| a as u32);
    table.unary("v_cvt_i32_f32", |a: f32| a as i32);
    table.unary("v_cvt_u32_f64", |a: f64| a as u32);
    table.unary("v_cvt_i32_f64", |a: f64| a as i32);
    table.unary("v_cvt_u16_f16", |a: f16| a.to_f32() as u16);
    table.unary("v_cvt_i16_f16", |a: f16| a.to_f32() as i16);
    table.unary("v_cvt_flr_i32_f32", |a: f32| a.floor() as i32);
    table.unary("v_cvt_rpi_i32_f32", |a: f32| (a.wide() + 0.5).floor() as i32);

    table.unary("v_cvt_f32_f16", f16::to_f32);
    table.unary("v_cvt_f16_f32", f16::from_f32);
    table.unary("v_cvt_f64_f32", f32::wide);
    table.unary("v_cvt_f32_f64", f32::narrow);
    table.binary("v_pack_b32_f16", pack);
    table.binary("v_cvt_pkrtz_f16_f32", |a: f32, b: f32| pack(toward_zero(a), toward_zero(b)));
}

fn pack(low: f16, high: f16) -> u32 {
    (low.bits() | high.bits() << 16) as u32
}

fn toward_zero(single: f32) -> f16 {
    let near = f16::from_f32(single);
    f16::from_bits(near.to_bits() - u16::from(near.to_f32().abs() > single.abs()))
}
