//! Convolutions, poolings and their inverses.

use super::{axes_from, operators, widened};
use crate::dtype::DType;
use crate::error::{Result, ensure, error};
use crate::graph::Term;
use crate::layout::{self, Dims};
use crate::onnx::attributes::missing;
use crate::onnx::call::Call;
use crate::ops::Ints;
use crate::ops::elementwise::arithmetic::{Abs, Pow};
use crate::ops::index::gather::TakeAlongAxis;
use crate::ops::index::rows::Combine;
use crate::ops::index::scatter::Scatter;
use crate::ops::network::spatial::convolution::{Conv, ConvTranspose};
use crate::ops::network::spatial::pooling::{Pool, PoolKind};
use crate::ops::reduction::{ARGMAX, MAX, MEAN, SUM};

operators! {
    "Conv" "auto_pad dilations group kernel_shape pads strides" => |call| widened(call.x()?, |x| {
        convolve(call, x, call.input(1)?.cast(x.dtype())?,
            call.optional(2).map(|bias| bias.cast(x.dtype())).transpose()?)
    });
    "ConvTranspose" "auto_pad dilations group kernel_shape output_padding output_shape pads strides" =>
        |call| transposed(call);
    "MaxPool" "auto_pad ceil_mode dilations kernel_shape pads storage_order strides" => |call| max_pool(call);
    "AveragePool" "auto_pad ceil_mode count_include_pad dilations kernel_shape pads strides" => |call| {
        let (mut x, mut windows) = (call.x()?, pooling(call)?);
        let mut kind = if call.flag("count_include_pad", false)? { PoolKind::Mean } else { PoolKind::InnerMean };
        // What a window reaches beyond the pads never counts.
        if kind == PoolKind::Mean && windows.iter().any(|window| window.beyond > 0) {
            let is_dilated = windows.iter().any(|window| window.dilation > 1);
            ensure!(!is_dilated, Unsupported,
                "the standard and the runtimes divide a dilated window that overhangs differently");
            x = x.pad(2, &windows.iter_mut().map(|window| std::mem::take(&mut window.pads)).collect::<Vec<_>>(), 0.0)?;
            kind = PoolKind::InnerMean;
        }
        x.op(pool(&windows, kind), &[])
    };
    "LpPool" "auto_pad ceil_mode dilations kernel_shape p pads strides" => |call| {
        call.x()?.op(Pool { exponent: call.int("p", 2)? as f64, ..pool(&pooling(call)?, PoolKind::Norm) }, &[])
    };
    "GlobalAveragePool" => |call| call.x()?.reduce(MEAN, &axes_from(call.x()?, 2), true);
    "GlobalMaxPool" => |call| call.x()?.reduce(MAX, &axes_from(call.x()?, 2), true);
    "GlobalLpPool" "p" => |call| {
        let (x, p) = (call.x()?, call.int("p", 2)? as f64);
        let powers = x.cast(DType::F64)?.map(&Abs::FORMULA)?.zip(&Pow::FORMULA, p)?;
        powers.reduce(SUM, &axes_from(x, 2), true)?.zip(&Pow::FORMULA, 1.0 / p)?.cast(x.dtype())
    };
    "MaxUnpool" "kernel_shape pads strides" => |call| {
        let ([x, indices], kernel) = (call.first()?, kernel_shape(call)?);
        let mut shape = x.shape();
        ensure!(shape.len() == kernel.len() + 2, Shape, "shape {shape:?} does not fit the kernel");
        for (size, window) in shape[2..].iter_mut().zip(stated(call, &kernel)?) {
            *size = layout::sizes(&[window.spanned(*size) - window.pads[0] - window.pads[1]])?[0];
        }
        let zeros = call.scope.full(x.dtype(), &if call.optional(2).is_some() { call.shape(2)? } else { shape }, 0.0)?;
        zeros.flat()?.op(Scatter::default(), &[Some(indices.flat()?), Some(x.flat()?)])?.reshape(&zeros.shape())
    };
    "Col2Im" "dilations pads strides" => |call| folded(call);
}

/// How a kernel moves along one axis.
#[derive(Clone, Copy)]
pub struct Window {
    pub kernel: i64,
    pub stride: i64,
    pub dilation: i64,
    pub pads: [i64; 2],
    /// How far the last window reaches beyond the pad at the end.
    beyond: i64,
}

impl Window {
    /// How many places `count` windows span.
    fn spanned(self, count: usize) -> i64 {
        (count as i64 - 1)
            .saturating_mul(self.stride)
            .saturating_add((self.kernel - 1) * self.dilation + 1)
            .min(1 << 62)
    }

