//! The classes that hold a handle, and the methods that call the library.

use super::fields::{self, doc, variable};
use crate::schema::{Answer, Field, Kind, Label, Method, Schema, Service, overloads};
use crate::text::{Text, line_of, list};

pub fn object(text: &mut Text, schema: &Schema, service: &Service) {
    let class = &service.name;
    doc(text, &service.doc, &[]);
    let sort = if schema.is_parent(service) { "abstract" } else { "sealed" };
    line_of!(text, "public {sort} class {class} : {} {{", service.parent.as_deref().unwrap_or("NativeObject"));
    line_of!(text, "internal {class}(long handle) : base(handle) {{ }}");
    factories(text, schema, class);
    for method in &service.methods {
        overloads(&method.parameters).for_each(|given| declare(text, method, given, "public", "Handle"));
    }
    text.line("}");
}

pub fn factories(text: &mut Text, schema: &Schema, class: &str) {
    for method in schema.factories(class) {
        for given in overloads(&method.parameters) {
            if method.name != "New" {
                declare(text, method, given, "public static", "0");
                continue;
            }
            doc(text, &method.doc, given);
            line_of!(text, "public {class}({}) : base(Open({})) {{ }}\n", parameters(given), list(given, variable));
            line_of!(text, "private static long Open({}) {{", parameters(given));
            write_arguments(text, method, given);
            text.line("return writer.Call(0).ReadHandle();");
            text.line("}");
        }
    }
}

/// A span takes any part of an array, with no garbage.
fn parameters(given: &[Field]) -> String {
    fields::parameters(given).replace("byte[] ", "ReadOnlySpan<byte> ")
}

fn write_arguments(text: &mut Text, method: &Method, given: &[Field]) {
    line_of!(text, "Writer writer = Writer.Start({:?});", method.full_name);
    for field in given {
        match method.takes_whole {
            true => line_of!(text, "Values.Given({0}, nameof({0})).Write(writer);", variable(field)),
            false => fields::write(text, field, &variable(field)),
        }
    }
}

fn declare(text: &mut Text, method: &Method, given: &[Field], modifiers: &str, object: &str) {
    let mut shown = given.to_vec();
    let result = match &method.answer {
        Answer::Nothing => "void".to_owned(),
        Answer::Whole(class) => fields::class(class),
        Answer::Field(only) => fields::stored(only),
        Answer::Buffer(class) => {
            let doc = "Is filled, in place of what it held. Keep one, and no garbage is made.".to_owned();
            let kind = Kind::Message(class.clone());
            shown.push(Field { name: "into".to_owned(), number: 0, kind, label: Label::Required, doc });
            "void".to_owned()
        }
    };
    doc(text, &method.doc, &shown);
    line_of!(text, "{modifiers} {result} {}({}) {{", method.name, parameters(&shown));
    write_arguments(text, method, given);
    match &method.answer {
        Answer::Nothing => line_of!(text, "writer.Call({object});"),
        Answer::Buffer(_) => line_of!(text, "writer.Call({object}, Values.Given(@into, nameof(@into)));"),
        Answer::Whole(class) => line_of!(text, "return {}.Read(writer.Call({object}));", fields::class(class)),
        Answer::Field(only) => {
            line_of!(text, "Reader reader = writer.Call({object});");
            fields::read(text, std::slice::from_ref(only));
            line_of!(text, "return {};", variable(only));
        }
    }
    text.line("}");
}
