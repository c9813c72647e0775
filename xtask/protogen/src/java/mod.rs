//! The Java classes. They use the runtime in move-ffi's `java/src`.

mod data;
mod fields;
mod objects;

use crate::schema::{Schema, Shape};
use crate::text::Text;

/// Each file's name and text.
pub fn files(schema: &Schema) -> Vec<(String, String)> {
    let file = |name: &str, write: &dyn Fn(&mut Text)| {
        let mut text = Text::new();
        text.line("package dev.surefoot;\n");
        for import in
            ["nio.ByteBuffer", "time.Duration", "util.ArrayList", "util.List", "util.Objects", "util.Optional"]
        {
            text.line(&format!("import java.{import};"));
        }
        text.line("");
        write(&mut text);
        (format!("{name}.java"), text.finish())
    };
    let enums = schema.enums.iter().map(|it| file(&it.name, &|text| data::enumeration(text, it)));
    let classes = schema.messages.iter().filter(|message| message.shape != Shape::Plumbing).map(|message| {
        file(&message.name, &|text| {
            match message.shape {
                Shape::Choice => data::choice(text, schema, message),
                _ => data::record(text, message),
            }
            objects::factories(text, schema, &message.name);
            text.line("}");
        })
    });
    let objects = schema.objects().map(|it| file(&it.name, &|text| objects::object(text, schema, it)));
    enums.chain(classes).chain(objects).collect()
}
