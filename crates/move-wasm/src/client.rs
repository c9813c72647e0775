//! The client as JavaScript sees it.

use std::iter;

use move_client::{Session, SessionError, SessionEvent, SketchedPose};
use move_core::{Facing, Instant, Jump, Point, Role, Terrain};
use move_nav::AnyMap;
use move_net::{Join, SessionKey};
use wasm_bindgen::prelude::*;

use crate::convert::{
    from_js, heading, instant_millis, millis, optional_from_js, optional_to_js, place, point, span, to_js, unit, whole,
};
use crate::data::{Event, GaitData, Options, Pose, Position, Status, checked_token};
use crate::gate::Gate;
use crate::grid::{Grid, cell};
use crate::mesh::Mesh;
use crate::table::{Row, row};

/// A predicting client. It owns no socket and no clock.
///
/// Each frame, call `advanceTo`, give it the player's input, send what `pollBytes` returns, and draw its `poses`.
/// A command is for the hero unless it names another role. One that cannot be done throws, and changes nothing.
#[wasm_bindgen]
pub struct Client {
    session: Session<AnyMap>,
    join: Join,
    /// From the last welcome that the game has been told of.
    key: Option<SessionKey>,
    gate: Gate,
    sketches: Vec<SketchedPose>,
    rows: Vec<Row>,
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
        let gate = Gate::new(options.await_maps, options.scene);
        let (session, join) = (Session::new(client), options.into_join()?);
        Ok(Self { session, key: join.session, join, gate, sketches: Vec::new(), rows: Vec::new() })
    }

    /// Call it whenever a socket has opened. After a lost connection, it takes the same units up again.
    pub fn join(&mut self) -> Result<(), JsError> {
        self.gate.reconnect();
        Ok(self.session.join(self.join.clone())?)
    }

    /// Sets the token for the joins to come, such as a login that has been renewed. Throws if it is too long.
    #[wasm_bindgen(js_name = setToken)]
    pub fn set_token(&mut self, token: String) -> Result<(), JsError> {
        self.join.token = checked_token(token)?;
        Ok(())
    }

    /// Says goodbye, so that the server removes the player at once. Send what `pollBytes` returns, and close the socket.
    pub fn leave(&mut self) {
        self.session.leave();
        (self.key, self.join.session) = (None, None);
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
        self.gate.pass(&mut self.session, bytes)?;
        if self.session.is_joined() {
            // From here on, the session has a newer key than the option's.
            self.join.session = None;
        }
        Ok(())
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
        to_js(&iter::from_fn(|| self.next_event()).collect::<Vec<_>>())
    }

    /// The next thing that has happened. Unlike `drainEvents`, it makes no garbage when there is none.
    #[wasm_bindgen(js_name = pollEvent, unchecked_return_type = "ClientEvent | undefined")]
    pub fn poll_event(&mut self) -> JsValue {
        optional_to_js(self.next_event())
    }

    fn next_event(&mut self) -> Option<Event> {
        iter::from_fn(|| self.session.poll_event()).find_map(|event| {
            if let SessionEvent::Welcome(welcome) = &event {
                self.key = Some(welcome.session);
            }
            Event::of(event)
        })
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
        let goal = self.near_own_floor(role, point(x, z)?);
        Ok(self.session.client_mut().travel(role, goal)?)
    }

    fn near_own_floor(&self, role: Role, goal: Point) -> Point {
        let client = self.session.client();
        let own = client.predicted_position(role, client.now()).filter(|_| client.terrain().has_floors());
        Point { y: own.map_or(goal.y, |own| own.y), ..goal }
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
        let role = role_of(&role)?;
        let goal = self.near_own_floor(role, point(x, z)?);
        let jump = Jump::new(goal, span("durationMs", duration_ms)?, whole("height", height)?);
        Ok(self.session.client_mut().jump_to(role, jump)?)
    }

    /// The same to a point whose y picks the floor.
    #[wasm_bindgen(js_name = jumpOnto)]
    pub fn jump_onto(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Point")] goal: JsValue,
        #[wasm_bindgen(js_name = durationMs)] duration_ms: f64,
        height: f64,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<(), JsError> {
        let jump = Jump::new(place("goal", &goal)?, span("durationMs", duration_ms)?, whole("height", height)?);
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
                let seen = unit(&name).filter(|&unit| self.session.client().pose(unit).is_some());
                Facing::Unit(seen.ok_or_else(|| JsError::new(&format!("unit {name} is not in view")))?)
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

    /// Opens or shuts an area of its mesh in a way that the server does not tell of. Throws if there is no such area.
    #[wasm_bindgen(js_name = setOpen)]
    pub fn set_open(&mut self, area: f64, #[wasm_bindgen(js_name = isOpen)] is_open: bool) -> Result<(), JsError> {
        self.is_open(area)?;
        let number = whole("area", area)?;
        self.session.client_mut().edit_terrain(|map| match map {
            AnyMap::Mesh(mesh) => mesh.set_open(number, is_open).map(drop),
            _ => Ok(()),
        })?;
        Ok(())
    }

    /// With `awaitMaps`, the scene whose map it waits for. Meanwhile it holds up to 16 MiB of the server's bytes.
    #[wasm_bindgen(getter, js_name = awaitedScene)]
    pub fn awaited_scene(&self) -> Option<u32> {
        self.gate.awaited()
    }

    /// Takes a copy of the awaited scene's grid, and reads the bytes that it held. Throws as `handleBytes` does.
    #[wasm_bindgen(js_name = setGrid)]
    pub fn set_grid(&mut self, grid: &Grid) -> Result<(), JsError> {
        self.session.client_mut().replace_terrain(grid.0.clone().into());
        self.keep_map()
    }

    /// The same for a mesh.
    #[wasm_bindgen(js_name = setMesh)]
    pub fn set_mesh(&mut self, mesh: &Mesh) -> Result<(), JsError> {
        self.session.client_mut().replace_terrain(mesh.0.clone().into());
        self.keep_map()
    }

    /// The same where the awaited scene has the map that the client has.
    #[wasm_bindgen(js_name = keepMap)]
    pub fn keep_map(&mut self) -> Result<(), JsError> {
        self.gate.open(&mut self.session)
    }

    /// Works out the rows of a `PoseTable`, and returns how many there are.
    #[wasm_bindgen(js_name = fillRows, skip_typescript)]
    pub fn fill_rows(&mut self) -> usize {
        self.session.client_mut().sketch_poses(&mut self.sketches);
        self.rows.clear();
        self.rows.extend(self.sketches.iter().map(row));
        self.rows.len()
    }

    /// Where those rows are in the module's memory.
    #[wasm_bindgen(js_name = rowsAddress, skip_typescript)]
    pub fn rows_address(&self) -> usize {
        self.rows.as_ptr().addr()
    }

    /// Any unit that it controls or sees, as it is to be drawn.
    #[wasm_bindgen(unchecked_return_type = "Pose | undefined")]
    pub fn pose(&self, #[wasm_bindgen(js_name = unit)] name: &str) -> JsValue {
        optional_to_js(unit(name).and_then(|unit| self.session.client().pose(unit)).map(Pose::from))
    }

    /// Where one of its units is at a time of its own clock, by its prediction and without smoothing.
    #[wasm_bindgen(js_name = predictedPosition, unchecked_return_type = "Point | undefined")]
    pub fn predicted_position(
        &self,
        #[wasm_bindgen(js_name = atMs)] at_ms: f64,
        #[wasm_bindgen(unchecked_optional_param_type = "Role")] role: JsValue,
    ) -> Result<JsValue, JsError> {
        let position = self.session.client().predicted_position(role_of(&role)?, Instant::ZERO + span("atMs", at_ms)?);
        Ok(optional_to_js(position.map(Position::from)))
    }

    /// Every unit that it controls or sees, as it is to be drawn. For each frame, a `PoseTable` is far cheaper.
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

    /// Its own clock.
    #[wasm_bindgen(getter, js_name = nowMs)]
    pub fn now_ms(&self) -> f64 {
        instant_millis(self.session.client().now())
    }

    /// The server's clock, once an update has come.
    #[wasm_bindgen(getter, js_name = serverNowMs)]
    pub fn server_now_ms(&self) -> Option<f64> {
        self.session.client().server_now().map(instant_millis)
    }

    /// Whether the server has welcomed this connection, and neither side has said goodbye since.
    #[wasm_bindgen(getter, js_name = isJoined)]
    pub fn is_joined(&self) -> bool {
        self.session.is_joined()
    }

    /// The secret with which a later client takes this player up, as of the last `welcome` event. Keep it out of logs.
    #[wasm_bindgen(getter, js_name = sessionKey)]
    pub fn session_key(&self) -> Option<String> {
        self.key.map(|key| hex::encode(key.0))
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
