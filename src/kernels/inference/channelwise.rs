//! Layers that treat each channel on its own: depthwise convolution and pooling.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use smallvec::SmallVec;

use super::room::with_room;
use super::{Finish, Geometry, Operands};
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::kernels::blas::{Epilogue, Lanes, WIDEST};
use crate::runtime;
use crate::simd::{Simd, dispatch};

/// What becomes of the taps of a window that are not padding.
pub enum Combine {
    /// Their sum, with a weight for each tap and channel.
    Weighted(Vec<f32>),
    /// The greatest.
    Max,
    /// Their sum over the number of all taps.
    Mean,
    /// Their mean.
    InnerMean,
}

const WEIGHTED: u8 = 0;
const MAX: u8 = 1;
const MEAN: u8 = 2;

/// The neighbouring pixels that are computed at once, so that they share their weights.
const ABREAST: usize = 4;

/// Such a layer.
pub struct Channelwise {
    geometry: Geometry,
    combine: Combine,
    finish: Finish,
    /// For each output along the width, its taps that are not padding.
    across: Vec<Range<usize>>,
}

/// One output pixel.
struct Pixel<'a> {
    /// For each line of the input that it sees: where that starts, and the number of its first tap.
    lines: &'a [(*const f32, usize)],
    taps: Range<usize>,
    /// From the start of a line to the first of those taps.
    offset: usize,
    /// Its first element in the output.
    at: usize,
}

impl Channelwise {
    /// Fails unless the weights fit.
    pub fn new(geometry: Geometry, mut combine: Combine, finish: Finish) -> Result<Self> {
        ensure!(geometry.channels == geometry.filters, Internal, "{geometry:?} mixes channels");
        if let Combine::Weighted(weights) = &mut combine {
            ensure!(weights.len() == geometry.taps() * geometry.channels, Internal, "the weights do not fit");
            weights.extend([0.0; WIDEST]);
        }
        let width = geometry.windows[2];
        Ok(Self {
            across: (0..width.output).map(|output| width.taps_inside(output)).collect(),
            geometry,
            combine,
            finish,
        })
    }

    /// Sets `y`. Gives false if a maximum has met a value that is not finite, for which it has no rule.
    pub fn run(&self, x: &Array, residual: Option<&Array>, y: &Array) -> Result<bool> {
        let operands = self.geometry.operands(x, residual, y)?;
        let (len, is_finite) = (self.across.len() * self.geometry.channels, AtomicBool::new(true));
        let work = |lines: Range<usize>| {
            with_room([self.finish.room()], |[room]| {
                for line in lines {
                    // SAFETY: the operands have been checked, and the line is this item's own.
                    unsafe {
                        let finite = dispatch!(simd => match self.combine {
                            Combine::Weighted(_) => self.line::<_, WEIGHTED>(simd, operands, line),
                            Combine::Max => self.line::<_, MAX>(simd, operands, line),
                            _ => self.line::<_, MEAN>(simd, operands, line),
                        });
                        if !finite {
                            is_finite.store(false, Ordering::Relaxed);
                        }
                        self.finish.apply_after(operands.y.add(line * len), [1, len, len], room);
                    }
                }
            })
        };
        let lines = self.geometry.outputs() / self.across.len();
        // SAFETY: an item writes its own line of `y`.
        unsafe { runtime::try_split_shared(lines, len * self.geometry.taps().div_ceil(2), work) }?;
        Ok(is_finite.into_inner())
    }

    #[inline(always)]
    unsafe fn line<S: Simd, const KIND: u8>(&self, simd: S, operands: Operands, line: usize) -> bool {
        let ([depth, height, width], channels) = (self.geometry.windows, self.geometry.channels);
        let (plane, h) = (line / height.output, line % height.output);
        let (image, d) = (plane / depth.output, plane % depth.output);
        let mut lines = SmallVec::<[(*const f32, usize); 16]>::new();
        for (i, j) in depth.taps_inside(d).flat_map(|i| height.taps_inside(h).map(move |j| (i, j))) {
            let number =
                (image * depth.input + depth.index(d, i) as usize) * height.input + height.index(h, j) as usize;
            lines.push((
                operands.x.wrapping_add(number * width.input * channels),
                (i * height.kernel + j) * width.kernel,
            ));
        }
        let (mut w, mut poison) = (0, Lanes::splat(simd, 0.0));
        while let Some(taps) = self.across.get(w) {
            let offset = (width.index(w, taps.start) as usize).wrapping_mul(channels);
            let first = &Pixel { lines: &lines, taps: taps.clone(), offset, at: (line * width.output + w) * channels };
            // SAFETY: as in `run`. The taps inside only ever move one way, so the pixels between have them too.
            w += unsafe {
                match self.across.get(w + ABREAST - 1) == Some(taps) {
                    true => self.pixels::<S, KIND, ABREAST>(simd, operands, first, &mut poison),
                    false => self.pixels::<S, KIND, 1>(simd, operands, first, &mut poison),
                }
            };
        }
        poison.sum() == 0.0
    }

