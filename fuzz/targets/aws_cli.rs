#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| -> libfuzzer_sys::Corpus { rolefit_fuzz::read("paste", &["aws"], text) });
