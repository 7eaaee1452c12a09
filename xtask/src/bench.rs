//! Times the library in Chromium, built with simd128 and without.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::build::{self, Profile};
use crate::tools;

pub fn simd(shell: &Shell) -> Result<()> {
    tools::browser(shell)?;
    let folder = build::target_folder(shell).join("bench");
    shell.remove_path(&folder)?;
    shell.create_dir(&folder)?;
    let keep = |name: &str| cmd!(shell, "cp -R pkg").arg(folder.join(name)).run();
    {
        // This variable outranks the flags in .cargo/config.toml.
        let _scalar = shell.push_env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=-simd128");
        build::library(shell, Profile::Shipped)?;
        keep("scalar")?;
    }
    build::site(shell, Profile::Shipped)?;
    keep("simd")?;
    build::run_script(shell, "lab/bench/simd.ts".as_ref(), &folder)
}
