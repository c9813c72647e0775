//! How one field is declared, written and read in C#.

use heck::{ToLowerCamelCase, ToUpperCamelCase};

use crate::schema::{Field, Kind, Label};
use crate::text::{Text, escaped, line_of, list};

/// Some, such as `base` and `lock`, are keywords without the sign.
pub fn variable(field: &Field) -> String {
    format!("@{}", field.name.to_lower_camel_case())
}

pub fn property(field: &Field) -> String {
    field.name.to_upper_camel_case()
}

/// In full, because a method may have the name of a class.
pub fn class(name: &str) -> String {
    format!("global::Surefoot.{name}")
}

pub fn item(kind: &Kind) -> String {
    let plain = match kind {
        Kind::Nothing => "object",
        Kind::Bool => "bool",
        Kind::Double => "double",
        Kind::Signed | Kind::Count | Kind::Bits32 => "int",
        Kind::Bits64 | Kind::Instant => "long",
        Kind::Span => "TimeSpan",
        Kind::Text => "string",
        Kind::Bytes => "byte[]",
        Kind::Handle(name) | Kind::Enum(name) | Kind::Message(name) => return class(name),
    };
    plain.to_owned()
}

pub fn stored(field: &Field) -> String {
    match field.label {
        Label::Repeated => format!("IReadOnlyList<{}>", item(&field.kind)),
        Label::Optional => format!("{}?", item(&field.kind)),
        _ => item(&field.kind),
    }
}

pub fn parameters(fields: &[Field]) -> String {
    list(fields, |field| format!("{} {}", stored(field), variable(field)))
}

/// Its value when it is not given.
pub fn unset(field: &Field) -> String {
    match (&field.label, &field.kind) {
        (Label::Repeated, kind) => format!("Array.Empty<{}>()", item(kind)),
        (Label::Defaulted(value), Kind::Span) => format!("Values.Span({value})"),
        (Label::Defaulted(value), Kind::Text) => format!("{value:?}"),
        (Label::Defaulted(value), Kind::Enum(name)) => format!("{}.{}", class(name), value.to_upper_camel_case()),
        (Label::Defaulted(value), _) => value.clone(),
        (Label::Optional, _) => "null".to_owned(),
        (Label::Required, _) => "default!".to_owned(),
    }
}

/// The statement that writes `value`, which is one item of the field.
pub fn write_one(field: &Field, value: &str) -> String {
    let (number, name) = (field.number, property(field));
    match &field.kind {
        Kind::Nothing => format!("writer.End(writer.Begin({number}));"),
        Kind::Message(_) => {
            format!(
                "{{ int start = writer.Begin({number}); Values.Given({value}, {name:?}).Write(writer); writer.End(start); }}"
            )
        }
        Kind::Handle(_) => format!("writer.WriteBits64({number}, Values.Given({value}, {name:?}).Handle);"),
        Kind::Enum(_) => format!("writer.WriteCount({number}, (int){value}, {name:?});"),
        kind @ (Kind::Count | Kind::Span | Kind::Text) => format!("writer.Write{kind:?}({number}, {value}, {name:?});"),
        kind => format!("writer.Write{kind:?}({number}, {value});"),
    }
}

pub fn write(text: &mut Text, field: &Field, value: &str) {
    let one = format!("item{}", field.number);
    match field.label {
        Label::Optional => line_of!(text, "if ({value} is {{ }} {one}) {}", write_one(field, &one)),
        Label::Repeated => {
            line_of!(
                text,
                "foreach (var {one} in Values.Given({value}, {:?})) {}",
                property(field),
                write_one(field, &one)
            );
        }
        _ => text.line(&write_one(field, value)),
    }
}

/// The expression that reads one item.
pub fn read_one(kind: &Kind) -> String {
    match kind {
        Kind::Message(name) => format!("{}.Read(reader.Enter())", class(name)),
        Kind::Handle(name) => format!("new {}(reader.ReadBits64())", class(name)),
        Kind::Enum(name) => format!("({})reader.ReadCount()", class(name)),
        kind => format!("reader.Read{kind:?}()"),
    }
}

/// Reads a message's fields into variables of their names. An empty list allocates nothing.
pub fn read(text: &mut Text, fields: &[Field]) {
    fields.iter().for_each(|field| line_of!(text, "{} {} = {};", stored(field), variable(field), unset(field)));
    text.line("for (int field = reader.Next(); field != 0; field = reader.Next()) {");
    text.line("switch (field) {");
    for field in fields {
        let (name, one) = (variable(field), read_one(&field.kind));
        let value = if field.label == Label::Repeated { format!("Values.Append({name}, {one})") } else { one };
        line_of!(text, "case {}: {name} = {value}; break;", field.number);
    }
    text.line("default: reader.ReadNothing(); break;");
    text.line("}");
    text.line("}");
}

/// An XML comment, after a blank line.
pub fn doc(text: &mut Text, summary: &str, parameters: &[Field]) {
    text.line("");
    line_of!(text, "/// <summary>{}</summary>", escaped(summary));
    for field in parameters {
        line_of!(text, "/// <param name=\"{}\">{}</param>", field.name.to_lower_camel_case(), escaped(&field.doc));
    }
}
