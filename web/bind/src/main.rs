//! Does what the `wasm-bindgen` command would. Built from the same lock file as the engine, it is
//! always of the version that the engine needs, and there is nothing to install.

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        bail!("name the module, and a folder for the output")
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("engine").typescript(true).remove_name_section(true);
    bindgen.web(true)?.generate(folder)
}
