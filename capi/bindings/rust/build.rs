//! Finds `libevenly.a`: in `EVENLY_LIB_DIR`, else through pkg-config, else by building it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const TOOLS: &str = "evenly is not installed, and building it needs Meson, Ninja, pkg-config and \
    a C++17 compiler. On Debian or Ubuntu: apt install g++ meson pkg-config libxsimd-dev \
    libopenblas-dev libxtensor-dev libxtensor-blas-dev";

struct Library {
    folder: PathBuf,
    has_blas: bool,
}

fn setting(name: &str) -> Option<String> {
    println!("cargo:rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn out_dir() -> PathBuf {
    env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR").into()
}

fn pkg_config(arguments: &[&str]) -> Option<String> {
    let output = Command::new("pkg-config").args(arguments).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}

fn installed() -> Option<Library> {
    setting("PKG_CONFIG_PATH");
    let version = concat!("--atleast-version=", env!("CARGO_PKG_VERSION"));
    pkg_config(&[version, "evenly"])?;
    let folder = PathBuf::from(pkg_config(&["--variable=libdir", "evenly"])?);
    let has_blas = pkg_config(&["--variable=blas", "evenly"])? == "true";
    let archive = folder.join("libevenly.a");
    archive.exists().then_some(Library { folder, has_blas })
}

fn run(command: &mut Command) {
    match command.output() {
        Ok(output) if output.status.success() => {}
        Ok(output) => panic!(
            "{}{}\n{TOOLS}",
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr)
        ),
        Err(error) => panic!("cannot run {:?}: {error}\n{TOOLS}", command.get_program()),
    }
}

fn build(wants_blas: bool, cross_file: Option<&str>) -> Library {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
    // Not all of capi/, which holds this crate's own target/.
    let sources = ["include", "src", "capi/link", "meson.build"].map(|name| root.join(name));
    let boundary = root.join("capi").read_dir().into_iter().flatten().flatten();
    let boundary = boundary.map(|entry| entry.path()).filter(|p| p.is_file());
    for path in boundary.chain(sources) {
        println!("cargo:rerun-if-changed={}", path.display());
    }

    let build = out_dir().join("build");
    let mut setup = Command::new("meson");
    setup.arg("setup").args([&build, &root]);
    setup.arg("-Dprogram=false");
    setup.arg(if wants_blas { "-Dblas=auto" } else { "-Dblas=disabled" });
    setup.args(cross_file.map(|file| format!("--cross-file={file}")));
    if build.join("build.ninja").exists() {
        setup.arg("--reconfigure");
    }
    run(&mut setup);
    let jobs = env::var("NUM_JOBS").expect("Cargo sets NUM_JOBS");
    let ninja = ["-j", &jobs, "capi/link/libevenly.a"];
    run(Command::new("ninja").current_dir(&build).args(ninja));

    let package = build.join("meson-uninstalled/evenly-uninstalled.pc");
    let package = std::fs::read_to_string(package).expect("Meson writes a pkg-config file");
    Library {
        folder: build.join("capi/link"),
        has_blas: package.lines().any(|line| line == "blas=true"),
    }
}

fn find(wants_blas: bool) -> Library {
    if let Some(folder) = setting("EVENLY_LIB_DIR") {
        return Library { folder: folder.into(), has_blas: wants_blas };
    }
    if env::var("TARGET") != env::var("HOST") {
        let cross_file = setting("EVENLY_CROSS_FILE").expect(
            "to cross-compile evenly, set EVENLY_CROSS_FILE to a Meson cross file, or \
             EVENLY_LIB_DIR to a folder with a libevenly.a for the target",
        );
        return build(wants_blas, Some(&cross_file));
    }
    let suitable = installed().filter(|library| wants_blas || !library.has_blas);
    suitable.unwrap_or_else(|| build(wants_blas, None))
}

fn main() {
    let library = find(cfg!(feature = "blas"));
    let folder = library.folder.display();
    if !library.folder.starts_with(out_dir()) {
        println!("cargo:rerun-if-changed={folder}/libevenly.a");
    }
    println!("cargo:rustc-link-search=native={folder}");
    println!("cargo:rustc-link-lib=static=evenly");
    let is_linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux");
    if library.has_blas {
        if let Some(folder) = pkg_config(&["--variable=libdir", "openblas"]) {
            println!("cargo:rustc-link-search=native={folder}");
        }
        println!("cargo:rustc-link-lib=openblas");
        println!("cargo:rustc-link-lib={}", if is_linux { "stdc++" } else { "c++" });
    }
    // Without `std` nothing else links these. On bare metal the firmware supplies them.
    if is_linux {
        println!("cargo:rustc-link-lib=gcc"); // for the processor's features
    }
    if env::var_os("CARGO_CFG_UNIX").is_some() {
        println!("cargo:rustc-link-lib=m");
        println!("cargo:rustc-link-lib=c");
    }
}
