//! The manual's sessions at a console.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;
use std::{env, fs};

#[test]
fn each_command_prints_what_its_page_says() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let programs = Path::new(env!("CARGO_BIN_EXE_server-harness")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    let text: String = pages.map(|page| fs::read_to_string(page).unwrap()).collect();
    let sessions: Vec<_> = text.split("```console\n$ ").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(!sessions.is_empty());
    for session in sessions {
        let (line, said) = session.split_once('\n').unwrap();
        let output = Command::new("sh").args(["-c", line]).env("PATH", &path).current_dir(&root).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), said, "{line}");
    }
}
