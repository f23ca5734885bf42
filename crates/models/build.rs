//! Tells the library's files that they are compiled for a model.

fn main() {
    println!("cargo::rustc-cfg=loom");
}
