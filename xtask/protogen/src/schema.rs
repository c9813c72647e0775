//! What move-ffi's `.proto` files say, by the conventions in its README.

/// What a field holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    Nothing,
    Bool,
    Double,
    Signed,
    Count,
    Bits32,
    Bits64,
    Span,
    Instant,
    Text,
    Bytes,
    /// An object of this service.
    Handle(String),
    Enum(String),
    Message(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Label {
    Required,
    Optional,
    /// It has this value unless it is given. For an enum, that is the name of a value.
    Defaulted(String),
    Repeated,
}

#[derive(Debug, Clone)]
pub struct Field {
    pub name: String,
    pub number: u32,
    pub kind: Kind,
    pub label: Label,
    pub doc: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Record,
    /// A small record that never grows, and so can be a struct.
    Value,
    /// Exactly one of its fields is set.
    Choice,
    /// The details of a choice's case, which its factory takes one by one.
    Case,
    /// It only lists a method's arguments or wraps its answer, or stands for a buffer. It gets no class.
    Plumbing,
}

#[derive(Debug, Clone)]
pub struct Message {
    /// For a case, it ends in the name of its choice.
    pub name: String,
    /// Below the module of the generated Rust.
    pub rust_path: String,
    pub shape: Shape,
    pub fields: Vec<Field>,
    pub doc: String,
    /// Some method takes it. Otherwise users cannot make one, so it may gain required fields.
    pub is_input: bool,
}

#[derive(Debug, Clone)]
pub struct Enum {
    pub name: String,
    pub doc: String,
    /// Each has its name in snake case, without the enum's.
    pub values: Vec<Field>,
}

#[derive(Debug, Clone)]
pub enum Answer {
    Nothing,
    Whole(String),
    /// The one field of a wrapper.
    Field(Field),
    /// A flat layout, which goes into the caller's buffer of this class.
    Buffer(String),
}

#[derive(Debug, Clone)]
pub struct Method {
    pub name: String,
    /// What a caller passes to name it.
    pub full_name: String,
    pub doc: String,
    pub input: String,
    pub output: String,
    pub parameters: Vec<Field>,
    /// Its one parameter is the whole input, and not a field of it.
    pub takes_whole: bool,
    pub answer: Answer,
}

#[derive(Debug, Clone)]
pub struct Service {
    pub name: String,
    pub doc: String,
    pub parent: Option<String>,
    pub methods: Vec<Method>,
}

#[derive(Debug, Default)]
pub struct Schema {
    pub enums: Vec<Enum>,
    pub messages: Vec<Message>,
    pub services: Vec<Service>,
}

impl Schema {
    pub fn message(&self, name: &str) -> Option<&Message> {
        self.messages.iter().find(|message| message.name == name)
    }

    /// The services whose methods are called on an object.
    pub fn objects(&self) -> impl Iterator<Item = &Service> {
        self.services.iter().filter(|service| service.makes().is_none())
    }

    /// The static methods of a class.
    pub fn factories<'a>(&'a self, class: &'a str) -> impl Iterator<Item = &'a Method> {
        self.services.iter().filter(move |service| service.makes() == Some(class)).flat_map(|service| &service.methods)
    }

    pub fn is_parent(&self, service: &Service) -> bool {
        self.services.iter().any(|other| other.parent.as_ref() == Some(&service.name))
    }

    /// The details that a case's factory takes one by one, if it does.
    pub fn case_details(&self, case: &Field) -> Option<&Message> {
        let Kind::Message(name) = &case.kind else { return None };
        self.message(name).filter(|message| message.shape == Shape::Case)
    }
}

impl Service {
    /// The class that it is the factory of.
    pub fn makes(&self) -> Option<&str> {
        self.name.strip_suffix("Factory")
    }
}

impl Field {
    pub fn is_int_list(&self) -> bool {
        self.label == Label::Repeated && matches!(self.kind, Kind::Signed | Kind::Count | Kind::Bits32)
    }
}

/// The fields that must be given: those before the first that is optional.
pub fn needed(fields: &[Field]) -> &[Field] {
    let count = fields.iter().take_while(|field| matches!(field.label, Label::Required | Label::Repeated)).count();
    &fields[..count]
}

/// The lists of parameters with which something can be called: what is needed, and then one more at a time.
pub fn overloads(fields: &[Field]) -> impl Iterator<Item = &[Field]> {
    (needed(fields).len()..=fields.len()).map(|count| &fields[..count])
}
