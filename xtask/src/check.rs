//! Every check and test, cheapest first.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::build::{self, Profile};
use crate::tools::{self, WASM_TARGET};

pub fn everything(shell: &Shell, profile: Profile) -> Result<()> {
    tools::for_library(shell)?;
    tools::linters(shell)?;
    tools::browser(shell)?;
    tools::firefox(shell)?;
    tools::npm_packages(shell, "tests/installs")?;
    lint_rust(shell)?;
    // The TypeScript checks need the declarations that the wasm build generates.
    build::site(shell, profile)?;
    cmd!(shell, "eslint --max-warnings 0 .").run()?;
    for project in ["www", "www/offline", "lab"] {
        cmd!(shell, "tsc --project {project}").run()?;
    }
    cmd!(shell, "cargo test --locked -p crossmatch").run()?;
    cmd!(shell, "cargo doc --locked --no-deps -p crossmatch").env("RUSTDOCFLAGS", "-D warnings").run()?;
    cmd!(shell, "cargo test --locked --release -p crossmatch-lab").run()?;
    // The JavaScript tests compare wasm with the command line that `cargo test` has just built.
    shell.set_var("CROSSMATCH_PROGRAM", build::target_folder(shell).join("debug/crossmatch"));
    shell.set_var("CARGO_TARGET_DIR", build::target_folder(shell));
    // Download sizes and installs are about what ships.
    let folders = match profile {
        Profile::Shipped => &["tests/node", "tests/browser", "tests/installs"][..],
        Profile::Quick => &["tests/node", "tests/browser"],
    };
    for folder in folders {
        let mut tests = build::files(shell, folder, "js")?;
        tests.retain(|file| file.to_string_lossy().ends_with(".test.js"));
        cmd!(shell, "node --test --test-concurrency=1 --test-reporter=spec {tests...}").run()?;
    }
    Ok(())
}

/// Package by package, because linting the workspace at once would switch the library's native features on for wasm.
fn lint_rust(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fmt --all --check").run()?;
    for package in ["crossmatch", "crossmatch-lab", "xtask"] {
        cmd!(shell, "cargo clippy --locked -p {package} --all-targets -- -D warnings").run()?;
    }
    for package in ["crossmatch-wasm", "crossmatch-www"] {
        cmd!(shell, "cargo clippy --locked -p {package} --all-targets --target {WASM_TARGET} -- -D warnings")
            .env_remove("RUSTFLAGS")
            .run()?;
    }
    Ok(())
}
