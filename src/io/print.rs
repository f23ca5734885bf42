//! Arrays as text for people, in the form that NumPy prints.

use crate::array::Array;
use crate::dtype::{Bool, DType, Scalar, with_dtype};
use crate::error::Result;
use crate::iter;
use crate::layout::{Dims, Layout};
use crate::math::Cast;

/// An array with more elements than this shows only [`EDGE`] indices at each end of an axis.
const THRESHOLD: usize = 1000;
const EDGE: usize = 3;
/// The most elements shown. Beyond that, leading axes show only their first index.
const MOST: usize = 10_000;
const LINE_WIDTH: usize = 75;
/// The most digits after the point.
const PRECISION: usize = 8;

/// How many indices of an axis are shown at its start and at its end. If that is not all, "..." stands between.
#[derive(Clone, Copy)]
struct Shown {
    size: usize,
    head: usize,
    tail: usize,
}

impl Shown {
    fn count(self) -> usize {
        self.head + self.tail
    }

    /// Each shown index, with `None` for the gap.
    fn entries(self) -> impl Iterator<Item = Option<usize>> {
        let gap = (self.count() < self.size).then_some(None);
        (0..self.head).map(Some).chain(gap).chain((self.size - self.tail..self.size).map(Some))
    }
}

/// The elements of `array` in nested brackets, with aligned columns and without a final newline.
pub fn format(array: &Array) -> Result<String> {
    if array.is_empty() {
        return Ok("[]".into());
    }
    let axes = shown_axes(array.shape(), array.len());
    let mut positions = vec![0];
    for axis in &axes {
        let indices = |&outer: &usize| axis.entries().flatten().map(move |index| outer * axis.size + index);
        positions = positions.iter().flat_map(indices).collect();
    }
    let mut text = String::new();
    nest(&mut text, &axes, 0, &mut cells(array, &positions)?.into_iter());
    Ok(text)
}

fn shown_axes(shape: &[usize], len: usize) -> Dims<Shown> {
    let (mut axes, mut count) = (Dims::new(), 1);
    for &size in shape.iter().rev() {
        let (head, tail) = if len > THRESHOLD && size > 2 * EDGE { (EDGE, EDGE) } else { (size, 0) };
        let (head, tail) = if count * (head + tail) > MOST { (1, 0) } else { (head, tail) };
        count *= head + tail;
        axes.insert(0, Shown { size, head, tail });
    }
    axes
}

/// Writes the sub-array at `depth`, whose elements are the next `cells`.
fn nest(text: &mut String, axes: &[Shown], depth: usize, cells: &mut impl Iterator<Item = String>) {
    let Some(axis) = axes.get(depth) else { return text.extend(cells.next()) };
    let (inner, indent) = (axes.len() - depth - 1, " ".repeat(depth + 1));
    let mut column = indent.len();
    text.push('[');
    for (place, entry) in axis.entries().enumerate() {
        if inner > 0 {
            if place > 0 {
                text.extend(["\n".repeat(inner), indent.clone()]);
            }
            match entry {
                Some(_) => nest(text, axes, depth + 1, cells),
                None => text.push_str("..."),
            }
            continue;
        }
        let word = entry.and_then(|_| cells.next()).unwrap_or_else(|| "...".into());
        let width = word.chars().count();
        if place > 0 && column + 1 + width + axes.len() > LINE_WIDTH {
            text.truncate(text.trim_end().len());
            text.extend(["\n", &indent]);
            column = indent.len();
        } else if place > 0 {
            text.push(' ');
            column += 1;
        }
        text.push_str(&word);
        column += width;
    }
    text.push(']');
}

/// The text of the elements at these row-major positions. Numbers get one width.
fn cells(array: &Array, positions: &[usize]) -> Result<Vec<String>> {
    let dtype = array.dtype();
    if dtype == DType::Utf8 {
        return positions.iter().map(|&position| array.string(position).map(|string| quoted(&string))).collect();
    }
    if dtype.is_complex() {
        let [real, imaginary] = array.parts()?.map(|part| values(&part, positions));
        let (real, imaginary) = (floats(&real?, dtype.component(), ""), floats(&imaginary?, dtype.component(), "+"));
        let join = |(real, imaginary): (&String, &String)| {
            let (digits, padding) = imaginary.split_at(imaginary.trim_end().len());
            format!("{real}{digits}j{padding}")
        };
        return Ok(real.iter().zip(&imaginary).map(join).collect());
    }
    let values = values(array, positions)?;
    let word = |&value: &Scalar| match value {
        _ if dtype == DType::Bool => (if Bool::from_scalar(value).get() { "True" } else { "False" }).to_string(),
        Scalar::Unsigned(value) => value.to_string(),
        _ => i64::from_scalar(value).to_string(),
    };
    Ok(match dtype {
        _ if dtype.is_float() => floats(&values, dtype, ""),
        DType::Bool if array.rank() > 0 => right_aligned(values.iter().map(word).collect(), "False".len()),
        _ => right_aligned(values.iter().map(word).collect(), 0),
    })
}

