//! Repeats the pixels of images.

use std::ops::Range;

use super::Windows;
use super::frame::Frame;
use super::planes::Planes;
use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::Element;
use crate::error::Result;

/// Sets all that each of `windows` sees of `large` to that window's element of `small`. The windows tile `large`, and
/// both hold `T`.
pub fn repeat<T: Element>(small: &Array, windows: Windows, large: &Array) -> Result<()> {
    let frame = &Frame::following(small, windows)?;
    let (small, large) = (Planes::outputs(small, frame)?, Planes::inputs(large, frame)?);
    let work = |planes: Range<usize>| {
        let mut cells = filled(T::default(), frame.len)?;
        for plane in planes {
            small.load(plane, &mut cells);
            frame.taps[1..].iter().for_each(|&tap| cells.copy_within(..frame.span, tap));
            large.store(plane, &cells);
        }
        Ok(())
    };
    // SAFETY: an item stores only its own plane.
    unsafe { large.split(&[&small], small.count(), 4 * frame.len, work) }
}
