//! The C header, from move-ffi's source.

use std::path::Path;

use cbindgen::{Builder, Config, DocumentationStyle, Language, RenameRule};

pub fn of(source: &Path) -> anyhow::Result<String> {
    let mut config = Config {
        language: Language::C,
        header: Some("// Surefoot's C ABI. `cargo xtask proto` writes this file.".to_owned()),
        include_guard: Some("SUREFOOT_H".to_owned()),
        no_includes: true,
        sys_includes: vec!["stddef.h".to_owned(), "stdint.h".to_owned()],
        cpp_compat: true,
        usize_is_size_t: true,
        documentation_style: DocumentationStyle::C99,
        ..Config::default()
    };
    config.enumeration.rename_variants = RenameRule::QualifiedScreamingSnakeCase;
    config.export.include = ["Position", "Event", "Update", "Pose"].map(|name| format!("Surefoot{name}")).to_vec();
    let files = ["c", "failure", "handles", "layouts"].map(|name| source.join(format!("src/{name}.rs")));
    let mut text = Vec::new();
    files.iter().fold(Builder::new().with_config(config), Builder::with_src).generate()?.write(&mut text);
    Ok(String::from_utf8(text)?)
}
