//! The schema with one fact on a line, for the tests and the fuzzer to read.

use crate::schema::{Kind, Label, Schema};

pub fn of(schema: &Schema) -> String {
    let mut text = String::new();
    for enumeration in &schema.enums {
        for value in &enumeration.values {
            text += &format!("value {} {} {}\n", enumeration.name, value.name, value.number);
        }
    }
    for message in &schema.messages {
        for field in &message.fields {
            let label = match field.label {
                _ if message.shape == crate::schema::Shape::Choice => "case",
                Label::Required => "required",
                Label::Optional | Label::Defaulted(_) => "optional",
                Label::Repeated => "repeated",
            };
            let kind = match &field.kind {
                Kind::Handle(name) => format!("Handle {name}"),
                Kind::Enum(name) => format!("Enum {name}"),
                Kind::Message(name) => format!("Message {name}"),
                plain => format!("{plain:?}"),
            };
            text += &format!("field {} {} {} {label} {kind}\n", message.name, field.name, field.number);
        }
    }
    for service in &schema.services {
        for method in &service.methods {
            text += &format!("method {} {} {} {}\n", service.name, method.name, method.input, method.output);
        }
    }
    text
}
