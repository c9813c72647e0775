//! Enums, structs, records and choices. The brace that ends a class is left to the caller.

use super::fields::{self, doc, parameters, property, variable};
use crate::schema::{Enum, Field, Kind, Label, Message, Schema, Shape, needed, overloads};
use crate::text::{Text, line_of, list};

pub fn enumeration(text: &mut Text, source: &Enum) {
    numbered(text, &source.name, &source.doc, &source.values);
}

fn numbered(text: &mut Text, class: &str, summary: &str, values: &[Field]) {
    doc(text, summary, &[]);
    line_of!(text, "public enum {class} {{");
    for value in values {
        doc(text, &value.doc, &[]);
        line_of!(text, "{} = {},", property(value), value.number);
    }
    text.line("}");
}

pub fn record(text: &mut Text, message: &Message) {
    let Message { name: class, fields: all, .. } = message;
    let is_value = message.shape == Shape::Value;
    doc(text, &message.doc, &[]);
    match is_value {
        true => line_of!(text, "public readonly struct {class} : IEquatable<{class}> {{"),
        false => line_of!(text, "public sealed class {class} {{"),
    }
    let given = if message.is_input { needed(all) } else { &all[..] };
    doc(text, "Makes one.", given);
    line_of!(text, "{} {class}({}) {{", if message.is_input { "public" } else { "internal" }, parameters(given));
    for (at, field) in all.iter().enumerate() {
        line_of!(
            text,
            "{} = {};",
            property(field),
            if at < given.len() { variable(field) } else { fields::unset(field) }
        );
    }
    text.line("}");

    for field in all {
        let default = match &field.label {
            Label::Defaulted(micros) if field.kind == Kind::Span => format!(" Default: {micros} microseconds."),
            Label::Defaulted(value) if !value.is_empty() => format!(" Default: {value}."),
            _ => String::new(),
        };
        doc(text, &format!("{}{default}", field.doc), &[]);
        let setter = if message.is_input && !is_value { " set;" } else { "" };
        line_of!(text, "public {} {} {{ get;{setter} }}", fields::stored(field), property(field));
    }

    if message.is_input {
        text.line("");
        text.line("internal void Write(Writer writer) {");
        all.iter().for_each(|field| fields::write(text, field, &property(field)));
        text.line("}");
    }
    text.line("");
    line_of!(text, "internal static {class} Read(Reader reader) {{");
    fields::read(text, all);
    line_of!(text, "return {};", construct(class, given, &all[given.len()..]));
    text.line("}");
    if is_value {
        equality(text, class, &all.iter().map(property).collect::<Vec<_>>());
        for (sign, sense) in [("==", ""), ("!=", "!")] {
            doc(text, "Compares every part.", &[]);
            line_of!(
                text,
                "public static bool operator {sign}({class} left, {class} right) => {sense}left.Equals(right);"
            );
        }
    }
    let shown = list(all, |field| format!("{0:?}, {0}", property(field)));
    line_of!(text, "/// <inheritdoc/>\npublic override string ToString() => Values.Describe({class:?}, {shown});");
}

/// Makes one from the variables of these fields' names.
fn construct(class: &str, needed: &[Field], others: &[Field]) -> String {
    let others = list(others, |field| format!("{} = {}", property(field), variable(field)));
    format!("new {}({}) {{ {others} }}", fields::class(class), list(needed, variable))
}

fn equality(text: &mut Text, class: &str, names: &[String]) {
    let same: Vec<_> = names.iter().map(|name| format!("Values.Same({name}, other.{name})")).collect();
    text.line("");
    line_of!(text, "/// <inheritdoc/>\npublic bool Equals({class} other) => {};", same.join(" && "));
    line_of!(
        text,
        "/// <inheritdoc/>\npublic override bool Equals(object? obj) => obj is {class} other && Equals(other);"
    );
    line_of!(text, "/// <inheritdoc/>\npublic override int GetHashCode() => HashCode.Combine({});", names.join(", "));
}

pub fn choice(text: &mut Text, schema: &Schema, message: &Message) {
    let Message { name: class, fields: cases, .. } = message;
    doc(text, &format!("{} It is one of several cases.", message.doc), &[]);
    line_of!(text, "public sealed class {class} {{");
    numbered(text, "Case", "The cases. Later releases may add more.", cases);
    text.line("");
    text.line("private readonly object? details;\n");
    line_of!(text, "private {class}(Case which, object? details) {{ Which = which; this.details = details; }}");
    doc(text, "Which case it is.", &[]);
    text.line("public Case Which { get; }");
    for case in cases {
        let name = property(case);
        if message.is_input {
            case_factories(text, schema, class, case);
        }
        if case.kind != Kind::Nothing {
            doc(text, &format!("{} It throws an InvalidOperationException in any other case.", case.doc), &[]);
            let kind = fields::item(&case.kind);
            line_of!(
                text,
                "public {kind} As{name}() => ({kind})Values.InCase((int)Which, (int)Case.{name}, typeof(Case), details);"
            );
        }
    }

    if message.is_input {
        text.line("");
        text.line("internal void Write(Writer writer) {");
        text.line("switch (Which) {");
        for case in cases {
            let name = property(case);
            line_of!(text, "case Case.{name}: {} break;", fields::write_one(case, &format!("As{name}()")));
        }
        text.line("}");
        text.line("}");
    }
    text.line("");
    line_of!(text, "internal static {class} Read(Reader reader) {{");
    text.line("var which = (Case)reader.Next();");
    text.line("object? details = null;");
    text.line("switch (which) {");
    for case in cases {
        line_of!(text, "case Case.{}: details = {}; break;", property(case), fields::read_one(&case.kind));
    }
    text.line("}");
    text.line("reader.Leave();");
    line_of!(text, "return new {class}(which, details);");
    text.line("}");
    text.line("");
    let same = "other.Which == Which && Equals(other.details, details)";
    line_of!(text, "/// <inheritdoc/>\npublic override bool Equals(object? obj) => obj is {class} other && {same};");
    text.line("/// <inheritdoc/>\npublic override int GetHashCode() => HashCode.Combine(Which, details);");
    text.line("/// <inheritdoc/>\npublic override string ToString() => Values.DescribeCase(Which, details);");
}

fn case_factories(text: &mut Text, schema: &Schema, class: &str, case: &Field) {
    let name = property(case);
    let mut factory = |given: &[Field], value: &str| {
        doc(text, &case.doc, given);
        line_of!(text, "public static {class} {name}({}) => new {class}(Case.{name}, {value});", parameters(given));
    };
    match schema.case_details(case) {
        Some(details) => {
            let needed = needed(&details.fields);
            for given in overloads(&details.fields) {
                factory(given, &construct(&details.name, needed, &given[needed.len()..]));
            }
        }
        None if case.kind == Kind::Nothing => factory(&[], "null"),
        None => {
            factory(&[Field { name: "value".to_owned(), doc: "Its details.".to_owned(), ..case.clone() }], "@value")
        }
    }
}
