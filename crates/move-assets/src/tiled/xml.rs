//! From XML to elements.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::element::{Element, Factory};
use crate::AssetError;

const DEPTH_MAX: usize = 256;
const ATTRIBUTES_MAX: usize = 256;

struct Builder<'a> {
    factory: Factory<'a>,
    /// `None` for a tile of a layer, which is text of the element before.
    open: Vec<Option<Element>>,
    root: Option<Element>,
}

pub(super) fn parse(text: &str) -> Result<Element, AssetError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut builder = Builder { factory: Factory::new(text), open: Vec::new(), root: None };
    let end = text.trim_end().len();
    loop {
        let offset = end.min(reader.buffer_position() as usize);
        let step = match reader.read_event().map_err(malformed) {
            Ok(Event::Eof) => match (builder.root.take(), builder.open.first()) {
                (Some(root), _) => return Ok(root),
                (_, Some(Some(root))) => Err(AssetError::invalid(format!("the file ends before </{}>", root.tag))),
                _ => Err(AssetError::invalid("the file has no element")),
            },
            event => event.and_then(|event| builder.take(event, offset)),
        };
        step.map_err(|error| error.on_line(builder.factory.line_at(offset)))?;
    }
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>, offset: usize) -> Result<(), AssetError> {
        match event {
            Event::Start(start) => self.enter(&start, offset)?,
            Event::End(_) => match (self.open.pop().flatten(), self.open.last_mut()) {
                (Some(element), Some(Some(parent))) => parent.children.push(element),
                (element, None) => self.root = element,
                _ => {}
            },
            Event::Text(text) => self.add_text(&text),
            Event::CData(text) => self.add_text(&text),
            Event::GeneralRef(name) => self.add_text(&escape::unescape(&format!("&{};", &*name)).map_err(malformed)?),
            _ => {}
        }
        Ok(())
    }

    fn add_text(&mut self, text: &str) {
        if let Some(Some(element)) = self.open.last_mut() {
            element.text.push_str(text);
        }
    }

    fn enter(&mut self, start: &BytesStart<'_>, offset: usize) -> Result<(), AssetError> {
        if let Some(root) = &self.root {
            return Err(AssetError::invalid(format!("there is another element after </{}>", root.tag)));
        }
        if self.open.len() == DEPTH_MAX {
            return Err(AssetError::limit(format!("elements are nested more than {DEPTH_MAX} deep")));
        }
        let tag = start.local_name().into_inner();
        let attributes = attributes_of(start)?;
        let element = match self.open.last_mut() {
            // There may be millions, so they are kept as the CSV that would say the same.
            Some(Some(parent)) if tag == "tile" && matches!(parent.tag.as_str(), "data" | "chunk") => {
                let id = attributes.iter().find(|(name, _)| name == "gid").map_or("0", |(_, id)| id);
                parent.text.extend([id, ","]);
                None
            }
            _ => Some(Element { attributes, ..self.factory.make(tag, offset)? }),
        };
        self.open.push(element);
        Ok(())
    }
}

fn attributes_of(start: &BytesStart<'_>) -> Result<Vec<(String, String)>, AssetError> {
    let mut found = Vec::new();
    for attribute in start.attributes() {
        let attribute = attribute.map_err(malformed)?;
        if found.len() == ATTRIBUTES_MAX {
            return Err(AssetError::limit(format!("an element has more than {ATTRIBUTES_MAX} attributes")));
        }
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?;
        found.push((attribute.key.into_inner().to_owned(), value.into_owned()));
    }
    Ok(found)
}

fn malformed(error: impl std::fmt::Display) -> AssetError {
    AssetError::invalid(format!("malformed XML: {error}"))
}
