#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    nativeops_fuzz::check(nativeops_fuzz::safetensors, data);
});
