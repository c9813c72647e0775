//! Login tokens: JWTs that are signed with HS256.

use std::time::Duration;

use anyhow::{Context, ensure};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};

/// RFC 7518 asks for a key as long as the hash.
const SECRET_BYTES_MIN: usize = 32;
/// For a login server whose clock differs.
const LEEWAY_SECONDS: u64 = 5;
/// A token that names an audience must name this one.
const AUDIENCE: &str = "surefoot";

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Claims {
    /// The account.
    pub(crate) sub: String,
    #[serde(default)]
    pub(crate) scene: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) at: Option<[i32; 3]>,
}

#[derive(Serialize)]
struct Expiring<'a> {
    #[serde(flatten)]
    claims: &'a Claims,
    exp: u64,
}

/// Makes and checks tokens with one secret.
#[derive(Clone)]
pub(crate) struct Signer {
    encoding: EncodingKey,
    decoding: DecodingKey,
    validation: Validation,
}

impl Signer {
    pub(crate) fn new(secret: &str) -> anyhow::Result<Self> {
        let length = secret.len();
        ensure!(
            length >= SECRET_BYTES_MIN,
            "the login secret has {length} bytes, and needs at least {SECRET_BYTES_MIN}"
        );
        let mut validation = Validation::new(Algorithm::HS256);
        validation.leeway = LEEWAY_SECONDS;
        validation.validate_nbf = true;
        validation.set_audience(&[AUDIENCE]);
        let secret = secret.as_bytes();
        Ok(Self {
            encoding: EncodingKey::from_secret(secret)?,
            decoding: DecodingKey::from_secret(secret)?,
            validation,
        })
    }

    pub(crate) fn sign(&self, claims: &Claims, lasting: Duration) -> anyhow::Result<String> {
        let exp = jsonwebtoken::get_current_timestamp() + lasting.as_secs();
        jsonwebtoken::encode(&Header::default(), &Expiring { claims, exp }, &self.encoding)
            .context("cannot sign a token")
    }

    /// The error is for the client.
    pub(crate) fn check(&self, token: &str) -> Result<Claims, &'static str> {
        match jsonwebtoken::decode::<Claims>(token, &self.decoding, &self.validation) {
            Ok(data) if data.claims.sub.is_empty() => Err("the token's `sub` is empty"),
            Ok(data) => Ok(data.claims),
            Err(error) => Err(match error.kind() {
                ErrorKind::ExpiredSignature => "the token has expired",
                ErrorKind::ImmatureSignature => "the token is not valid yet",
                ErrorKind::InvalidSignature => "the token's signature is wrong",
                ErrorKind::InvalidAlgorithm => "the token is not signed with HS256",
                ErrorKind::InvalidAudience => "the token's `aud` is not `surefoot`",
                _ => "the token is no JWT with a text `sub` and an `exp`",
            }),
        }
    }
}
