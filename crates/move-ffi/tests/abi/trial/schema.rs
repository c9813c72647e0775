//! The `.proto` files, as `schema.txt` lists them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub(crate) static SCHEMA: LazyLock<Schema> =
    LazyLock::new(|| Schema::read(include_str!("../../../src/generated/schema.txt")));

#[derive(Default)]
pub(crate) struct Schema {
    /// The fields of each message, and the values of each enum.
    pub(crate) members: BTreeMap<&'static str, Vec<Member>>,
    pub(crate) methods: Vec<Method>,
}

pub(crate) struct Member {
    pub(crate) name: &'static str,
    pub(crate) number: u32,
    pub(crate) label: &'static str,
    pub(crate) kind: &'static str,
    /// The message, enum or service that it holds.
    pub(crate) class: &'static str,
}

pub(crate) struct Method {
    /// With its service's.
    pub(crate) name: &'static str,
    pub(crate) service: &'static str,
    pub(crate) input: &'static str,
    pub(crate) output: &'static str,
}

impl Schema {
    fn read(text: &'static str) -> Self {
        let mut schema = Self::default();
        for line in text.lines() {
            let words: Vec<_> = line.split(' ').collect();
            let word = |index: usize| words.get(index).copied().unwrap_or_default();
            if word(0) == "method" {
                let name = format!("{}.{}", word(1), word(2)).leak();
                schema.methods.push(Method { name, service: word(1), input: word(3), output: word(4) });
            } else {
                let number = word(3).parse().unwrap();
                let member = Member { name: word(2), number, label: word(4), kind: word(5), class: word(6) };
                schema.members.entry(word(1)).or_default().push(member);
            }
        }
        schema
    }

    pub(crate) fn members_of(&self, name: &str) -> &[Member] {
        self.members.get(name).map_or(&[], Vec::as_slice)
    }
}
