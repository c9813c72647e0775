//! Arguments that follow the schema: mostly sensible, so that calls get far, and at times absurd.

use arbitrary::{Arbitrary, Unstructured};
use move_net::{ClientMessage, Join};
use prost::encoding::{bool, bytes, double, fixed32, fixed64, sint32, sint64, uint32, uint64};

use super::schema::{Member, Method, SCHEMA};

/// Called first, so that there is something to call.
const OPENING: [&str; 14] = [
    "TerrainMapFactory.OpenGrid",
    "SceneFactory.New",
    "Scene.Spawn",
    "Scene.Spawn",
    "Scene.Connect",
    "Scene.GiveControl",
    "SessionFactory.New",
    "BareClientFactory.New",
    "Scene.Publish",
    "BareClient.HandleUpdate",
    "HubFactory.New",
    "Hub.Connect",
    "Scene.StartRecording",
    "Scene.TakeRecording",
];
/// Sometimes called next, to get a player into the scene.
const JOINING: [&str; 9] = [
    "Hub.AddScene",
    "Session.Join",
    "Session.PollBytes",
    "Connection.HandleBytes",
    "Connection.Admit",
    "Stage.AdvanceTo",
    "Stage.Publish",
    "Connection.TakeBytes",
    "Session.HandleBytes",
];
/// With logins, sometimes called after those.
const LEAVING: [&str; 4] = ["Hub.Kick", "Stage.AdvanceTo", "Hub.PollDeparture", "Hub.FinishDeparture"];
/// Without these, a unit can do little.
const USUALLY_GIVEN: [&str; 4] = ["attributes", "terms", "grants", "jump"];
const FILES: [&[u8]; 5] = [
    b"<map width='9' height='9' tilewidth='8' tileheight='8'><objectgroup name='collision'><object name='a' width='9'/></objectgroup></map>",
    b"v 0 0 0\nv 30 0 0\nv 30 0 30\nv 0 0 30\nf 1 2 3 4\n",
    b"type octile\nheight 2\nwidth 3\nmap\n..@\nW..\n",
    b"id,D\n0,-5000\n1,3000\n",
    &[1, 1, 1, 2, 0, 1],
];

pub(super) struct Maker<'a> {
    dice: Unstructured<'a>,
    pub(super) handles: Vec<(&'static str, u64)>,
    /// Bytes that calls have answered with, newest last.
    blobs: Vec<Vec<u8>>,
    /// The rest of the opening, last first.
    script: Vec<&'static str>,
    is_scripted: bool,
    has_logins: bool,
    now: i64,
}

impl<'a> Maker<'a> {
    pub(super) fn new(dice: Unstructured<'a>) -> Self {
        let mut join = Vec::new();
        ClientMessage::Join(Join::default()).write_frame(&mut join);
        let blobs = FILES.iter().map(|file| file.to_vec()).chain([join]).collect();
        let mut maker = Self {
            dice,
            handles: Vec::new(),
            blobs,
            script: OPENING.to_vec(),
            is_scripted: true,
            has_logins: false,
            now: 0,
        };
        if maker.one_in(2) {
            maker.script.extend(JOINING);
            maker.has_logins = maker.one_in(3);
            if maker.has_logins && maker.one_in(2) {
                maker.script.extend(LEAVING);
            }
        }
        maker.script.reverse();
        maker
    }

