//! The list of differences from the release that are meant.

use std::collections::BTreeSet;

use anyhow::ensure;

const FILE: &str = "xtask/src/compat/corrected.txt";
const KINDS: [&str; 2] = ["item", "test"];

/// Each entry is a kind and a name.
pub(super) struct Corrected<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Corrected<'a> {
    pub(super) fn parse(text: &'a str) -> anyhow::Result<Self> {
        let mut entries = Vec::new();
        for line in text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')) {
            let (entry, reason) = line.split_once(" -- ").unwrap_or((line, ""));
            let (kind, name) = entry.split_once(' ').unwrap_or_default();
            ensure!(KINDS.contains(&kind), "this line of {FILE} starts with none of {KINDS:?}: {line}");
            ensure!(!reason.trim().is_empty(), "this line of {FILE} gives no reason: {line}");
            entries.push((kind, name.trim()));
        }
        Ok(Self(entries))
    }

    /// Succeeds if the differences of this kind are exactly those listed.
    pub(super) fn judge(&self, kind: &str, found: &BTreeSet<String>) -> anyhow::Result<()> {
        let listed = self.0.iter().filter(|entry| entry.0 == kind).map(|entry| entry.1.to_owned()).collect();
        let new = found.difference(&listed).map(|name| format!("\n  differs, and is not listed: {kind} {name}"));
        let stale = listed.difference(found).map(|name| format!("\n  is listed, and does not differ: {kind} {name}"));
        let faults: String = new.chain(stale).collect();
        ensure!(faults.is_empty(), "the differences are not those in {FILE}:{faults}");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_differences_must_be_exactly_those_listed() {
        let corrected = Corrected::parse("# A note.\n\ntest a b::c -- It was wrong.\nitem d -- It is wider.").unwrap();
        let judge = |found: &[&str]| corrected.judge("test", &found.iter().map(|&name| name.to_owned()).collect());
        judge(&["a b::c"]).unwrap();
        assert!(judge(&["a b::c", "d"]).unwrap_err().to_string().ends_with("is not listed: test d"));
        assert!(judge(&[]).unwrap_err().to_string().ends_with("does not differ: test a b::c"));
    }

    #[test]
    fn an_entry_needs_a_kind_and_a_reason() {
        for line in ["test a", "test a -- ", "tset a -- A reason."] {
            assert!(Corrected::parse(line).is_err(), "{line}");
        }
        Corrected::parse(include_str!("corrected.txt")).unwrap();
    }
}
