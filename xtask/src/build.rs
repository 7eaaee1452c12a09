//! Builds the npm library into pkg/ and the static site into dist/.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools::{self, WASM_TARGET};

#[derive(Clone, Copy)]
pub enum Profile {
    Shipped,
    Quick,
}

impl Profile {
    /// Cargo's name for it, and the folder that Cargo builds it in.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Shipped => ("wasm", "wasm"),
            Self::Quick => ("dev", "debug"),
        }
    }
}

const BUNDLE: [&str; 4] = ["--bundle", "--format=esm", "--target=es2022", "--log-level=warning"];
/// For scripts with Leptos views. These import `host`, which uses the library that lies beside them; wasm-bindgen names
/// it once for each `extern` block.
const HOSTED: [&str; 3] =
    ["--alias:host=./www/host/host.ts", "--external:./index.js", "--log-override:duplicate-object-key=silent"];
const MODULES: [&str; 6] = ["tables", "formats", "topics", "links", "graphs", "sets"];
/// The patent example belongs to the site; every other model belongs to the library.
const EXAMPLE_PREFIX: &str = "patents";

pub fn library(shell: &Shell, profile: Profile) -> Result<()> {
    tools::for_library(shell)?;
    shell.remove_path("pkg")?;
    wasm_modules(shell, profile, &["-p", "crossmatch-wasm"], &MODULES)?;
    // The worker travels inside the library as text, so no bundler or other origin can lose it.
    cmd!(shell, "esbuild js/src/runtime/worker.ts {BUNDLE...} --minify --outfile=js/generated/worker.txt").run()?;
    cmd!(shell, "esbuild js/src/index.ts js/src/node.ts {BUNDLE...} --external:node:* --outdir=pkg").run()?;
    cmd!(shell, "tsc --project js").run()?;
    for module in MODULES {
        copy(shell, format!("js/generated/{module}.d.ts"), "pkg/types/generated")?;
    }
    for model in files(shell, "models", "xmatch")?.into_iter().filter(|model| !is_example(model)) {
        copy(shell, model, "pkg/models")?;
    }
    Ok(())
}

/// The library and the widgets.
pub fn package(shell: &Shell, profile: Profile) -> Result<()> {
    library(shell, profile)?;
    wasm_modules(shell, profile, &["-p", "crossmatch-www", "--bin", "widgets"], &["widgets"])?;
    // Before version 8, Vite's dev server moves a package's scripts away from its wasm, unless the entry is not `.js`.
    shell.write_file("pkg/index.jsx", "export * from \"./index.js\";\n")?;
    shell.write_file("pkg/embed.jsx", "import \"./embed.js\";\n")?;
    // As text, for a constructed style sheet, which a host's `style-src` does not govern.
    let styles = cmd!(shell, "esbuild www/styles/widget.css --bundle --minify").read()?;
    shell.write_file("js/generated/widget-styles.txt", styles)?;
    cmd!(shell, "esbuild www/host/widgets/embed.ts {BUNDLE...} {HOSTED...} --outdir=pkg").run()?;
    Ok(shell.copy_file("www/host/widgets/types.d.ts", "pkg/types/embed.d.ts")?)
}

/// Builds `targets`, and puts each module's wasm in pkg/ and its bindings in js/generated/.
fn wasm_modules(shell: &Shell, profile: Profile, targets: &[&str], modules: &[&str]) -> Result<()> {
    let (name, folder) = profile.names();
    cmd!(shell, "cargo build --locked --profile {name} --target {WASM_TARGET} {targets...}")
        .env_remove("RUSTFLAGS")
        .run()?;
    let built = target_folder(shell).join(WASM_TARGET).join(folder);
    let slim = ["--remove-name-section", "--remove-producers-section", "--omit-default-module-path"];
    shell.create_dir("pkg")?;
    for module in modules {
        let input = built.join(format!("{module}.wasm"));
        cmd!(shell, "wasm-bindgen {input} --target web {slim...} --out-dir js/generated --out-name {module}").run()?;
        shell.copy_file(format!("js/generated/{module}_bg.wasm"), format!("pkg/{module}.wasm"))?;
    }
    Ok(())
}

pub fn site(shell: &Shell, profile: Profile) -> Result<()> {
    package(shell, profile)?;
    page(shell, profile)?;
    for file in files(shell, "pkg", "wasm")?.into_iter().chain(["pkg/index.js", "pkg/embed.js"].map(PathBuf::from)) {
        copy(shell, file, "dist")?;
    }
    for model in files(shell, "models", "xmatch")? {
        copy(shell, model, "dist/models")?;
    }
    shell.copy_file("NOTICE", "dist/NOTICE.txt")?;
    examples(shell)?;
    cmd!(shell, "esbuild www/offline/service-worker.ts --bundle --log-level=warning --outdir=dist").run()?;
    run_script(shell, "www/scripts/release.ts".as_ref(), "dist".as_ref())
}

/// Empties dist/, and writes the page and the gallery there.
fn page(shell: &Shell, profile: Profile) -> Result<()> {
    tools::trunk(shell)?;
    let (name, _) = profile.names();
    // Trunk, being offline, runs Cargo offline too.
    cmd!(shell, "cargo fetch --locked").run()?;
    // Trunk rejects the values that people usually give NO_COLOR.
    cmd!(shell, "trunk build --locked --cargo-profile {name}").env_remove("RUSTFLAGS").env_remove("NO_COLOR").run()?;
    let scripts = ["www/host/site/start.ts", "www/host/site/gallery.ts"];
    cmd!(shell, "esbuild {scripts...} {BUNDLE...} {HOSTED...} --alias:page=./dist/page.js --minify --outdir=dist")
        .run()?;
    shell.remove_path("dist/page.js")?;
    Ok(cmd!(shell, "esbuild www/styles/page.css --bundle --minify --log-level=warning --outdir=dist").run()?)
}

/// Each script of www/examples writes one view's example files, from npm packages, into the folder that it is given.
fn examples(shell: &Shell) -> Result<()> {
    tools::npm_packages(shell, "www/examples/packages")?;
    shell.create_dir("dist/examples")?;
    let scripts = files(shell, "www/examples", "ts")?;
    scripts.iter().try_for_each(|script| run_script(shell, script, "dist/examples".as_ref()))
}

/// Runs a TypeScript file in Node, with a folder as its argument.
fn run_script(shell: &Shell, script: &Path, folder: &Path) -> Result<()> {
    let bundled = "js/generated/script.js";
    cmd!(shell, "esbuild {script} {BUNDLE...} --platform=node --packages=external --outfile={bundled}").run()?;
    Ok(cmd!(shell, "node {bundled} {folder}").run()?)
}

pub fn files(shell: &Shell, folder: &str, extension: &str) -> Result<Vec<PathBuf>> {
    let wanted = |path: &PathBuf| {
        path.extension().is_some_and(|found| found == extension) && !path.to_string_lossy().ends_with(".d.ts")
    };
    Ok(shell.read_dir(folder)?.into_iter().filter(wanted).collect())
}

pub fn target_folder(shell: &Shell) -> PathBuf {
    shell.current_dir().join(shell.var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

fn is_example(model: &Path) -> bool {
    model.file_name().is_some_and(|name| name.to_string_lossy().starts_with(EXAMPLE_PREFIX))
}

fn copy(shell: &Shell, file: impl AsRef<Path>, folder: &str) -> Result<()> {
    Ok(shell.copy_file(file, shell.create_dir(folder)?)?)
}
