//! The classes that hold a handle, and the methods that call the library.

use heck::ToLowerCamelCase;

use super::fields::{self, doc, name, parameters};
use crate::schema::{Answer, Field, Kind, Label, Method, Schema, Service, overloads};
use crate::text::{Text, line_of, list};

pub fn object(text: &mut Text, schema: &Schema, service: &Service) {
    let class = &service.name;
    doc(text, &service.doc, &[]);
    let sort = if schema.is_parent(service) { "abstract" } else { "final" };
    line_of!(text, "public {sort} class {class} extends {} {{", service.parent.as_deref().unwrap_or("NativeObject"));
    line_of!(text, "{class}(long handle) {{ super(handle); }}");
    factories(text, schema, class);
    for method in &service.methods {
        for given in overloads(&method.parameters) {
            declare(text, method, given, "public", "handle", "byte[]");
            // Bytes from the network need not be copied into an array first.
            if method.name.starts_with("Handle") && given.iter().any(|field| field.kind == Kind::Bytes) {
                declare(text, method, given, "public", "handle", "ByteBuffer");
            }
        }
    }
    text.line("}");
}

pub fn factories(text: &mut Text, schema: &Schema, class: &str) {
    for method in schema.factories(class) {
        for given in overloads(&method.parameters) {
            if method.name != "New" {
                declare(text, method, given, "public static", "0", "byte[]");
                continue;
            }
            doc(text, &method.doc, given);
            line_of!(text, "public {class}({}) {{ super(open({})); }}\n", parameters(given), list(given, name));
            line_of!(text, "private static long open({}) {{", parameters(given));
            write_arguments(text, method, given);
            text.line("return out.call(0).readHandle();");
            text.line("}");
        }
    }
}

fn write_arguments(text: &mut Text, method: &Method, given: &[Field]) {
    line_of!(text, "Writer out = Writer.start({:?});", method.full_name);
    for field in given {
        if fields::checked(field) != name(field) {
            line_of!(text, "Objects.requireNonNull({0}, {0:?});", name(field));
        }
        match method.takes_whole {
            true => line_of!(text, "{}.write(out);", name(field)),
            false => fields::write(text, field),
        }
    }
}

fn declare(text: &mut Text, method: &Method, given: &[Field], modifiers: &str, object: &str, bytes: &str) {
    let mut shown = given.to_vec();
    let result = match &method.answer {
        Answer::Nothing => "void".to_owned(),
        Answer::Whole(class) => class.clone(),
        Answer::Field(only) => fields::returned(only).0,
        Answer::Buffer(class) => {
            let doc = "Is filled, in place of what it held. Keep one, and no garbage is made.".to_owned();
            let kind = Kind::Message(class.clone());
            shown.push(Field { name: "into".to_owned(), number: 0, kind, label: Label::Required, doc });
            "void".to_owned()
        }
    };
    let note = if bytes == "byte[]" { "" } else { " The buffer's remaining bytes are read, and its position is kept." };
    doc(text, &format!("{}{note}", method.doc), &shown);
    let parameters = parameters(&shown).replace("byte[]", bytes);
    line_of!(text, "{modifiers} {result} {}({parameters}) {{", method.name.to_lower_camel_case());
    write_arguments(text, method, given);
    match &method.answer {
        Answer::Nothing => line_of!(text, "out.call({object});"),
        Answer::Buffer(_) => line_of!(text, "out.call({object}, into);"),
        Answer::Whole(class) => line_of!(text, "return {class}.read(out.call({object}));"),
        Answer::Field(only) => {
            line_of!(text, "Reader in = out.call({object});");
            fields::read(text, std::slice::from_ref(only));
            line_of!(text, "return {};", fields::returned(only).1);
        }
    }
    text.line("}");
}
