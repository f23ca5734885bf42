//! ND4J's 8-bit float: a sign, three bits of exponent with a bias of 3, and four of fraction. Like an IEEE 754 type
//! it has subnormals, infinities and NaNs; its largest finite value is 15.5. Others call it E3M4.

const SIGN: u8 = 0x80;
const INFINITY: u8 = 0x70;
const NAN: u8 = 0x7F;

/// The distance between neighbours with the biased `exponent`, from 1 to 6. Subnormals are spaced as with 1.
fn spacing(exponent: u8) -> f64 {
    f64::from(1u8 << exponent) / 128.0
}

/// The value of `code`.
pub fn decode(code: u8) -> f64 {
    let magnitude = match code & !SIGN {
        INFINITY => f64::INFINITY,
        bits if bits > INFINITY => return f64::NAN,
        bits => {
            let exponent = (bits >> 4).max(1);
            f64::from(bits - 16 * (exponent - 1)) * spacing(exponent)
        }
    };
    if code & SIGN == 0 { magnitude } else { -magnitude }
}

/// The code nearest to `value`, with ties to even.
pub fn encode(value: f64) -> u8 {
    if value.is_nan() {
        return NAN;
    }
    let exponent = (libm::ilogb(value).clamp(-2, 3) + 3) as u8;
    // Each exponent spans 16 steps, so rounding up to the next one carries by itself.
    let steps = (value.abs() / spacing(exponent)).round_ties_even() as u8;
    let sign = if value.is_sign_negative() { SIGN } else { 0 };
    sign | steps.saturating_add(16 * (exponent - 1)).min(INFINITY)
}
