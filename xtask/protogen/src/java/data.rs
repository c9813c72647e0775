//! Enums, immutable records and choices. The brace that ends a class is left to the caller.

use heck::{ToShoutySnakeCase, ToUpperCamelCase};

use super::fields::{self, doc, name, parameters};
use crate::schema::{Enum, Field, Kind, Label, Message, Schema, needed, overloads};
use crate::text::{Text, line_of, list};

pub fn enumeration(text: &mut Text, source: &Enum) {
    numbered(text, &source.name, &source.doc, &source.values);
}

fn numbered(text: &mut Text, class: &str, summary: &str, values: &[Field]) {
    doc(text, summary, &[]);
    line_of!(text, "public enum {class} {{");
    for value in values {
        doc(text, &value.doc, &[]);
        line_of!(text, "{}({}),", value.name.to_shouty_snake_case(), value.number);
    }
    text.line(";\n");
    text.line("private final int number;\n");
    line_of!(text, "{class}(int number) {{ this.number = number; }}");
    doc(text, "Its number, which never changes.", &[]);
    text.line("public int number() { return number; }\n");
    line_of!(text, "static {class} of(int number) {{");
    text.line("switch (number) {");
    for value in values {
        line_of!(text, "case {}: return {};", value.number, value.name.to_shouty_snake_case());
    }
    line_of!(text, "default: throw Values.unknown({class:?}, number);");
    text.line("}");
    text.line("}");
    text.line("}");
}

pub fn record(text: &mut Text, message: &Message) {
    let Message { name: class, fields: all, .. } = message;
    doc(text, &message.doc, &[]);
    line_of!(text, "public final class {class} {{");
    all.iter().for_each(|field| line_of!(text, "private final {} {};", fields::stored(field), name(field)));

    let needed = needed(all);
    let is_whole_public = message.is_input && needed.len() == all.len();
    if message.is_input && !is_whole_public {
        doc(text, "Makes one that has the defaults for all else.", needed);
        let values =
            list(all.iter().enumerate(), |(at, it)| if at < needed.len() { name(it) } else { fields::unset(it) });
        line_of!(text, "public {class}({}) {{ this({values}); }}", parameters(needed));
    }
    doc(text, "Makes one.", all);
    line_of!(text, "{}{class}({}) {{", if is_whole_public { "public " } else { "" }, parameters(all));
    all.iter().for_each(|field| line_of!(text, "this.{} = {};", name(field), fields::checked(field)));
    text.line("}");

    for field in all {
        let default = match &field.label {
            Label::Defaulted(micros) if field.kind == Kind::Span => format!(" Default: {micros} microseconds."),
            Label::Defaulted(value) if !value.is_empty() => format!(" Default: {value}."),
            _ => String::new(),
        };
        doc(text, &format!("{}{default}", field.doc), &[]);
        let (kind, value) = fields::returned(field);
        line_of!(text, "public {kind} {}() {{ return {value}; }}", name(field));
        if message.is_input {
            let one = std::slice::from_ref(field);
            doc(text, &format!("A copy with another {}.", field.name.replace('_', " ")), one);
            let setter = format!("with{}({})", field.name.to_upper_camel_case(), parameters(one));
            line_of!(text, "public {class} {setter} {{ return new {class}({}); }}", list(all, name));
        }
    }

    if message.is_input {
        text.line("");
        text.line("void write(Writer out) {");
        all.iter().for_each(|field| fields::write(text, field));
        text.line("}");
    }
    text.line("");
    line_of!(text, "static {class} read(Reader in) {{");
    fields::read(text, all);
    line_of!(text, "return new {class}({});", list(all, name));
    text.line("}");
    object_methods(text, class, &all.iter().map(name).collect::<Vec<_>>());
    let shown = list(all, |field| format!("{:?}, {}", name(field), name(field)));
    line_of!(text, "@Override public String toString() {{ return Values.describe({class:?}, {shown}); }}");
}