    fn any<T: Arbitrary<'a> + Default>(&mut self) -> T {
        self.dice.arbitrary().unwrap_or_default()
    }

    fn below(&mut self, bound: usize) -> usize {
        self.dice.choose_index(bound).unwrap_or(0)
    }

    pub(super) fn one_in(&mut self, times: usize) -> bool {
        !self.dice.is_empty() && self.below(times) == times - 1
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn is_wild(&mut self) -> bool {
        !self.is_scripted && self.one_in(40)
    }

    pub(super) fn method(&mut self) -> Option<&'static Method> {
        let scripted = self.script.pop();
        self.is_scripted = scripted.is_some();
        // Commands are most of what a scene does, and all have one method.
        let name = scripted
            .or_else(|| self.one_in(4).then(|| self.pick(&["Scene.Command", "Scene.Command", "Scene.Advance"])));
        match name {
            Some(name) => SCHEMA.methods.iter().find(|method| method.name == name),
            None if self.dice.is_empty() => None,
            None => Some(&SCHEMA.methods[self.below(SCHEMA.methods.len())]),
        }
    }

    /// An object of a service, or at times any. It is never another test's.
    pub(super) fn object(&mut self, service: &str) -> u64 {
        let takes_any = service.is_empty() || self.is_wild();
        let suits = |kind: &str| {
            takes_any || kind == service || (service == "Client" && ["Session", "BareClient"].contains(&kind))
        };
        let handles: Vec<_> = self.handles.iter().filter(|(kind, _)| suits(kind)).map(|&(_, handle)| handle).collect();
        match handles[..] {
            [] => 0,
            [first, ..] if !self.one_in(3) => first,
            _ => self.pick(&handles),
        }
    }

    pub(super) fn arguments(&mut self, method: &Method) -> Vec<u8> {
        let mut out = self.message(method.input);
        // Damage could ask for a century of wandering, a huge grid, or another test's handle.
        let may_be_damaged = !SCHEMA
            .members_of(method.input)
            .iter()
            .any(|field| field.kind == "Handle" || ["now", "span", "columns"].contains(&field.name));
        if may_be_damaged && self.is_wild() {
            self.damage(&mut out);
        }
        out
    }

    /// Remembers the handle or the bytes in an answer.
    pub(super) fn keep(&mut self, method: &Method, answer: Vec<u8>) {
        match SCHEMA.members_of(method.output) {
            [only] if only.kind == "Handle" => {
                self.handles.push((only.class, u64::from_le_bytes(answer[1..].try_into().unwrap())));
            }
            [only] if only.kind == "Bytes" && !answer.is_empty() => {
                let mut rest = &answer[1..];
                prost::encoding::decode_varint(&mut rest).unwrap();
                self.blobs.push(rest.to_vec());
            }
            _ if method.output == "SendBuffer" => self.blobs.push(answer),
            _ if method.output == "UpdateBuffer" && !answer.is_empty() => {
                let length = u64::from_ne_bytes(answer[8..16].try_into().unwrap()) as usize;
                self.blobs.push(answer[16..][..length].to_vec());
            }
            _ => {}
        }
    }

    fn damage(&mut self, bytes: &mut Vec<u8>) {
        let at = self.below(bytes.len());
        match bytes.get_mut(at) {
            Some(byte) if !self.one_in(2) => *byte = self.any(),
            _ => bytes.truncate(at),
        }
    }

    fn message(&mut self, name: &str) -> Vec<u8> {
        let fields = SCHEMA.members_of(name);
        let case = self.below(fields.len());
        let mut out = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            let count = match field.label {
                "case" => usize::from(index == case),
                "optional" if self.has_logins && (field.class == "ServerSettings" || field.name == "logins") => 1,
                "optional" => usize::from(USUALLY_GIVEN.contains(&field.name) != (!self.is_scripted && self.one_in(3))),
                "repeated" => self.below(5),
                _ => 1,
            };
            (0..count).for_each(|_| self.field(field, &mut out));
        }
        out
    }

    fn field(&mut self, field: &Member, out: &mut Vec<u8>) {
        let number = field.number;
        match field.kind {
            "Nothing" => bytes::encode(number, &Vec::new(), out),
            "Message" if field.class == "Terms" && !self.one_in(4) => {
                let mut terms = Vec::new();
                [(1, 600), (2, 10_000), (4, 10_000)]
                    .iter()
                    .for_each(|(at, term)| sint32::encode(*at, term, &mut terms));
                bytes::encode(number, &terms, out);
            }
            "Message" => bytes::encode(number, &self.message(field.class), out),
            "Handle" => fixed64::encode(number, &self.object(field.class), out),
            "Enum" if self.is_scripted || self.one_in(2) => uint32::encode(number, &0, out),
            "Enum" => uint32::encode(number, &(self.below(SCHEMA.members_of(field.class).len() + 1) as u32), out),
            "Bool" if self.is_scripted && field.name == "logins" => bool::encode(number, &true, out),
            "Bool" => bool::encode(number, &self.any(), out),
            "Double" if self.is_wild() => double::encode(number, &self.pick(&[f64::NAN, 1e9, -1e9, 1e300, 0.0]), out),
            "Double" if field.name == "y" && !self.one_in(8) => double::encode(number, &0.0, out),
            "Double" => double::encode(number, &(50.0 + self.below(200) as f64 * 7.5), out),
            "Signed" if self.is_wild() => sint32::encode(number, &self.pick(&[i32::MIN, i32::MAX]), out),
            "Signed" if field.name == "height" => sint32::encode(number, &(self.below(40) as i32 * 5), out),
            "Signed" => sint32::encode(number, &(self.below(200) as i32 * 5 - 200), out),
            "Count" => uint32::encode(number, &self.count(field.name), out),
            "Bits32" if field.name == "generation" && !self.is_wild() => fixed32::encode(number, &0, out),
            "Bits32" => fixed32::encode(number, &self.pick(&[0, 1, 2, u32::MAX]), out),
            "Bits64" => fixed64::encode(number, &self.pick(&[0, 1, 2, u64::MAX]), out),
            "Span" if field.name != "span" && self.is_wild() => uint64::encode(number, &self.pick(&[1, u64::MAX]), out),
            "Span" => uint64::encode(number, &(self.below(40) as u64 * 50_000), out),
            "Instant" if field.name != "now" && self.is_wild() => {
                sint64::encode(number, &self.pick(&[i64::MIN, i64::MAX]), out)
            }
            "Instant" => {
                self.now += 50_000 * (1 + self.below(4) as i64);
                sint64::encode(number, &self.now.clone(), out);
            }
            "Text" if self.is_scripted => bytes::encode(number, &b"mobile".to_vec(), out),
            "Text" => bytes::encode(number, &self.pick(&["mobile", "", "classic", "walls"]).as_bytes().to_vec(), out),
            _ => bytes::encode(number, &self.blob(), out),
        }
    }

    fn count(&mut self, name: &str) -> u32 {
        match name {
            "columns" | "rows" if self.is_scripted => 20,
            _ if self.is_wild() => self.pick(&[0, 65_536, i32::MAX as u32, u32::MAX]),
            "slot" | "scene" if self.is_scripted => 0,
            "slot" | "scene" | "area" | "number" | "seats" => self.pick(&[0, 0, 1, 2]),
            "columns" | "rows" | "column" | "row" => self.pick(&[2, 3, 20]),
            _ => self.pick(&[100, 1, 50, 300, 600, 5000]),
        }
    }

    fn blob(&mut self) -> Vec<u8> {
        let newest = self.blobs.len() - 1;
        let index = if self.is_scripted { newest } else { self.below(newest + 1) };
        let mut blob = self.blobs[index].clone();
        if self.is_wild() {
            self.damage(&mut blob);
        }
        blob
    }
}
