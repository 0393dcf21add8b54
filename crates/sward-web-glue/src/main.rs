//! Does the job of the `wasm-bindgen` command, at the version that `Cargo.lock` gives its library.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let args = Vec::from_iter(std::env::args().skip(1));
    let [module, folder, name] = &args[..] else {
        return Err("sward-web-glue MODULE.wasm FOLDER NAME".into());
    };
    let mut glue = wasm_bindgen_cli_support::Bindgen::new();
    glue.input_path(module).out_name(name).web(true)?.typescript(true);
    // `debug` checks the type of each argument, so that a wrong one is an error and corrupts nothing.
    glue.debug(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true);
    Ok(glue.generate(folder)?)
}