    /// How many windows there are on an axis of `size`.
    pub fn count(self, size: usize) -> usize {
        let room = size as i64 + self.pads[0] + self.pads[1] + self.beyond - self.spanned(1);
        if room < 0 { 0 } else { (room / self.stride) as usize + 1 }
    }
}

fn kernel_shape(call: &Call<'_>) -> Result<Dims> {
    layout::sizes(call.ints("kernel_shape")?.ok_or_else(|| missing("kernel_shape"))?)
}

/// The windows of `kernel` with the pads that are listed.
pub fn stated(call: &Call<'_>, kernel: &[usize]) -> Result<Vec<Window>> {
    let within = |name: &str, value: i64, least: i64| {
        ensure!((least..1 << 30).contains(&value), Format, "{name} cannot hold {value}");
        Ok(value)
    };
    let entry = |name: &str, index: usize, least: i64| match call.ints(name)? {
        Some(list) => within(name, *list.get(index).ok_or_else(|| error!(Shape, "{name} is too short"))?, least),
        None => Ok(least),
    };
    let window = |(axis, &size): (usize, &usize)| {
        let (stride, dilation) = (entry("strides", axis, 1)?, entry("dilations", axis, 1)?);
        let pads = [entry("pads", axis, 0)?, entry("pads", kernel.len() + axis, 0)?];
        Ok(Window { kernel: within("the kernel", size as i64, 1)?, stride, dilation, pads, beyond: 0 })
    };
    kernel.iter().enumerate().map(window).collect()
}

fn auto_pad(call: &Call<'_>) -> Result<&'static str> {
    call.word("auto_pad", &["NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"])
}

/// `total` in two, with the larger part at the end or else at the start.
fn halved(total: i64, is_upper: bool) -> [i64; 2] {
    let less = total.div_euclid(2);
    if is_upper { [less, total - less] } else { [total - less, less] }
}

/// The windows of `kernel` over the images `x`.
fn windows(call: &Call<'_>, x: Term<'_>, kernel: &[usize]) -> Result<Vec<Window>> {
    let (mut windows, mode, shape) = (stated(call, kernel)?, auto_pad(call)?, x.shape());
    ensure!(shape.len() == kernel.len() + 2, Shape, "shape {shape:?} does not fit a kernel of {kernel:?}");
    for (window, &size) in windows.iter_mut().zip(&shape[2..]) {
        if mode.starts_with("SAME") {
            let total = window.spanned(size.div_ceil(window.stride as usize)) - size as i64;
            window.pads = halved(total.max(0), mode == "SAME_UPPER");
        } else if mode == "VALID" {
            window.pads = [0; 2];
        } else if call.flag("ceil_mode", false)? {
            // One more window, if any places are left over and it starts before the pad at the end.
            let (count, padded) = (window.count(size), size as i64 + window.pads[0] + window.pads[1]);
            let is_left = count == 0 || window.spanned(count) < padded;
            if is_left && count as i64 * window.stride < size as i64 + window.pads[0] {
                window.beyond = window.spanned(count + 1) - padded;
            }
        }
    }
    Ok(windows)
}

fn pooling(call: &Call<'_>) -> Result<Vec<Window>> {
    windows(call, call.x()?, &kernel_shape(call)?)
}

fn each(windows: &[Window], part: impl Fn(&Window) -> i64) -> Ints {
    windows.iter().map(part).collect()
}

fn pool(windows: &[Window], kind: PoolKind) -> Pool {
    Pool {
        kernel: each(windows, |window| window.kernel),
        strides: Some(each(windows, |window| window.stride)),
        padding: windows.iter().flat_map(|window| [window.pads[0], window.pads[1] + window.beyond]).collect(),
        dilations: each(windows, |window| window.dilation),
        kind,
        ..Pool::default()
    }
}

fn conv(call: &Call<'_>, windows: &[Window]) -> Result<Conv> {
    let Pool { strides, padding, dilations, .. } = pool(windows, PoolKind::Max);
    Ok(Conv {
        strides: strides.unwrap_or_default(),
        padding,
        dilations,
        groups: call.count("group", Some(1))?,
        ..Conv::default()
    })
}

pub fn convolve<'a>(call: &Call<'a>, x: Term<'a>, weights: Term<'a>, bias: Option<Term<'a>>) -> Result<Term<'a>> {
    x.op(conv(call, &windows(call, x, weights.shape().get(2..).unwrap_or_default())?)?, &[Some(weights), bias])
}

/// The whole result, less its pads, which may be negative.
fn transposed<'a>(call: &Call<'a>) -> Result<Term<'a>> {
    let ([x, weights], mode) = (call.first()?, auto_pad(call)?);
    let (mut windows, mut widths) = (stated(call, weights.shape().get(2..).unwrap_or_default())?, Vec::new());
    let axes = windows.len();
    for (axis, window) in windows.iter_mut().enumerate() {
        let size = x.size(axis as i64 + 2)?;
        let entry = |name: &str| {
            Result::Ok(
                call.ints(name)?
                    .and_then(|list| Some(i64::from(*list.get((list.len() + axis).checked_sub(axes)?)? as i32))),
            )
        };
        let (more, mut pads) = (entry("output_padding")?.unwrap_or(0), std::mem::take(&mut window.pads));
        if let Some(wanted) =
            entry("output_shape")?.or(mode.starts_with("SAME").then_some((size as i64).saturating_mul(window.stride)))
        {
            let total = window.spanned(size) + more - wanted;
            pads = if total < 0 { [0, total] } else { halved(total, mode == "SAME_UPPER") };
        }
        widths.push([-pads[0], more - pads[1]]);
    }
    let y = x.op(ConvTranspose::with(conv(call, &windows)?), &[Some(weights)])?.pad(2, &widths, 0.0)?;
    call.optional(2).map_or(Ok(y), |bias| y + bias.along(1, y.rank())?)
}

