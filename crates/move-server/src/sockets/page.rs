//! Static files.

use hyper::body::Bytes;

/// A file that the `web` address serves from memory.
#[derive(Debug, Clone)]
pub struct Page {
    pub(super) path: String,
    pub(super) content_type: &'static str,
    pub(super) body: Bytes,
}

impl Page {
    /// A file for a path such as `/app.js`. Its ending decides its media type. `/index.html` also answers `/`.
    pub fn new(path: impl Into<String>, body: impl Into<Vec<u8>>) -> Self {
        let path = path.into();
        let content_type = match path.rsplit('.').next().unwrap_or_default() {
            "html" => "text/html; charset=utf-8",
            "css" => "text/css; charset=utf-8",
            "js" | "mjs" => "text/javascript; charset=utf-8",
            "json" => "application/json",
            "wasm" => "application/wasm",
            "png" => "image/png",
            "svg" => "image/svg+xml",
            _ => "application/octet-stream",
        };
        Self { path, content_type, body: body.into().into() }
    }
}
