//! Ops on images. They are TensorFlow's, old and new.

use super::named;
use crate::dtype::DType;
use crate::error::{Result, ensure, error, fail};
use crate::iter;
use crate::nd4j::{Call, typed};
use crate::ops::image::boxes::{DrawBoxes, NonMaxSuppression};
use crate::ops::image::colour::{AdjustContrast, AdjustHue, AdjustSaturation, Conversion, ConvertColour};
use crate::ops::image::crop::CropAndResize;
use crate::ops::image::filter::{Grid, Rounding};
use crate::ops::image::patches::ImagePatches;
use crate::ops::image::resize::{Method, ResizeImages};
use crate::ops::{Ints, Outlines};

pub const LISTS: &[&[super::NamedOp]] = &[OPS];

named! {
    /// i0: count. t0: max_overlap. t1: min_score. Inputs 2 to 4 may stand for these.
    "non_max_suppression": NonMaxSuppression .inputs(2) => |call| call.run(suppression(call)?);
    /// As `non_max_suppression`, but strict.
    "non_max_suppression_v3": NonMaxSuppression .inputs(2)
        => |call| call.run(NonMaxSuppression { strict: true, ..suppression(call)? });
    /// As `non_max_suppression`, but strict and tabulated.
    "non_max_suppression_overlaps": NonMaxSuppression .inputs(2)
        => |call| call.run(NonMaxSuppression { strict: true, tabulated: true, ..suppression(call)? });
    "draw_bounding_boxes": DrawBoxes .inputs(3) .in_place() => |call| call.run(DrawBoxes {});

    /// The name is the conversion. i0: axis.
    "rgb_to_hsv": ConvertColour .in_place() => |call| convert(Conversion::RgbToHsv, call);
    /// As `rgb_to_hsv`.
    "hsv_to_rgb": ConvertColour .in_place() => |call| convert(Conversion::HsvToRgb, call);
    /// As `rgb_to_hsv`.
    "rgb_to_yiq": ConvertColour .in_place() => |call| convert(Conversion::RgbToYiq, call);
    /// As `rgb_to_hsv`.
    "yiq_to_rgb": ConvertColour .in_place() => |call| convert(Conversion::YiqToRgb, call);
    /// As `rgb_to_hsv`.
    "rgb_to_yuv": ConvertColour .in_place() => |call| convert(Conversion::RgbToYuv, call);
    /// As `rgb_to_hsv`.
    "yuv_to_rgb": ConvertColour .in_place() => |call| convert(Conversion::YuvToRgb, call);
    /// As `rgb_to_hsv`, for rgb_to_grey.
    "rgb_to_grs": ConvertColour => |call| convert(Conversion::RgbToGrey, call);
    /// Input 1, or else t0: turn. i0: axis.
    "adjust_hue": AdjustHue .in_place() => |call| call.run(AdjustHue { turn: amount(call)?, axis: call.int_or(0, -1) });
    /// Input 1, or else t0: factor. i0: axis.
    "adjust_saturation": AdjustSaturation .in_place()
        => |call| call.run(AdjustSaturation { factor: amount(call)?, axis: call.int_or(0, -1) });
    /// Input 1, or else t0: factor.
    "adjust_contrast_v2": AdjustContrast .in_place()
        => |call| call.run(AdjustContrast { factor: amount(call)?, pooled: false });
    /// As `adjust_contrast_v2`, but pooled.
    "adjust_contrast": AdjustContrast .in_place()
        => |call| call.run(AdjustContrast { factor: amount(call)?, pooled: true });

    /// Input 3: size. i0: 0 for bilinear (the default) or 1 for nearest. t0: outside.
    "crop_and_resize": CropAndResize .inputs(4) => |call| {
        let (size, method) = (call.input_list(3)?.into(), call.int_or(0, 0));
        ensure!(matches!(method, 0 | 1), Argument, "method {method} is neither 0 (bilinear) nor 1 (nearest)");
        call.run(CropAndResize { size, nearest: method == 1, outside: call.float_or(0, 0.0) })
    };
    /// The integers: size, stride, dilation and pad.
    "extract_image_patches": ImagePatches .ints(7) => |call| {
        let [size, stride, dilation] = [0, 2, 4].map(|first| call.ints[first..first + 2].into());
        call.run(ImagePatches { size, stride, dilation, pad: call.ints[6] != 0 })
    };

    /// Input 1, or else i0 and i1: size. The grid is corners if b0, half_pixel if b1, and else origin.
    "resize_bilinear": ResizeImages .ints(-2) => |call| call.run(classic(Method::Bilinear, call, true)?);
    /// As `resize_bilinear`, by nearest. It rounds down, except between corners, and b1 means the grid centre.
    "resize_nearest_neighbor": ResizeImages .ints(-2) => |call| call.run(classic(Method::Nearest, call, true)?);
    /// As `resize_bilinear`, by bicubic. Without b1 the slope is −0.75 and the edge repeats. Gives float32.
    "resize_bicubic": ResizeImages .inputs(2) => |call| in_float32(call, classic(Method::Bicubic, call, true)?);
    /// As `resize_bilinear` without b1, by area. Gives float32.
    "resize_area": ResizeImages .ints(-2) => |call| in_float32(call, classic(Method::Area, call, false)?);
    /// One of the four `resize_` ops, giving float32. The method follows the size, as input 2 or an integer:
    /// 0 bilinear, 1 nearest, 2 bicubic, 3 area. b0 aligns the corners; b1 takes the width from the aspect ratio.
    "resize_images": ResizeImages => resize_images;
    /// Input 1: size. i0: method (0 triangle, 1 nearest, 2 bicubic, or keys to antialias, 3 area, 4 gaussian, 5 and 6
    /// lanczos, 7 mitchell). t0: slope. b0 takes the width from the aspect ratio. b1: antialias. For nearest and
    /// bicubic, i1 is the grid (0 origin, 1 half_pixel, 2 centre), i2 the rounding (0 down, 1 ties_down, 2 ties_up,
    /// 3 up), and a false b2 repeats the edge. Gives float32, except by nearest.
    "image_resize": ResizeImages .inputs(2) .floats(-2) .ints(-2) => image_resize;
}

