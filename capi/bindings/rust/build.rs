//! Finds the library: in `EVENLY_LIB_DIR`, else through pkg-config, else by building it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const TOOLS: &str = "evenly is not installed, and building it needs Meson, Ninja, pkg-config and \
    a C++17 compiler. On Debian or Ubuntu: apt install g++ meson pkg-config libxsimd-dev \
    libopenblas-dev libxtensor-dev libxtensor-blas-dev";

const NO_SOURCES: &str =
    "this copy of the evenly crate has no C++ sources, because it was packaged \
    or vendored from a checkout without symbolic links. Make it again with `git config --global \
    core.symlinks true`, or set EVENLY_LIB_DIR to a folder with the library";

const NO_MSVC: &str = "evenly does not compile with MSVC. Build it with MinGW, set EVENLY_LIB_DIR \
    to the folder of libevenly.dll.a, and put libevenly-1.dll on PATH";

const ARCHIVE: &str = "libevenly.a";
/// What a linker is given on Windows for `libevenly-1.dll`.
const IMPORT_LIBRARY: &str = "libevenly.dll.a";

struct Library {
    folder: PathBuf,
    file: &'static str,
    has_blas: bool,
}

impl Library {
    /// The archive in a folder, or else the shared library. MSVC cannot link MinGW's archive.
    fn within(folder: PathBuf, has_blas: bool) -> Option<Self> {
        let files: &[_] = match (&*target("OS"), &*target("ENV")) {
            ("windows", "msvc") => &[IMPORT_LIBRARY],
            ("windows", _) => &[ARCHIVE, IMPORT_LIBRARY],
            ("macos", _) => &[ARCHIVE, "libevenly.dylib"],
            _ => &[ARCHIVE, "libevenly.so"],
        };
        let file = files.iter().find(|file| folder.join(file).exists())?;
        Some(Self { folder, file, has_blas })
    }
}

fn target(property: &str) -> String {
    env::var(format!("CARGO_CFG_TARGET_{property}")).unwrap_or_default()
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
    Library::within(folder, has_blas)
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

/// The C++ sources: a packaged or vendored crate's own copy, or else the checkout around the crate.
/// A checkout's links are not followed, since Git on Windows may have made plain files of them.
fn sources() -> PathBuf {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let own = package.join("library");
    if own.join("src").symlink_metadata().is_ok_and(|entry| entry.is_dir()) {
        return own;
    }
    let checkout = package.ancestors().nth(3).filter(|root| root.join("capi/link").is_dir());
    checkout.expect(NO_SOURCES).into()
}

/// Copies a file or a folder. Files that are the same keep their times, so Ninja passes over them.
fn mirror(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        fs::create_dir_all(to)?;
        for entry in from.read_dir()? {
            let name = entry?.file_name();
            // These are no part of the library, and the first may hold this crate's own target/.
            if !["bindings", "cli", "generate"].iter().any(|other| name == *other) {
                mirror(&from.join(&name), &to.join(&name))?;
            }
        }
        return Ok(());
    }
    println!("cargo:rerun-if-changed={}", from.display());
    let content = fs::read(from)?;
    if fs::read(to).is_ok_and(|old| old == content) {
        return Ok(());
    }
    fs::write(to, content)
}

fn build(wants_blas: bool, cross_file: Option<&str>) -> Library {
    assert!(target("ENV") != "msvc", "{NO_MSVC}");
    // In a copy, the compiler's commands are the same wherever Cargo keeps the crate. So a cache
    // such as ccache, which Meson uses if it is installed, serves every project.
    let (sources, root) = (sources(), out_dir());
    for name in ["meson.build", "meson_options.txt", "include", "src", "capi"] {
        let from = sources.join(name);
        mirror(&from, &root.join(name))
            .unwrap_or_else(|error| panic!("cannot copy {}: {error}", from.display()));
    }

    let build = root.join("build");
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
    let package = fs::read_to_string(package).expect("Meson writes a pkg-config file");
    Library {
        folder: build.join("capi/link"),
        file: ARCHIVE,
        has_blas: package.lines().any(|line| line == "blas=true"),
    }
}

fn find(wants_blas: bool) -> Library {
    if let Some(folder) = setting("EVENLY_LIB_DIR") {
        return Library::within(PathBuf::from(&folder), wants_blas).unwrap_or_else(|| {
            panic!("EVENLY_LIB_DIR is {folder}, which has no libevenly that this target can link")
        });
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

/// What the archive needs, and a shared library would bring with it.
fn link_dependencies(has_blas: bool) {
    let (is_linux, is_windows) = (target("OS") == "linux", target("OS") == "windows");
    if has_blas {
        if let Some(folder) = pkg_config(&["--variable=libdir", "openblas"]) {
            println!("cargo:rustc-link-search=native={folder}");
        }
        println!("cargo:rustc-link-lib=openblas");
        let is_gcc = is_linux || is_windows && target("ABI") != "llvm";
        println!("cargo:rustc-link-lib={}", if is_gcc { "stdc++" } else { "c++" });
    }
    if is_windows {
        println!("cargo:rustc-link-lib=static:-bundle=pthread"); // for the pool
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

fn main() {
    let Library { folder, file, has_blas } = find(cfg!(feature = "blas"));
    if !folder.starts_with(out_dir()) {
        println!("cargo:rerun-if-changed={}", folder.join(file).display());
    }
    println!("cargo:rustc-link-search=native={}", folder.display());
    match file {
        ARCHIVE => {
            println!("cargo:rustc-link-lib=static=evenly");
            link_dependencies(has_blas);
        }
        IMPORT_LIBRARY => println!("cargo:rustc-link-lib=dylib:+verbatim={file}"),
        _ => println!("cargo:rustc-link-lib=dylib=evenly"),
    }
}
