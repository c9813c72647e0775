//! Holds the server's bytes back while the game loads another scene's map.

use move_client::Session;
use move_nav::AnyMap;
use move_net::ServerMessage;
use wasm_bindgen::JsError;

/// Minutes of a crowded scene's updates.
const HELD_BYTES_MAX: usize = 16 << 20;

pub(crate) struct Gate {
    is_used: bool,
    /// The scene whose map the client has.
    scene: u32,
    awaited: Option<u32>,
    /// What has come since the welcome to the awaited scene, on this connection.
    held: Option<Vec<u8>>,
}

impl Gate {
    pub(crate) fn new(is_used: bool, scene: u32) -> Self {
        Self { is_used, scene, awaited: None, held: None }
    }

    pub(crate) fn awaited(&self) -> Option<u32> {
        self.awaited
    }

    pub(crate) fn reconnect(&mut self) {
        self.held = None;
    }

    pub(crate) fn pass(&mut self, session: &mut Session<AnyMap>, mut bytes: &[u8]) -> Result<(), JsError> {
        while self.held.is_none() {
            let Some(message) = session.read_message(&mut bytes)? else { return Ok(()) };
            session.handle_message(&message);
            if let (ServerMessage::Welcome(welcome), true) = (message, self.is_used) {
                self.awaited = Some(welcome.scene).filter(|&scene| scene != self.scene);
                self.held = self.awaited.map(|_| Vec::new());
            }
        }
        let held = self.held.get_or_insert_default();
        if held.len() + bytes.len() > HELD_BYTES_MAX {
            return Err(JsError::new(&format!("over {HELD_BYTES_MAX} bytes wait for the scene's map")));
        }
        held.extend_from_slice(bytes);
        Ok(())
    }

    /// The client now has the awaited map.
    pub(crate) fn open(&mut self, session: &mut Session<AnyMap>) -> Result<(), JsError> {
        self.scene = self.awaited.take().unwrap_or(self.scene);
        self.held.take().map_or(Ok(()), |held| self.pass(session, &held))
    }
}