    /// Computes `P` pixels that have the same taps, from `first` on. Gives how many.
    #[inline(always)]
    unsafe fn pixels<S: Simd, const KIND: u8, const P: usize>(
        &self,
        simd: S,
        operands: Operands,
        first: &Pixel<'_>,
        poison: &mut Lanes<S, f32>,
    ) -> usize {
        let (len, channels, mut channel) = (Lanes::<S, f32>::LEN, self.geometry.channels, 0);
        while channel < channels {
            // SAFETY: as in `run`.
            channel += unsafe {
                match (channels - channel) / len {
                    4.. if P == 1 => self.registers::<S, KIND, 1, 4, false>(simd, operands, first, channel, poison),
                    2.. => self.registers::<S, KIND, P, 2, false>(simd, operands, first, channel, poison),
                    1 => self.registers::<S, KIND, P, 1, false>(simd, operands, first, channel, poison),
                    0 => self.registers::<S, KIND, P, 1, true>(simd, operands, first, channel, poison),
                }
            };
        }
        P
    }

    /// Computes `N` registers of each pixel from `channel` on, or if `PARTIAL` what is left. Gives how many channels.
    #[inline(always)]
    unsafe fn registers<S: Simd, const KIND: u8, const P: usize, const N: usize, const PARTIAL: bool>(
        &self,
        simd: S,
        operands: Operands,
        pixel: &Pixel<'_>,
        channel: usize,
        poison: &mut Lanes<S, f32>,
    ) -> usize {
        let (len, channels, width) = (Lanes::<S, f32>::LEN, self.geometry.channels, self.geometry.windows[2]);
        let count = if PARTIAL { channels - channel } else { len };
        let (step, stride, zero) = (width.dilation * channels, width.stride * channels, Lanes::splat(simd, 0.0));
        let weights = if let Combine::Weighted(weights) = &self.combine { weights.as_ptr() } else { std::ptr::null() };
        let mut sums = [[if KIND == MAX { Lanes::splat(simd, f32::NEG_INFINITY) } else { zero }; N]; P];
        let mut totals = [zero; P];
        // SAFETY: these channels of taps that lie inside the input, of the padded weights, and of the output.
        unsafe {
            for &(line, first_tap) in pixel.lines {
                let mut x = line.wrapping_add(pixel.offset.wrapping_add(channel));
                let mut w = weights.wrapping_add((first_tap + pixel.taps.start) * channels + channel);
                for _ in pixel.taps.clone() {
                    for j in 0..N {
                        let weight = if KIND == WEIGHTED { Lanes::load(simd, w.add(j * len)) } else { zero };
                        for p in 0..P {
                            let value = Lanes::load_first(simd, x.add(p * stride + j * len), count);
                            sums[p][j] = match KIND {
                                WEIGHTED => value.mul_add(weight, sums[p][j]),
                                MAX => value.larger(sums[p][j]),
                                _ => value.plus(sums[p][j]),
                            };
                            totals[p] = totals[p].plus(value);
                        }
                    }
                    (x, w) = (x.wrapping_add(step), w.wrapping_add(channels));
                }
            }
            let at = pixel.at + channel;
            macro_rules! each {
                (|$sum:ident, $p:ident, $j:ident| $new:expr) => {
                    for $j in 0..N {
                        for $p in 0..P {
                            let $sum = sums[$p][$j];
                            sums[$p][$j] = $new;
                        }
                    }
                };
            }
            if KIND == WEIGHTED {
                let Epilogue { scale, bias, clamp, .. } = self.finish.epilogue(channel, Epilogue::NONE.residual);
                each!(|sum, p, j| sum.mul_add(Lanes::of(simd, &scale[j * len..]), Lanes::of(simd, &bias[j * len..])));
                if !operands.residual.is_null() {
                    let residual = operands.residual.add(at);
                    each!(|sum, p, j| sum.plus(Lanes::load_first(simd, residual.add(p * channels + j * len), count)));
                }
                each!(|sum, p, j| Lanes::splat(simd, clamp[1]).smaller(Lanes::splat(simd, clamp[0]).larger(sum)));
            } else if KIND == MAX {
                for p in 0..P {
                    *poison = totals[p].plus(sums[p][0]).mul_add(zero, *poison);
                }
            } else {
                let inside = pixel.lines.len() * pixel.taps.len();
                let divisor = if matches!(self.combine, Combine::Mean) { self.geometry.taps() } else { inside };
                each!(|sum, p, j| sum.times(Lanes::splat(simd, 1.0 / divisor as f32)));
            }
            for place in 0..P * N {
                let (p, j) = (place / N, place % N);
                sums[p][j].store_first(operands.y.add(at + p * channels + j * len), count);
            }
        }
        N * count
    }
}
