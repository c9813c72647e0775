//! The Rust between a method's name and the function that carries it out.

use heck::ToSnakeCase;

use crate::schema::{Answer, Kind, Label, Method, Schema, Service, Shape};
use crate::text::{Text, line_of};

const PRELUDE: &str = "
use prost::Message;

use crate::convert::{FromApi, IntoApi, field};
use crate::failure::{Outcome, SurefootStatus};
use crate::handles::Handle;
use crate::{api, calls};

fn decode<M: Message + Default>(arguments: &[u8]) -> Outcome<M> {
    M::decode(arguments).map_err(|error| SurefootStatus::BadArgument.because(error))
}
";

pub fn dispatch(schema: &Schema) -> String {
    let mut text = Text::new();
    text.line(PRELUDE);
    text.line("/// `None` if there is no such method.");
    text.line("pub(crate) fn dispatch(service: &str, method: &str, object: Handle, arguments: &[u8], out: &mut Vec<u8>) -> Option<Outcome<()>> {");
    text.line("let call: fn(Handle, &[u8], &mut Vec<u8>) -> Outcome<()> = match service {");
    for service in &schema.services {
        line_of!(text, "{:?} => match method {{", service.name);
        for method in &service.methods {
            line_of!(text, "{:?} => {},", method.name, method.full_name.to_snake_case());
        }
        text.line("_ => return None,");
        text.line("},");
    }
    text.line("_ => return None,");
    text.line("};");
    text.line("Some(call(object, arguments, out))");
    text.line("}");
    for service in &schema.services {
        service.methods.iter().for_each(|method| function(&mut text, schema, service, method));
    }
    text.finish()
}

fn function(text: &mut Text, schema: &Schema, service: &Service, method: &Method) {
    let is_on_object = service.makes().is_none();
    let module = service.makes().unwrap_or(&service.name).to_snake_case();
    let target = match service.makes() {
        Some(class) if schema.message(class).is_some() => format!("values::{module}_{}", method.name.to_snake_case()),
        _ => format!("{module}::{}", method.name.to_snake_case()),
    };
    let object = if is_on_object { "object" } else { "_" };
    let out = if matches!(method.answer, Answer::Nothing) { "_" } else { "out" };
    text.line("");
    let name = method.full_name.to_snake_case();
    line_of!(text, "fn {name}({object}: Handle, arguments: &[u8], {out}: &mut Vec<u8>) -> Outcome<()> {{");
    let binding = if method.parameters.is_empty() { "_" } else { "given" };
    line_of!(text, "let {binding}: api::{} = decode(arguments)?;", method.input);

    let mut arguments: Vec<String> = is_on_object.then(|| "it".to_owned()).into_iter().collect();
    for parameter in &method.parameters {
        let name = parameter.name.to_snake_case();
        let value = match (&parameter.label, &parameter.kind) {
            _ if method.takes_whole => "FromApi::from_api(given)?".to_owned(),
            (Label::Defaulted(_), Kind::Enum(_)) => {
                format!("field({name:?}, given.{name}.unwrap_or(given.{name}() as i32))?")
            }
            (Label::Defaulted(_), _) => format!("field({name:?}, given.{name}())?"),
            _ => format!("field({name:?}, given.{name})?"),
        };
        line_of!(text, "let {name} = {value};");
        arguments.push(name);
    }
    if let Answer::Buffer(_) = method.answer {
        arguments.push("out".to_owned());
    }
    if is_on_object {
        line_of!(text, "calls::{module}::with(object, |it| {{");
    }
    let call = format!("calls::{target}({})?", arguments.join(", "));
    match &method.answer {
        Answer::Nothing | Answer::Buffer(_) => line_of!(text, "{call};"),
        Answer::Whole(name) => line_of!(text, "IntoApi::<api::{name}>::into_api({call}).encode_raw(out);"),
        Answer::Field(only) => {
            line_of!(text, "api::{} {{ {}: {call}.into_api() }}.encode_raw(out);", method.output, only.name);
        }
    }
    text.line("Ok(())");
    if is_on_object {
        text.line("})");
    }
    text.line("}");
}

/// For the tests: a way to spell out the defaults that the schema promises.
pub fn defaults(schema: &Schema) -> String {
    let mut text = Text::new();
    for message in schema.messages.iter().filter(|it| it.is_input && matches!(it.shape, Shape::Record | Shape::Value)) {
        text.line("#[cfg(test)]");
        line_of!(text, "impl {} {{", message.rust_path);
        text.line("#[allow(unused_mut)]");
        text.line("pub fn with_defaults(mut self) -> Self {");
        for field in message.fields.iter().filter(|field| matches!(field.label, Label::Defaulted(_))) {
            line_of!(text, "self.{0} = Some(self.{0}().into());", field.name);
        }
        text.line("self");
        text.line("}");
        text.line("}");
    }
    text.finish()
}
