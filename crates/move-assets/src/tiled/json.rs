//! From JSON to the elements that the same file has in XML.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::element::{Element, Factory};
use crate::AssetError;

/// Each level reads the text of those below it again.
const DEPTH_MAX: usize = 32;

struct Converter<'a> {
    text: &'a str,
    factory: Factory<'a>,
}

/// `tag` is what the file is if it does not say.
pub(super) fn parse(text: &str, tag: &str) -> Result<Element, AssetError> {
    let root: &RawValue = serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        AssetError::invalid(format!("malformed JSON: {cause}")).on_line(error.line())
    })?;
    let mut root = Converter { text, factory: Factory::new(text) }.element(tag, root, 0)?;
    if let Some(stated) = root.find("type") {
        root.tag = stated.to_owned();
    } else if root.attributes.is_empty() && root.children.is_empty() {
        return Err(root.invalid(format!("this is JSON, but no Tiled {tag}")));
    }
    Ok(root)
}

fn scalar(value: &RawValue) -> String {
    serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().to_owned())
}

fn items(value: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(value.get()).unwrap_or_default()
}

/// In the order of the text.
fn members(value: &RawValue) -> Option<Vec<(String, &RawValue)>> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(value.get()).ok()?;
    let mut members: Vec<_> = members.into_iter().filter(|(_, value)| value.get() != "null").collect();
    members.sort_by_key(|(_, value)| value.get().as_ptr());
    Some(members)
}

impl Converter<'_> {
    fn make(&mut self, tag: &str, value: &RawValue, depth: usize) -> Result<Element, AssetError> {
        let element = self.factory.make(tag, value.get().as_ptr().addr() - self.text.as_ptr().addr())?;
        if depth > DEPTH_MAX {
            return Err(
                AssetError::limit(format!("objects are nested more than {DEPTH_MAX} deep")).on_line(element.line)
            );
        }
        Ok(element)
    }

    fn element(&mut self, tag: &str, value: &RawValue, depth: usize) -> Result<Element, AssetError> {
        let mut element = self.make(tag, value, depth)?;
        let members = members(value).ok_or_else(|| element.invalid(format!("a {tag} must be a JSON object")))?;
        for (key, value) in members {
            self.add_member(&mut element, key, value, depth + 1)?;
        }
        if tag == "layer" {
            finish_layer(&mut element);
        }
        Ok(element)
    }

    fn add_member(
        &mut self,
        parent: &mut Element,
        key: String,
        value: &RawValue,
        depth: usize,
    ) -> Result<(), AssetError> {
        let text = value.get();
        let child = match (key.as_str(), text.as_bytes()[0]) {
            ("layers" | "tilesets" | "objects" | "chunks" | "tiles", b'[') => {
                for item in items(value) {
                    parent.children.push(self.element(key.trim_end_matches('s'), item, depth)?);
                }
                return Ok(());
            }
            // Before Tiled 1.2 these were by id.
            ("tiles" | "tileproperties", b'{') => {
                for (id, value) in members(value).unwrap_or_default() {
                    let mut tile = self.element("tile", value, depth)?;
                    if key == "tileproperties" {
                        tile.children = vec![self.properties(value, depth)?];
                    }
                    tile.attributes.insert(0, ("id".to_owned(), id));
                    parent.children.push(tile);
                }
                return Ok(());
            }
            ("data", first) if matches!(parent.tag.as_str(), "layer" | "chunk") => {
                parent.text = if first == b'[' { text[1..text.len() - 1].to_owned() } else { scalar(value) };
                parent.attributes.push((key, String::new()));
                return Ok(());
            }
            ("object" | "objectgroup" | "tileset" | "tileoffset" | "text", b'{') => self.element(&key, value, depth)?,
            ("properties", b'[' | b'{') => self.properties(value, depth)?,
            ("polygon" | "polyline", b'[') => self.points(&key, value, depth)?,
            ("ellipse" | "capsule" | "point", b't') => self.make(&key, value, depth)?,
            (_, b'[' | b'{') => return Ok(()),
            _ => {
                parent.attributes.push((key, scalar(value)));
                return Ok(());
            }
        };
        parent.children.push(child);
        Ok(())
    }

    fn points(&mut self, tag: &str, list: &RawValue, depth: usize) -> Result<Element, AssetError> {
        let mut element = self.make(tag, list, depth)?;
        let pair = |point: &RawValue| {
            let members = members(point).unwrap_or_default();
            ["x", "y"].map(|axis| members.iter().find(|(key, _)| key == axis).map_or("", |(_, it)| it.get())).join(",")
        };
        element.attributes.push(("points".to_owned(), items(list).into_iter().map(pair).collect::<Vec<_>>().join(" ")));
        Ok(element)
    }

    /// A list of names with values, or an object, as a class's members are.
    fn properties(&mut self, list: &RawValue, depth: usize) -> Result<Element, AssetError> {
        let mut element = self.make("properties", list, depth)?;
        let named = |item| {
            let members = members(item)?;
            let member = |name: &str| members.iter().find(|(key, _)| key == name).map(|&(_, value)| value);
            Some((scalar(member("name")?), member("value")?))
        };
        for (name, value) in members(list).unwrap_or_else(|| items(list).into_iter().filter_map(named).collect()) {
            let mut property = self.make("property", value, depth)?;
            property.attributes.push(("name".to_owned(), name));
            if value.get().starts_with('{') {
                property.children.push(self.properties(value, depth + 1)?);
            } else {
                property.attributes.push(("value".to_owned(), scalar(value)));
            }
            element.children.push(property);
        }
        Ok(element)
    }
}

/// In XML a layer's tag says its kind, and its tiles are in a `data` element.
fn finish_layer(layer: &mut Element) {
    if !matches!(layer.get("type"), "tilelayer" | "") {
        layer.tag = layer.get("type").to_owned();
        return;
    }
    let chunks: Vec<_> = layer.children.extract_if(.., |child| child.tag == "chunk").collect();
    // An empty layer of an infinite map has an empty list of chunks, which leaves no trace but its start.
    if !chunks.is_empty() || layer.find("data").or(layer.find("startx")).is_some() {
        let attributes = ["encoding", "compression"].map(|name| (name.to_owned(), layer.get(name).to_owned())).into();
        let text = std::mem::take(&mut layer.text);
        layer.children.push(Element { tag: "data".to_owned(), line: layer.line, attributes, children: chunks, text });
    }
}
