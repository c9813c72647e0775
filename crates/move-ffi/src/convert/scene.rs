use move_core::{Request, Verdict};
use move_net::{RequestDecoder, encode_request};
use move_scene::{ClientId, Keep, ReplayStep};

use super::traits::{FromApi, IntoApi, case, field};
use crate::api;
use crate::failure::Outcome;

enumeration!(Verdict: Applied, Waiting, Ignored, Dropped);

record!(RequestDecoder: RequestDecoder = RequestDecoder::default(); ; defaults strict, extensions);
answer!(ReplayStep: ReplayStep; request, events);

impl FromApi<api::Keep> for Keep {
    fn from_api(keep: api::Keep) -> Outcome<Self> {
        use api::keep::Kind;
        Ok(match case(keep.kind)? {
            Kind::All(_) => Self::All,
            Kind::Recent(recent) => {
                Self::Recent { span: field("span", recent.span)?, bytes_max: field("bytes_max", recent.bytes_max)? }
            }
        })
    }
}

impl IntoApi<Vec<u8>> for Request {
    fn into_api(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        encode_request(&self, &mut bytes);
        bytes
    }
}

impl IntoApi<api::RecordedRequest> for (ClientId, Request) {
    fn into_api(self) -> api::RecordedRequest {
        api::RecordedRequest { client: self.0.into_api(), request: self.1.into_api() }
    }
}
