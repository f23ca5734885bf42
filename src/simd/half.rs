//! Conversions between `f16` and `f32`: in hardware from AVX2 up, with the same results everywhere.

use half::f16;

/// Widens `from` into `to`, which has the same length.
pub fn widen(from: &[f16], to: &mut [f32]) {
    let done = hardware::widen(from, to);
    to[done..].iter_mut().zip(&from[done..]).for_each(|(to, from)| *to = from.to_f32_const());
}

/// Rounds `from` to nearest even into `to`, which has the same length.
pub fn narrow(from: &[f32], to: &mut [f16]) {
    let done = hardware::narrow(from, to);
    to[done..].iter_mut().zip(&from[done..]).for_each(|(to, &from)| *to = f16::from_f32_const(from));
}

/// Each function converts as many leading values as it can, and returns how many.
#[cfg(target_arch = "x86_64")]
mod hardware {
    use std::arch::x86_64::{_MM_FROUND_TO_NEAREST_INT, _mm256_cvtph_ps, _mm256_cvtps_ph};

    use bytemuck::cast;
    use half::f16;

    use crate::simd::{Level, level};

    pub fn widen(from: &[f16], to: &mut [f32]) -> usize {
        #[target_feature(enable = "avx,f16c")]
        fn convert(from: &[[f16; 8]], to: &mut [[f32; 8]]) -> usize {
            to.iter_mut().zip(from).for_each(|(to, &from)| *to = cast(_mm256_cvtph_ps(cast(from))));
            from.len() * 8
        }
        match level() {
            Level::Baseline(_) => 0,
            // SAFETY: both higher levels include F16C.
            _ => unsafe { convert(from.as_chunks().0, to.as_chunks_mut().0) },
        }
    }

    pub fn narrow(from: &[f32], to: &mut [f16]) -> usize {
        #[target_feature(enable = "avx,f16c")]
        fn convert(from: &[[f32; 8]], to: &mut [[f16; 8]]) -> usize {
            for (to, &from) in to.iter_mut().zip(from) {
                *to = cast(_mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(cast(from)));
            }
            from.len() * 8
        }
        match level() {
            Level::Baseline(_) => 0,
            // SAFETY: both higher levels include F16C.
            _ => unsafe { convert(from.as_chunks().0, to.as_chunks_mut().0) },
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod hardware {
    use half::f16;
    use half::slice::HalfFloatSliceExt;

    pub fn widen(from: &[f16], to: &mut [f32]) -> usize {
        from.convert_to_f32_slice(to);
        from.len()
    }

    pub fn narrow(from: &[f32], to: &mut [f16]) -> usize {
        to.convert_from_f32_slice(from);
        from.len()
    }
}
