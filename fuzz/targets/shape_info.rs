#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| _ = nativeops_fuzz::check(nativeops_fuzz::shape_info, data));
