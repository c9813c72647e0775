//! The client as JavaScript sees it.

use std::iter;

use move_client::{Session, SessionError};
use move_core::{Facing, Instant, Jump, Role, Terrain};
use move_nav::AnyMap;
use move_net::Join;
use wasm_bindgen::prelude::*;

use crate::convert::{from_js, heading, millis, optional_from_js, optional_to_js, place, point, span, to_js, whole};
use crate::data::{Event, GaitData, Options, Pose, Position, Status};
use crate::grid::{Grid, cell};
use crate::mesh::Mesh;

/// A predicting client. It owns no socket and no clock.
///
/// Each frame, call `advanceTo`, give it the player's input, send what `pollBytes` returns, and draw its `poses`.
/// A command is for the hero unless it names another role. One that cannot be done throws, and changes nothing.
#[wasm_bindgen]
pub struct Client {
    session: Session<AnyMap>,
    join: Join,
}

fn role_of(role: &JsValue) -> Result<Role, JsError> {
    optional_from_js("role", role)
}

#[wasm_bindgen]
impl Client {
    /// A client on its own copy of the grid. Throws if an option is wrong.
    #[wasm_bindgen(constructor)]
    pub fn new(
        grid: &Grid,
        #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
    ) -> Result<Client, JsError> {
        Self::on(grid.0.clone().into(), &options)
    }

    /// A client on its own copy of a mesh. Throws if an option is wrong.
    #[wasm_bindgen(js_name = onMesh)]
    pub fn on_mesh(
        mesh: &Mesh,
        #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
    ) -> Result<Client, JsError> {
        Self::on(mesh.0.clone().into(), &options)
    }

    fn on(map: AnyMap, options: &JsValue) -> Result<Client, JsError> {
        let options: Options = optional_from_js("options", options)?;
        let client = move_client::Client::new(map, options.settings()?);
        Ok(Self { session: Session::new(client), join: options.into_join()? })
    }

    /// Call it whenever a socket has opened. After a lost connection, it takes the same units up again.
    pub fn join(&mut self) -> Result<(), JsError> {
        Ok(self.session.join(self.join.clone())?)
    }

    /// Says goodbye, so that the server removes the player at once. Send what `pollBytes` returns, and close the socket.
    pub fn leave(&mut self) {
        self.session.leave();
    }

    /// Moves the client's clock on, to a time such as `performance.now()`. An earlier time does nothing.
    #[wasm_bindgen(js_name = advanceTo)]
    pub fn advance_to(&mut self, #[wasm_bindgen(js_name = nowMs)] now_ms: f64) -> Result<(), JsError> {
        self.session.advance_to(Instant::ZERO + span("nowMs", now_ms)?);
        Ok(())
    }

    /// Takes bytes from the socket, split anywhere. Advance the clock first.
    ///
    /// Throws if they are not the protocol. Then close the socket, and `join` on a new one.
    #[wasm_bindgen(js_name = handleBytes)]
    pub fn handle_bytes(&mut self, bytes: &[u8]) -> Result<(), JsError> {
        Ok(self.session.handle_bytes(bytes)?)
    }

    /// Takes a round trip that the game has measured. The client also measures its own, every 2 s.
    #[wasm_bindgen(js_name = handleRoundTrip)]
    pub fn handle_round_trip(&mut self, #[wasm_bindgen(js_name = spanMs)] span_ms: f64) -> Result<(), JsError> {
        self.session.client_mut().handle_round_trip(span("spanMs", span_ms)?);
        Ok(())
    }

    /// The bytes to send, if there are any. They fit in one WebSocket message.
    #[wasm_bindgen(js_name = pollBytes, unchecked_return_type = "Uint8Array<ArrayBuffer> | undefined")]
    pub fn poll_bytes(&mut self) -> Option<Vec<u8>> {
        self.session.poll_bytes()
    }

    /// What has happened since the last call, in order.
    #[wasm_bindgen(js_name = drainEvents, unchecked_return_type = "ClientEvent[]")]
    pub fn drain_events(&mut self) -> JsValue {
        let events = iter::from_fn(|| self.session.poll_event());
        to_js(&events.filter_map(Event::of).collect::<Vec<_>>())
    }

