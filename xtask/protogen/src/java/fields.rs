//! How one field is declared, written and read in Java.

use heck::{ToLowerCamelCase, ToShoutySnakeCase};

use crate::schema::{Field, Kind, Label};
use crate::text::{Text, escaped, line_of, list};

pub fn name(field: &Field) -> String {
    field.name.to_lower_camel_case()
}

pub fn boxed(kind: &Kind) -> &str {
    match kind {
        Kind::Nothing => "Void",
        Kind::Bool => "Boolean",
        Kind::Double => "Double",
        Kind::Signed | Kind::Count | Kind::Bits32 => "Integer",
        Kind::Bits64 | Kind::Instant => "Long",
        Kind::Span => "Duration",
        Kind::Text => "String",
        Kind::Bytes => "byte[]",
        Kind::Handle(name) | Kind::Enum(name) | Kind::Message(name) => name,
    }
}

fn primitive(kind: &Kind) -> Option<&'static str> {
    match kind {
        Kind::Bool => Some("boolean"),
        Kind::Double => Some("double"),
        Kind::Signed | Kind::Count | Kind::Bits32 => Some("int"),
        Kind::Bits64 | Kind::Instant => Some("long"),
        _ => None,
    }
}

/// Its type as a variable or a parameter. An optional one may be null.
pub fn stored(field: &Field) -> String {
    match field.label {
        Label::Repeated if field.is_int_list() => "int[]".to_owned(),
        Label::Repeated => format!("List<{}>", boxed(&field.kind)),
        Label::Optional => boxed(&field.kind).to_owned(),
        _ => primitive(&field.kind).unwrap_or(boxed(&field.kind)).to_owned(),
    }
}

/// Its type as a result, and the expression that makes that from its variable.
pub fn returned(field: &Field) -> (String, String) {
    match field.label {
        Label::Optional => (format!("Optional<{}>", stored(field)), format!("Optional.ofNullable({})", name(field))),
        _ => (stored(field), name(field)),
    }
}

pub fn parameters(fields: &[Field]) -> String {
    list(fields, |field| format!("{} {}", stored(field), name(field)))
}

/// Its value when it is not given.
pub fn unset(field: &Field) -> String {
    match (&field.label, &field.kind) {
        (Label::Repeated, _) if field.is_int_list() => "new int[0]".to_owned(),
        (Label::Repeated, _) => "new ArrayList<>()".to_owned(),
        (Label::Defaulted(value), Kind::Span) => format!("Values.span({value}L)"),
        (Label::Defaulted(value), Kind::Text) => format!("{value:?}"),
        (Label::Defaulted(value), Kind::Enum(name)) => format!("{name}.{}", value.to_shouty_snake_case()),
        (Label::Defaulted(value), _) => value.clone(),
        (Label::Required, Kind::Bool) => "false".to_owned(),
        (Label::Required, kind) if primitive(kind).is_some() => "0".to_owned(),
        _ => "null".to_owned(),
    }
}

/// Its variable, refused if it is null and must not be.
pub fn checked(field: &Field) -> String {
    let name = name(field);
    match field.label {
        Label::Repeated if !field.is_int_list() => format!("Values.frozen({name}, {name:?})"),
        Label::Repeated => format!("Objects.requireNonNull({name}, {name:?})"),
        Label::Optional => name,
        _ if primitive(&field.kind).is_some() => name,
        _ => format!("Objects.requireNonNull({name}, {name:?})"),
    }
}

/// The statement that writes `value`, which is one item of the field.
pub fn write_one(field: &Field, value: &str) -> String {
    let number = field.number;
    match &field.kind {
        Kind::Nothing => format!("out.end(out.begin({number}));"),
        Kind::Message(_) => format!("{{ int start = out.begin({number}); {value}.write(out); out.end(start); }}"),
        Kind::Handle(_) => format!("out.writeBits64({number}, {value}.handle);"),
        Kind::Enum(_) => format!("out.writeCount({number}, {value}.number(), {:?});", name(field)),
        kind @ (Kind::Count | Kind::Span) => format!("out.write{kind:?}({number}, {value}, {:?});", name(field)),
        kind => format!("out.write{kind:?}({number}, {value});"),
    }
}

pub fn write(text: &mut Text, field: &Field) {
    let name = name(field);
    match field.label {
        Label::Optional => line_of!(text, "if ({name} != null) {}", write_one(field, &name)),
        Label::Repeated => line_of!(text, "for ({} item : {name}) {}", boxed(&field.kind), write_one(field, "item")),
        _ => text.line(&write_one(field, &name)),
    }
}

/// The expression that reads one item.
pub fn read_one(kind: &Kind) -> String {
    match kind {
        Kind::Nothing => "in.readNothing()".to_owned(),
        Kind::Message(name) => format!("{name}.read(in.enter())"),
        Kind::Handle(name) => format!("new {name}(in.readBits64())"),
        Kind::Enum(name) => format!("{name}.of(in.readCount())"),
        kind => format!("in.read{kind:?}()"),
    }
}

/// Reads a message's fields into variables of their names.
pub fn read(text: &mut Text, fields: &[Field]) {
    let variable = |field: &Field| if field.is_int_list() { format!("{}List", name(field)) } else { name(field) };
    for field in fields {
        match field.is_int_list() {
            true => line_of!(text, "List<Integer> {} = new ArrayList<>();", variable(field)),
            false => line_of!(text, "{} {} = {};", stored(field), name(field), unset(field)),
        }
    }
    text.line("for (int field = in.next(); field != 0; field = in.next()) {");
    text.line("switch (field) {");
    for field in fields {
        let (number, item) = (field.number, read_one(&field.kind));
        match field.label {
            Label::Repeated => line_of!(text, "case {number}: {}.add({item}); break;", variable(field)),
            _ => line_of!(text, "case {number}: {} = {item}; break;", name(field)),
        }
    }
    text.line("default: in.readNothing();");
    text.line("}");
    text.line("}");
    for field in fields.iter().filter(|field| field.is_int_list()) {
        line_of!(text, "int[] {} = Values.ints({});", name(field), variable(field));
    }
}

/// A Javadoc comment, after a blank line.
pub fn doc(text: &mut Text, summary: &str, parameters: &[Field]) {
    text.line("");
    text.line("/**");
    line_of!(text, " * {}", escaped(summary));
    for field in parameters {
        let absence = if field.label == Label::Optional { " It may be null." } else { "" };
        line_of!(text, " * @param {} {}{absence}", name(field), escaped(&field.doc));
    }
    text.line(" */");
}
