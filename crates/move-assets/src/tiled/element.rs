//! A part of a Tiled file, whichever form that is saved in.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use crate::AssetError;
use crate::error::quoted;

/// Tiles do not count.
const ELEMENTS_MAX: usize = 1 << 20;
/// Further than any map reaches, in pixels. It keeps every sum finite.
const NUMBER_MAX: f64 = 1e9;

#[derive(Debug, Default)]
pub(super) struct Element {
    pub(super) tag: String,
    pub(super) line: usize,
    pub(super) attributes: Vec<(String, String)>,
    pub(super) children: Vec<Element>,
    pub(super) text: String,
}

/// Makes the elements of one file, in the order of its text.
pub(super) struct Factory<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    count: usize,
}

impl<'a> Factory<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1, count: 0 }
    }

    /// An offset that is before the last one gets the last one's line.
    pub(super) fn line_at(&mut self, offset: usize) -> usize {
        let passed = self.text.as_bytes().get(self.offset..offset).unwrap_or_default();
        self.offset += passed.len();
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count();
        self.line
    }

    pub(super) fn make(&mut self, tag: &str, offset: usize) -> Result<Element, AssetError> {
        self.count += 1;
        let line = self.line_at(offset);
        if self.count > ELEMENTS_MAX {
            return Err(AssetError::limit(format!("the file has more than {ELEMENTS_MAX} elements")).on_line(line));
        }
        Ok(Element { tag: tag.to_owned(), line, ..Element::default() })
    }
}

impl Element {
    /// Trimmed, and empty if it is absent.
    pub(super) fn get(&self, name: &str) -> &str {
        self.find(name).unwrap_or_default().trim()
    }

    pub(super) fn find(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }

    pub(super) fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub(super) fn whole<T: FromStr>(&self, name: &str) -> Result<T, AssetError> {
        let text = self.get(name);
        text.parse().map_err(|_| {
            let subject = format!("the {name} of the {} is {}", self.tag, quoted(text));
            match text {
                "" => self.invalid(format!("the {} has no {name}", self.tag)),
                _ if text.bytes().all(|byte| byte.is_ascii_digit()) => {
                    AssetError::limit(format!("{subject}, which is too large")).on_line(self.line)
                }
                _ => self.invalid(format!("{subject}, but must be a whole number")),
            }
        })
    }

    /// 0 if it is absent.
    pub(super) fn number(&self, name: &str) -> Result<f64, AssetError> {
        match self.get(name) {
            "" => Ok(0.0),
            text => self.parse_number(name, text),
        }
    }

    pub(super) fn pair(&self, names: [&str; 2]) -> Result<[f64; 2], AssetError> {
        Ok([self.number(names[0])?, self.number(names[1])?])
    }

    pub(super) fn parse_number(&self, name: &str, text: &str) -> Result<f64, AssetError> {
        let number = text.parse().ok().filter(|number: &f64| number.abs() <= NUMBER_MAX);
        let fault = || format!("the {name} of the {} is {}, but must be a number within ±1e9", self.tag, quoted(text));
        number.ok_or_else(|| self.invalid(fault()))
    }

    /// Adds its custom properties, in place of any of the same names.
    pub(super) fn add_properties(&self, prefix: &str, found: &mut BTreeMap<String, String>) {
        for property in self.all("properties").flat_map(|list| list.all("property")) {
            let name = [prefix, property.get("name")].concat();
            if property.child("properties").is_some() {
                property.add_properties(&(name + "."), found);
            } else {
                found.insert(name, property.find("value").unwrap_or(&property.text).to_owned());
            }
        }
    }

    pub(super) fn invalid(&self, cause: impl Display) -> AssetError {
        AssetError::invalid(cause).on_line(self.line)
    }
}
