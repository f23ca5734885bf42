//! Generates the C header into `OUT_DIR`, and compiles a C table of its constants and struct layouts, which
//! `src/ffi/header_check.rs` compares with Rust's. `make header` copies the header into `include/`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use cbindgen::{Builder, Config, DocumentationStyle, Language, RenameRule, SortKey, Style};

fn main() {
    println!("cargo::rerun-if-changed=src/ffi");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        // Pool threads outlive `dlclose`; and a program's own `sort` must not capture calls inside the library.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete,-Bsymbolic");
    } else if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("macos") {
        // By default it would be known by its path in this checkout.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libnativeops.dylib");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("set by Cargo"));
    if env::var_os("CARGO_FEATURE_OPENBLAS").is_some() {
        require_openblas(&out);
    }
    let header = format!(
        "{}\n{}\n#ifndef ND_NO_NATIVEOPS\n\n{}\n#endif /* ND_NO_NATIVEOPS */\n\n#endif /* NATIVEOPS_H */\n",
        fs::read_to_string("src/ffi/preamble.h").expect("the header's preamble"),
        declarations("src/ffi/nd/mod.rs", RenameRule::SnakeCase),
        declarations("src/ffi/nativeops/mod.rs", RenameRule::CamelCase),
    );
    fs::write(out.join("nativeops.h"), &header).expect("OUT_DIR is writable");
    write_check(&header, &out);
    // A cross build runs no tests, and may have no C compiler.
    if env::var("HOST") == env::var("TARGET") {
        compile_check(&out);
    }
}

/// Without this, a missing OpenBLAS would show only at the end of the build, as an error of the linker.
fn require_openblas(out: &Path) {
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    let mut link = cc::Build::new().get_compiler().to_command();
    link.args(["-shared", "-lopenblas", "-o"]).arg(out.join("openblas_probe"));
    if !succeeds(Command::new("pkg-config").args(["--exists", "openblas"])) && !succeeds(&mut link) {
        println!(
            "cargo::error=OpenBLAS was not found. Install libopenblas-dev (Debian, Ubuntu) or openblas-devel (Fedora), \
             or build without BLAS=openblas."
        );
    }
}

/// The C declarations of a module and its children.
fn declarations(module: &str, parameters: RenameRule) -> String {
    let mut config = Config {
        language: Language::C,
        cpp_compat: true,
        no_includes: true,
        usize_is_size_t: true,
        line_length: 120,
        style: Style::Both,
        sort_by: SortKey::None,
        documentation_style: DocumentationStyle::Doxy,
        ..Config::default()
    };
    config.function.rename_args = parameters;
    config.export.rename.insert("CBool".into(), "bool".into());
    // Without a typedef, which C99 would not let `dlpack.h` repeat.
    for name in ["DLManagedTensor", "DLManagedTensorVersioned"] {
        config.export.rename.insert(name.into(), format!("struct {name}"));
    }
    let mut text = Vec::new();
    let bindings = Builder::new().with_config(config).with_src(module).generate();
    bindings.unwrap_or_else(|error| panic!("cannot generate the header from {module}: {error}")).write(&mut text);
    String::from_utf8(text).expect("the sources are UTF-8")
}

/// Writes each fact of the header as a C and as a Rust expression.
fn write_check(header: &str, out: &Path) {
    let mut facts = Vec::new();
    let mut inside = None;
    for line in header.lines().map(str::trim) {
        let constant = line.strip_prefix("#define ND_").and_then(|rest| rest.split_once(' '));
        if let Some((name, _)) = constant.filter(|(name, _)| !name.contains('(')) {
            facts.push((format!("ND_{name}"), format!("ND_{name}")));
        } else if let Some(name) = line.strip_prefix("typedef struct ").and_then(|rest| rest.strip_suffix(" {")) {
            facts.push((format!("sizeof({name})"), format!("size_of::<{name}>()")));
            inside = Some(name);
        } else if line.starts_with('}') {
            inside = None;
        } else if let (Some(name), Some(member)) = (inside, line.strip_suffix(';').filter(|_| !line.starts_with('*'))) {
            let field = member.rsplit([' ', '*']).next().unwrap_or(member);
            facts.push((format!("offsetof({name}, {field})"), format!("std::mem::offset_of!({name}, {field})")));
        }
    }
    let (mut c, mut rust) = (String::new(), String::new());
    for (in_c, in_rust) in &facts {
        _ = writeln!(c, "    (int64_t){in_c},");
        _ = writeln!(rust, "    (\"{in_c}\", {in_rust} as i64),");
    }
    let table = format!("#include \"nativeops.h\"\nconst int64_t nd_header_facts[] = {{\n{c}}};\n");
    fs::write(out.join("header_check.c"), table).expect("OUT_DIR is writable");
    fs::write(out.join("header_check.rs"), format!("[\n{rust}]")).expect("OUT_DIR is writable");
}

/// Only the test links the table, so it does not become part of the library.
fn compile_check(out: &Path) {
    println!("cargo::rustc-link-search=native={}", out.display());
    cc::Build::new()
        .file(out.join("header_check.c"))
        .std("c99")
        .warnings_into_errors(true)
        .cargo_metadata(false)
        .compile("header_check");
}