/// What each tap of each window sees of the last axes of `x`, as `[…, window, tap]`. The pads hold `filler`.
fn unfolded<'a>(x: Term<'a>, windows: &[Window], filler: f64) -> Result<Term<'a>> {
    let (first, shape) = (x.rank() - windows.len(), x.shape());
    let widths: Vec<_> = windows.iter().map(|window| [window.pads[0], window.pads[1] + window.beyond]).collect();
    let (mut x, mut sizes) = (x.pad(first, &widths, filler)?, [1usize; 2]);
    for (axis, window) in (first..).zip(windows) {
        let (count, taps) = (window.count(shape[axis]), window.kernel as usize);
        let places = x
            .scope
            .table(&[count, taps], |k| (k / taps) as i64 * window.stride + (k % taps) as i64 * window.dilation)?;
        x = x.take(places, axis as i64)?.move_axis(axis as i64 + 1, -1)?;
        sizes = [sizes[0].saturating_mul(count), sizes[1].saturating_mul(taps)];
    }
    x.reshape(&[&shape[..first], &sizes].concat())
}

fn max_pool<'a>(call: &Call<'a>) -> Result<Vec<Term<'a>>> {
    let (x, windows) = (call.x()?, pooling(call)?);
    let y = x.op(pool(&windows, PoolKind::Max), &[])?;
    if call.node.outputs < 2 {
        return Ok(vec![y]);
    }
    let (mut order, places) = (axes_from(x, 0), call.scope.range(x.count())?);
    if call.flag("storage_order", false)? {
        order[2..].reverse();
    }
    let places = places.reshape(&x.permute(&order)?.shape())?.permute(&order)?;
    let taps = unfolded(x.cast(DType::F64)?, &windows, f64::NEG_INFINITY)?.reduce(ARGMAX, &[-1], true)?;
    Ok(vec![y, unfolded(places, &windows, -1.0)?.op(TakeAlongAxis::default(), &[Some(taps)])?.reshape(&y.shape())?])
}

/// Adds each element of the columns at its place. What lies in the pads goes to one place past the image.
fn folded<'a>(call: &Call<'a>) -> Result<Term<'a>> {
    let (columns, sizes, kernel) = (call.x()?, call.shape(1)?, call.shape(2)?);
    ensure!(sizes.len() == kernel.len(), Shape, "a block of {kernel:?} does not fit an image of {sizes:?}");
    let image = call.scope.full(DType::I64, &sizes, 0.0)?.count();
    let places =
        unfolded(call.scope.range(image)?.reshape(&sizes)?, &stated(call, &kernel)?, image as f64)?.transpose()?;
    let ([images, rows, count], taps) = (columns.sizes()?, places.size(0)?);
    let updates = columns.reshape(&[images * (rows / taps), taps.saturating_mul(count)])?.transpose()?;
    let zeros = call.scope.full(columns.dtype(), &[image + 1, updates.size(1)?], 0.0)?;
    let sums = zeros.op(Scatter { by: Combine::Add, coordinates: false }, &[Some(places.flat()?), Some(updates)])?;
    sums.narrow(0, 0, image)?.transpose()?.reshape(&[&[images, rows / taps], &sizes[..]].concat())
}
