//! Reads the `.proto` files into a [`Schema`].

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use protox::prost_reflect::{
    self as reflect, Cardinality, DescriptorPool, EnumDescriptor, FieldDescriptor, FileDescriptor, MessageDescriptor,
    MethodDescriptor, ServiceDescriptor,
};

use crate::schema::{Answer, Enum, Field, Kind, Label, Message, Method, Schema, Service, Shape, needed};

const VALUES: [&str; 6] = ["Point", "UnitId", "ClientId", "ZoneId", "WatchId", "Gait"];

pub fn files(protos: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(protos)?.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

pub fn schema(protos: &Path) -> anyhow::Result<Schema> {
    let pool = DescriptorPool::from_file_descriptor_set(protox::compile(files(protos)?, [protos])?)?;
    let mut schema = Schema {
        enums: pool.all_enums().map(enumeration).collect(),
        messages: pool.all_messages().map(message).collect::<anyhow::Result<_>>()?,
        services: pool.services().map(service).collect::<anyhow::Result<_>>()?,
    };
    let methods = schema.services.iter().flat_map(|service| &service.methods);
    let mut inputs: Vec<String> = methods.map(|method| method.input.clone()).collect();
    inputs.extend(VALUES.map(str::to_owned));
    while let Some(name) = inputs.pop() {
        let Some(message) = schema.messages.iter_mut().find(|it| it.name == name && !it.is_input) else { continue };
        message.is_input = true;
        let later = &message.fields[needed(&message.fields).len()..];
        let is_in_order = message.shape == Shape::Choice || later.iter().all(|field| field.label != Label::Required);
        ensure!(is_in_order, "{name} has a required field after an optional one");
        inputs.extend(message.fields.iter().filter_map(|field| match &field.kind {
            Kind::Message(inner) => Some(inner.clone()),
            _ => None,
        }));
    }
    Ok(schema)
}

fn comment(file: &FileDescriptor, path: &[i32]) -> String {
    let locations = file.file_descriptor_proto().source_code_info.iter().flat_map(|info| &info.location);
    let texts = locations.filter(|it| it.path == path).flat_map(|it| [it.leading_comments(), it.trailing_comments()]);
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

fn value_name(enumeration: &str, value: &str) -> String {
    value.trim_start_matches(&format!("{}_", enumeration.to_shouty_snake_case())).to_lowercase()
}

fn enumeration(source: EnumDescriptor) -> Enum {
    let file = source.parent_file();
    let values = source.values().map(|value| Field {
        name: value_name(source.name(), value.name()),
        number: value.number().unsigned_abs(),
        kind: Kind::Nothing,
        label: Label::Required,
        doc: comment(&file, value.path()),
    });
    Enum { name: source.name().to_owned(), doc: comment(&file, source.path()), values: values.collect() }
}

fn class_name(source: &MessageDescriptor) -> String {
    let choice = source.parent_message();
    let suffix = choice.as_ref().map_or("", |choice| choice.name().trim_end_matches("Kind"));
    format!("{}{suffix}", source.name())
}

fn message(source: MessageDescriptor) -> anyhow::Result<Message> {
    let name = class_name(&source);
    let choice = source.parent_message();
    let is_plumbing = name == "Nothing" || ["Arguments", "Answer", "Buffer"].iter().any(|end| name.ends_with(end));
    let shape = match () {
        () if is_plumbing => Shape::Plumbing,
        () if source.oneofs().len() > 0 => Shape::Choice,
        () if choice.is_some() => Shape::Case,
        () if VALUES.contains(&name.as_str()) => Shape::Value,
        () => Shape::Record,
    };
    let (doc, module) = match choice {
        Some(choice) => {
            (format!("The details of a case of {}.", choice.name()), format!("{}::", choice.name().to_snake_case()))
        }
        None => (comment(&source.parent_file(), source.path()), String::new()),
    };
    let fields = fields(&source)?;
    let is_documented = !doc.is_empty() && fields.iter().all(|field| !field.doc.is_empty());
    ensure!(is_plumbing || is_documented, "{name} or one of its fields has no comment");
    Ok(Message { name, rust_path: module + source.name(), shape, fields, doc, is_input: false })
}

/// In the order of the file, which need not be that of their numbers.
fn fields(source: &MessageDescriptor) -> anyhow::Result<Vec<Field>> {
    let mut fields: Vec<_> = source.fields().collect();
    fields.sort_by_key(|field| field.path().last().copied());
    fields.into_iter().map(field).collect()
}

fn field(source: FieldDescriptor) -> anyhow::Result<Field> {
    let kind = match source.kind() {
        reflect::Kind::Bool => Kind::Bool,
        reflect::Kind::Double => Kind::Double,
        reflect::Kind::Sint32 => Kind::Signed,
        reflect::Kind::Uint32 => Kind::Count,
        reflect::Kind::Fixed32 => Kind::Bits32,
        reflect::Kind::Fixed64 => Kind::Bits64,
        reflect::Kind::Uint64 => Kind::Span,
        reflect::Kind::Sint64 => Kind::Instant,
        reflect::Kind::String => Kind::Text,
        reflect::Kind::Bytes => Kind::Bytes,
        reflect::Kind::Sfixed64 => Kind::Handle(source.name().to_upper_camel_case()),
        reflect::Kind::Enum(inner) => Kind::Enum(inner.name().to_owned()),
        reflect::Kind::Message(inner) if inner.name() == "Nothing" => Kind::Nothing,
        reflect::Kind::Message(inner) => Kind::Message(class_name(&inner)),
        other => bail!("{} is a {other:?}, which has no meaning here", source.full_name()),
    };
    let label = match (source.cardinality(), &source.field_descriptor_proto().default_value, &kind) {
        (Cardinality::Repeated, ..) => Label::Repeated,
        (Cardinality::Required, ..) => Label::Required,
        _ if source.containing_oneof().is_some() => Label::Required,
        (_, Some(value), Kind::Enum(name)) => Label::Defaulted(value_name(name, value)),
        (_, Some(value), _) => Label::Defaulted(value.clone()),
        (_, None, _) => Label::Optional,
    };
    let doc = comment(&source.parent_file(), source.path());
    Ok(Field { name: source.name().to_owned(), number: source.number(), kind, label, doc })
}

fn service(source: ServiceDescriptor) -> anyhow::Result<Service> {
    let comment = comment(&source.parent_file(), source.path());
    let (doc, parent) = match comment.split_once(" Extends ") {
        Some((doc, parent)) => (doc, Some(parent.trim_end_matches('.').to_owned())),
        None => (comment.as_str(), None),
    };
    let methods = source.methods().map(method).collect::<anyhow::Result<_>>()?;
    Ok(Service { name: source.name().to_owned(), doc: doc.to_owned(), parent, methods })
}

fn method(source: MethodDescriptor) -> anyhow::Result<Method> {
    let (input, output) = (class_name(&source.input()), class_name(&source.output()));
    let takes_whole = input != "Nothing" && !input.ends_with("Arguments");
    let whole = Field {
        name: input.trim_end_matches("Id").to_lower_camel_case(),
        number: 0,
        kind: Kind::Message(input.clone()),
        label: Label::Required,
        doc: comment(&source.input().parent_file(), source.input().path()),
    };
    let answer = match &fields(&source.output())?[..] {
        [] if output == "Nothing" => Answer::Nothing,
        [] if output.ends_with("Buffer") => Answer::Buffer(output.clone()),
        [only] if output.ends_with("Answer") => Answer::Field(only.clone()),
        _ => Answer::Whole(output.clone()),
    };
    Ok(Method {
        name: source.name().to_owned(),
        full_name: format!("{}.{}", source.parent_service().name(), source.name()),
        doc: comment(&source.parent_file(), source.path()),
        parameters: if takes_whole { vec![whole] } else { fields(&source.input())? },
        input,
        output,
        takes_whole,
        answer,
    })
}