fn values(array: &Array, positions: &[usize]) -> Result<Vec<Scalar>> {
    let value = |&position: &usize| {
        let element = array.view(Layout::scalar(), array.layout().offset_of(position))?;
        with_dtype!(reals, array.dtype(), T => iter::item(&element).map(T::to_scalar))
    };
    positions.iter().map(value).collect()
}

fn right_aligned(words: Vec<String>, least: usize) -> Vec<String> {
    let width = words.iter().map(String::len).fold(least, usize::max);
    words.iter().map(|word| format!("{word:>width$}")).collect()
}

/// A string between quotes, with escapes for control characters and for bytes that are not UTF-8.
fn quoted(bytes: &[u8]) -> String {
    let escaped =
        |chunk: std::str::Utf8Chunk<'_>| format!("{}{}", chunk.valid().escape_debug(), chunk.invalid().escape_ascii());
    format!("'{}'", bytes.utf8_chunks().map(escaped).collect::<String>())
}

/// A finite float in decimal: the signed digits before the point, those after it, and the power of ten.
struct Decimal {
    whole: String,
    fraction: String,
    exponent: i32,
}

impl Decimal {
    /// The fewest digits, up to [`PRECISION`] after the point, that tell `value` from its neighbours in `dtype`.
    fn shortest(value: f64, dtype: DType, scientific: bool) -> Self {
        let spelt =
            |digits: usize| if scientific { format!("{value:.digits$e}") } else { format!("{value:.digits$}e0") };
        let rounded = |near: f64| with_dtype!(reals, dtype, T => T::from_f64(near).cast(), else near);
        let identifies = |text: &String| text.parse().is_ok_and(|near| rounded(near) == value);
        let text = (0..PRECISION).map(spelt).find(identifies).unwrap_or_else(|| spelt(PRECISION));
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        Self {
            whole: whole.into(),
            fraction: fraction.trim_end_matches('0').into(),
            exponent: exponent.parse().unwrap_or(0),
        }
    }
}

/// Floats with their points aligned, all in scientific form if their magnitudes call for it. `plus` stands before
/// those without a minus.
fn floats(values: &[Scalar], dtype: DType, plus: &str) -> Vec<String> {
    let values: Vec<_> = values.iter().copied().map(f64::from_scalar).collect();
    let magnitudes = || values.iter().map(|value| value.abs()).filter(|&size| size.is_finite() && size > 0.0);
    let (least, most) = (magnitudes().fold(f64::INFINITY, f64::min), magnitudes().fold(0.0, f64::max));
    // From here on, a whole number would show digits that the dtype does not hold.
    let large = match dtype {
        DType::F64 => 1e8,
        DType::F32 => 1e6,
        _ => 1e3,
    };
    let scientific = most >= large || least < 1e-4 || most / least > 1e3;
    let decimals: Vec<_> =
        values.iter().map(|&x| x.is_finite().then(|| Decimal::shortest(x, dtype, scientific))).collect();
    let digits = decimals.iter().flatten().map(|decimal| decimal.fraction.len()).max().unwrap_or(0);
    let signed_width = if decimals.iter().flatten().any(|decimal| decimal.exponent.abs() >= 100) { 4 } else { 3 };
    let word = |(&value, decimal): (&f64, &Option<Decimal>)| {
        let text = match decimal {
            None => value.to_string().to_lowercase(),
            Some(Decimal { whole, fraction, exponent }) if scientific => {
                format!("{whole}.{fraction:0<digits$}e{exponent:+0signed_width$}")
            }
            Some(Decimal { whole, fraction, .. }) => format!("{whole}.{fraction:digits$}"),
        };
        if text.starts_with('-') { text } else { format!("{plus}{text}") }
    };
    right_aligned(values.iter().zip(&decimals).map(word).collect(), 0)
}