fn suppression(call: &Call<'_>) -> Result<NonMaxSuppression> {
    let count = if call.inputs.len() > 2 { call.input_int(2) } else { call.int(0) }?;
    let Ok(count) = count.try_into() else { fail!(Argument, "the number of boxes {count} is negative") };
    let threshold = |k: usize, default| call.inputs.get(3 + k).map_or(Ok(call.float_or(k, default)), iter::item);
    let (max_overlap, min_score) = (threshold(0, 0.5)?, threshold(1, f64::NEG_INFINITY)?);
    Ok(NonMaxSuppression { count, max_overlap, min_score, strict: false, tabulated: false })
}

fn convert(conversion: Conversion, call: &Call<'_>) -> Result<Outlines> {
    call.run(ConvertColour { conversion, axis: call.int_or(0, -1) })
}

fn amount(call: &Call<'_>) -> Result<f64> {
    match (call.inputs.get(1), call.floats.first()) {
        (Some(amount), _) => iter::item(amount),
        (None, Some(&amount)) => Ok(amount),
        (None, None) => fail!(Argument, "the amount is missing: give input 1 or t0"),
    }
}

/// The option with this `number`.
fn numbered<T: Copy>(what: &str, number: i64, options: &[T]) -> Result<T> {
    let option = options.get(number as usize).copied();
    option.ok_or_else(|| error!(Argument, "{what} {number} is not between 0 and {}", options.len() - 1))
}

/// The size that the call gives, perhaps with the width that keeps the aspect ratio. The op refuses a bad one.
fn size(call: &Call<'_>, keeps_aspect: bool) -> Result<Ints> {
    let mut size = if call.inputs.len() == 1 { vec![call.int(0)?, call.int(1)?] } else { call.input_list(1)? };
    if keeps_aspect
        && let (&[rows @ (1..), (1..)], &[.., height @ (1..), width @ (1..), _]) = (&size[..], call.inputs[0].shape())
    {
        size[1] = (rows as usize).saturating_mul(width).div_ceil(height).try_into().unwrap_or(i64::MAX);
    }
    Ok(size.into())
}

/// One of the old ops, for only some of which b1 is about the grid.
fn classic(method: Method, call: &Call<'_>, reads_b1: bool) -> Result<ResizeImages> {
    let (grid, rounding) = match (call.bool_or(0, false), reads_b1 && call.bool_or(1, false)) {
        (false, false) => (Grid::Origin, Rounding::Down),
        (true, false) => (Grid::Corners, Rounding::TiesUp),
        (false, true) => (if method == Method::Nearest { Grid::Centre } else { Grid::HalfPixel }, Rounding::Down),
        (true, true) => fail!(Argument, "b0 and b1 cannot align both the corners and the centres"),
    };
    let (slope, repeat_edge) = if grid == Grid::HalfPixel { (-0.5, false) } else { (-0.75, true) };
    Ok(ResizeImages { size: size(call, false)?, method, grid, rounding, slope, repeat_edge, antialias: false })
}

fn in_float32(call: &Call<'_>, op: ResizeImages) -> Result<Outlines> {
    call.run_as(op, &call.inputs[..1], typed(DType::F32))
}

fn resize_images(call: &Call<'_>) -> Result<Outlines> {
    let number = match call.inputs.len() {
        1 => call.int_or(2, 0),
        2 => call.int_or(0, 0),
        _ => call.input_int(2)?,
    };
    let method = numbered("method", number, &[Method::Bilinear, Method::Nearest, Method::Bicubic, Method::Area])?;
    let size = size(call, call.bool_or(1, false))?;
    in_float32(call, ResizeImages { size, ..classic(method, call, false)? })
}

fn image_resize(call: &Call<'_>) -> Result<Outlines> {
    use Method::*;
    let (antialias, repeat_edge) = (call.bool_or(1, false), !call.bool_or(2, true));
    let cubic = if antialias { Keys } else { Bicubic };
    let number = call.int_or(0, 0);
    let method = numbered("method", number, &[Triangle, Nearest, cubic, Area, Gaussian, Lanczos3, Lanczos5, Mitchell])?;
    let grid = call.int_or(1, if method == Nearest { 2 } else { 1 });
    let grid = numbered("grid", grid, &[Grid::Origin, Grid::HalfPixel, Grid::Centre])?;
    let (size, slope) = (size(call, call.bool_or(0, false))?, call.float_or(0, -0.5));
    let op = ResizeImages { size, method, grid, rounding: Rounding::Down, slope, repeat_edge, antialias };
    match method {
        Nearest => {
            let roundings = [Rounding::Down, Rounding::TiesDown, Rounding::TiesUp, Rounding::Up];
            call.run(ResizeImages { rounding: numbered("rounding", call.int_or(2, 0), &roundings)?, ..op })
        }
        Area => in_float32(call, ResizeImages { grid: Grid::Origin, ..op }),
        _ if method == Bicubic || (grid == Grid::HalfPixel && !repeat_edge) => in_float32(call, op),
        _ => fail!(Argument, "with these arguments method {number} takes only grid 1, and a true b2"),
    }
}