    /// Sends the game's own bytes. Throws before the welcome, or if 32 KiB already wait for `pollBytes`.
    /// The server drops a client whose message passes its `frame_bytes`, so keep under 4,000 bytes unless that is raised.
    #[wasm_bindgen(js_name = sendGame)]
    pub fn send_game(&mut self, bytes: Vec<u8>) -> Result<(), JsError> {
        self.session.send_game(bytes).map_err(|error| match error {
            SessionError::QueueFull { limit, .. } => {
                JsError::new(&format!("at most {limit} bytes may wait for `pollBytes`"))
            }
            _ => error.into(),
        })
    }

    /// Click to move: sets off at once on a route of any length. Of several floors, it takes the nearest to the unit's own.
    pub fn travel(
        &mut self,
        x: f64,
        z: f64,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<(), JsError> {
        let role = role_of(&role)?;
        let client = self.session.client_mut();
        let mut goal = point(x, z)?;
        if let Some(own) = client.predicted_position(role, client.now()).filter(|_| client.terrain().has_floors()) {
            goal.y = own.y;
        }
        Ok(client.travel(role, goal)?)
    }

    /// The same to a point whose y picks the floor, such as where a ray from the camera hits the level.
    #[wasm_bindgen(js_name = travelTo)]
    pub fn travel_to(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Point")] goal: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<(), JsError> {
        Ok(self.session.client_mut().travel(role_of(&role)?, place("goal", &goal)?)?)
    }

    /// The joystick: goes this way, in radians from +z towards +x, and slides along walls. No heading lets go of it.
    pub fn steer(
        &mut self,
        #[wasm_bindgen(js_name = heading)] radians: Option<f64>,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<(), JsError> {
        Ok(self.session.client_mut().steer(role_of(&role)?, radians.map(heading).transpose()?)?)
    }

    /// Stops.
    pub fn stop(
        &mut self,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<(), JsError> {
        Ok(self.session.client_mut().stop(role_of(&role)?)?)
    }

    /// Jumps ahead at the present speed, or on the spot if there is no room.
    pub fn jump(
        &mut self,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<(), JsError> {
        Ok(self.session.client_mut().jump(role_of(&role)?)?)
    }

    /// Jumps to a point. A jump that would be faster than running takes longer than asked.
    #[wasm_bindgen(js_name = jumpTo)]
    pub fn jump_to(
        &mut self,
        x: f64,
        z: f64,
        #[wasm_bindgen(js_name = durationMs)] duration_ms: f64,
        height: f64,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<(), JsError> {
        let jump = Jump::new(point(x, z)?, span("durationMs", duration_ms)?, whole("height", height)?);
        Ok(self.session.client_mut().jump_to(role_of(&role)?, jump)?)
    }

    /// Asks for a gait. The nearest that is granted is used. Swimming comes by itself.
    #[wasm_bindgen(js_name = setGait)]
    pub fn set_gait(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Partial<Gait>")] parts: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<(), JsError> {
        Ok(self.session.client_mut().set_gait(role_of(&role)?, from_js::<GaitData>("parts", &parts)?)?)
    }

    /// Faces this way until the next move.
    pub fn face(
        &mut self,
        #[wasm_bindgen(js_name = heading)] radians: f64,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<(), JsError> {
        Ok(self.session.client_mut().face(role_of(&role)?, heading(radians)?)?)
    }

    /// Keeps facing a heading in radians, or the `unit` of a pose, whichever way it goes: it strafes and walks backwards.
    #[wasm_bindgen(js_name = keepFacing)]
    pub fn keep_facing(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number | string")] target: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<(), JsError> {
        let facing = match (target.as_f64(), target.as_string()) {
            (Some(radians), _) => Facing::Heading(heading(radians)?),
            (_, Some(name)) => {
                let unit = self.session.client().poses().map(|pose| pose.unit).find(|unit| unit.to_string() == name);
                Facing::Unit(unit.ok_or_else(|| JsError::new(&format!("unit {name} is not in view")))?)
            }
            _ => return Err(JsError::new("`target` must be a heading or a unit")),
        };
        Ok(self.session.client_mut().keep_facing(role_of(&role)?, facing)?)
    }

    /// Undoes `keepFacing`.
    #[wasm_bindgen(js_name = stopFacing)]
    pub fn stop_facing(
        &mut self,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<(), JsError> {
        Ok(self.session.client_mut().stop_facing(role_of(&role)?)?)
    }

    /// Sends observers a 32-bit number of the game's own.
    #[wasm_bindgen(js_name = passThrough)]
    pub fn pass_through(
        &mut self,
        value: f64,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<(), JsError> {
        Ok(self.session.client_mut().pass_through(role_of(&role)?, whole("value", value)?)?)
    }

    /// Changes a cell in a way that the server does not tell of. Units that are under way plan again.
    #[wasm_bindgen(js_name = setSurface)]
    pub fn set_surface(
        &mut self,
        column: f64,
        row: f64,
        #[wasm_bindgen(unchecked_param_type = "Surface")] surface: JsValue,
    ) -> Result<(), JsError> {
        let cell = cell(column, row)?;
        let surface = from_js("surface", &surface)?;
        self.grid()?;
        self.session.client_mut().edit_terrain(|map| match map {
            AnyMap::Grid(grid) => grid.set_surface(cell, surface).map(drop),
            _ => Ok(()),
        })?;
        Ok(())
    }

    fn grid(&self) -> Result<&move_nav::Grid, JsError> {
        match self.session.client().terrain() {
            AnyMap::Grid(grid) => Ok(grid),
            _ => Err(JsError::new("this client is on a mesh, which has no cells")),
        }
    }

    /// What covers a cell of its grid, with the server's changes.
    #[wasm_bindgen(unchecked_return_type = "Surface")]
    pub fn surface(&self, column: f64, row: f64) -> Result<JsValue, JsError> {
        Ok(to_js(&self.grid()?.surface(cell(column, row)?)))
    }

    /// Whether an area of its mesh is open, with the server's changes. Throws if there is no such area.
    #[wasm_bindgen(js_name = isOpen)]
    pub fn is_open(&self, area: f64) -> Result<bool, JsError> {
        let number = whole("area", area)?;
        let found = if let AnyMap::Mesh(mesh) = self.session.client().terrain() { mesh.area(number) } else { None };
        found.map(|area| area.is_open).ok_or_else(|| JsError::new(&format!("its map has no area {number}")))
    }

    /// Every unit that it controls or sees, as it is to be drawn.
    #[wasm_bindgen(unchecked_return_type = "Pose[]")]
    pub fn poses(&self) -> JsValue {
        to_js(&self.session.client().poses().map(Pose::from).collect::<Vec<_>>())
    }

    /// One of its own units, as it is to be drawn.
    #[wasm_bindgen(js_name = ownPose, unchecked_return_type = "Pose | undefined")]
    pub fn own_pose(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<JsValue, JsError> {
        Ok(optional_to_js(self.session.client().own_pose(role_of(&role)?).map(Pose::from)))
    }

    /// One of its own units as every observer sees it, which is the server's idea of where it is.
    #[wasm_bindgen(js_name = observedPose, unchecked_return_type = "Pose | undefined")]
    pub fn observed_pose(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<JsValue, JsError> {
        let own = self.session.client().own_pose(role_of(&role)?);
        Ok(optional_to_js(own.and_then(|own| self.session.client().observed_pose(own.unit)).map(Pose::from)))
    }

    /// Where one of its units is bound, if it is on a route.
    #[wasm_bindgen(unchecked_return_type = "Point | undefined")]
    pub fn goal(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<JsValue, JsError> {
        Ok(optional_to_js(self.session.client().goal(role_of(&role)?).map(Position::from)))
    }

    /// What one of its units may do, as the server last said.
    #[wasm_bindgen(unchecked_return_type = "Status | undefined")]
    pub fn status(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<JsValue, JsError> {
        Ok(optional_to_js(self.session.client().status(role_of(&role)?).map(Status::from)))
    }

    /// The shortest recent round trip.
    #[wasm_bindgen(getter, js_name = roundTripMs)]
    pub fn round_trip_ms(&self) -> Option<f64> {
        self.session.client().round_trip().map(millis)
    }

    /// Whether the link has stalled, as of the last `pollBytes`. Only a server with the adaptive rule makes this known.
    #[wasm_bindgen(getter, js_name = isStalled)]
    pub fn is_stalled(&self) -> bool {
        self.session.client().is_stalled()
    }
}