fn object_methods(text: &mut Text, class: &str, names: &[String]) {
    let same: Vec<_> = names.iter().map(|name| format!("Values.same(this.{name}, that.{name})")).collect();
    text.line("");
    text.line("@Override public boolean equals(Object object) {");
    line_of!(text, "if (!(object instanceof {class})) return false;");
    line_of!(text, "{class} that = ({class}) object;");
    line_of!(text, "return {};", same.join(" && "));
    text.line("}");
    let hash = names.iter().fold("0".to_owned(), |hash, name| format!("31 * ({hash}) + Values.hash({name})"));
    line_of!(text, "@Override public int hashCode() {{ return {hash}; }}");
}

pub fn choice(text: &mut Text, schema: &Schema, message: &Message) {
    let Message { name: class, fields: cases, .. } = message;
    doc(text, &format!("{} It is one of several cases.", message.doc), &[]);
    line_of!(text, "public final class {class} {{");
    numbered(text, "Case", "The cases. Later releases may add more.", cases);
    text.line("");
    text.line("private final Case which;");
    text.line("private final Object value;\n");
    line_of!(text, "private {class}(Case which, Object value) {{ this.which = which; this.value = value; }}");
    doc(text, "Which case it is.", &[]);
    text.line("public Case which() { return which; }");
    for case in cases {
        let constant = format!("Case.{}", case.name.to_shouty_snake_case());
        if message.is_input {
            case_factories(text, schema, class, case, &constant);
        }
        if case.kind != Kind::Nothing {
            doc(text, &format!("{} It throws an IllegalStateException in any other case.", case.doc), &[]);
            let value = format!("({}) Values.inCase(which, {constant}, value)", fields::boxed(&case.kind));
            line_of!(
                text,
                "public {} as{}() {{ return {value}; }}",
                fields::stored(case),
                case.name.to_upper_camel_case()
            );
        }
    }

    if message.is_input {
        text.line("");
        text.line("void write(Writer out) {");
        text.line("switch (which) {");
        for case in cases {
            let statement = fields::write_one(case, &format!("as{}()", case.name.to_upper_camel_case()));
            line_of!(text, "case {}: {statement} break;", case.name.to_shouty_snake_case());
        }
        text.line("}");
        text.line("}");
    }
    text.line("");
    line_of!(text, "static {class} read(Reader in) {{");
    text.line("Case which = Case.of(in.next());");
    text.line("Object value = null;");
    text.line("switch (which) {");
    for case in cases {
        line_of!(text, "case {}: value = {}; break;", case.name.to_shouty_snake_case(), fields::read_one(&case.kind));
    }
    text.line("}");
    text.line("in.leave();");
    line_of!(text, "return new {class}(which, value);");
    text.line("}");
    object_methods(text, class, &["which".to_owned(), "value".to_owned()]);
    text.line("@Override public String toString() { return Values.describeCase(which, value); }");
}

fn case_factories(text: &mut Text, schema: &Schema, class: &str, case: &Field, constant: &str) {
    let mut factory = |given: &[Field], value: &str| {
        doc(text, &case.doc, given);
        let head = format!("public static {class} {}({})", name(case), parameters(given));
        line_of!(text, "{head} {{ return new {class}({constant}, {value}); }}");
    };
    match schema.case_details(case) {
        Some(details) => {
            for given in overloads(&details.fields) {
                let values = given.iter().map(name).chain(details.fields[given.len()..].iter().map(fields::unset));
                factory(given, &format!("new {}({})", details.name, list(values, |value| value)));
            }
        }
        None if case.kind == Kind::Nothing => factory(&[], "null"),
        None => {
            let value = Field { name: "value".to_owned(), doc: "Its details.".to_owned(), ..case.clone() };
            factory(std::slice::from_ref(&value), &fields::checked(&value));
        }
    }
}
