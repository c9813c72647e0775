//! The prediction's speeds: what the server has granted, less what hinders the path under way.

use move_core::{Fixed, GaitParts, Hold, Modifier, Passage, Point, Request, SPEED_MAX, SpeedTable, Status, Terms};

use super::{Env, Hindrance, Intent, Own};

/// A slower leg joins the path, and slows it, when its corner is this near.
const SLOWING_GAP: Fixed = Fixed::lit("100");

fn points_of(request: &Request) -> impl Iterator<Item = Point> + Clone {
    let ahead = request.path.iter().copied().chain(request.jump.map(|jump| jump.to));
    [request.position].into_iter().chain(ahead).map(Point::from)
}

impl Own {
    pub(crate) fn take_status(&mut self, status: &Status, env: &Env<'_>) {
        self.status = status.clone();
        self.set_speeds(env);
        if let Some(gait) = status.gait {
            // Only the parts that the host changed replace the player's wish.
            let had = self.mover.gait();
            self.wish = self.wish.with(GaitParts {
                attitude: Some(gait.attitude),
                state: (gait.state != had.state).then_some(gait.state),
                speed_type: (gait.speed_type != had.speed_type).then_some(gait.speed_type),
            });
        }
        if status.hold == Some(Hold::Death) && matches!(self.intent, Intent::Travel(_)) {
            self.intent = Intent::Idle;
        }
        self.extras.acknowledge = true;
        self.needs_resend = true;
    }

    fn set_speeds(&mut self, env: &Env<'_>) {
        let mut table = SpeedTable::new();
        // The prediction's gait may no longer be listed. Until it takes another, it must not lose its ramps.
        let mut ramps = Modifier::default();
        ramps.acc = Some(self.mover.pace().acc);
        ramps.dec = Some(self.mover.pace().dec);
        table.add_row(0, ramps).expect("the table is empty");
        for pace in self.status.gaits.iter().take(SpeedTable::ROWS_PER_ID_MAX - 1) {
            let e = pace.speed.map_or(0, |speed| self.slow(speed, self.hindrance) as i32 + 1);
            let mut row = Modifier::adding(Terms { e, ..Terms::default() }).only(pace.gait);
            row.acc = Some(pace.acc);
            row.dec = Some(pace.dec);
            table.add_row(0, row).expect("no more rows are taken than fit");
        }
        self.with_mover(env, |mover, cx| mover.set_gait_speeds(cx, &table, 0)).expect("the table has that id");
    }

    fn slow(&self, speed: u32, hindrance: Hindrance) -> u32 {
        let limit = self.status.wading_speed.filter(|_| hindrance.is_wet).unwrap_or(SPEED_MAX).min(SPEED_MAX);
        let slowed = u64::from(speed.min(limit)) * u64::from(hindrance.percent) / 100;
        (slowed as u32).max(speed.min(1))
    }

    /// The target speed that the server will give `request`, in the gait that the unit has.
    pub(super) fn speed_for(&self, request: &Request, env: &Env<'_>) -> u32 {
        let listed = self.status.gaits.iter().find(|pace| pace.gait == self.mover.gait()).and_then(|pace| pace.speed);
        listed.map_or(self.mover.pace().speed, |speed| self.slow(speed, self.hindrance_of(request, env)))
    }

    fn hindrance_of(&self, request: &Request, env: &Env<'_>) -> Hindrance {
        let points = points_of(request);
        let strafing = self.status.strafe.zip(request.facing);
        let percent = strafing.map_or(100, |(strafe, facing)| strafe.percent_along(facing, points.clone()));
        // A jump is hindered only by where it takes off.
        let ends = points.clone().skip(usize::from(request.jump.is_none())).take(request.path.len().max(1));
        let is_wet = self.status.wading_speed.is_some()
            && points.zip(ends).any(|(from, to)| !env.terrain.is_clear(from, to, Passage::Land));
        Hindrance { percent, is_wet }
    }

    pub(super) fn take_hindrance_of(&mut self, request: &Request, env: &Env<'_>) {
        let hindrance = self.hindrance_of(request, env);
        if hindrance != self.hindrance {
            self.hindrance = hindrance;
            self.set_speeds(env);
        }
    }

    /// A whole request goes at the speed of its slowest leg, so it ends before one that is slower and still far off.
    /// Returns at what distance from its end the next is then due.
    pub(super) fn cut_before_slower_leg(&self, request: &mut Request) -> Option<Fixed> {
        let (strafe, facing) = self.status.strafe.zip(request.facing)?;
        let mut length = Fixed::ZERO;
        let mut slowest = 100;
        let slower = points_of(request).zip(points_of(request).skip(1)).position(|(from, to)| {
            let percent = strafe.percent_along(facing, [from, to]);
            let is_cut = percent < slowest && length > SLOWING_GAP;
            slowest = slowest.min(percent);
            length += from.distance(to);
            is_cut
        })?;
        request.path.truncate(slower);
        // Two units less leave room for rounding the next claim.
        Some(SLOWING_GAP - Fixed::from(2))
    }

    /// Whether the leg that starts at `corner` could go faster than the path that it was sent in.
    pub(super) fn is_next_leg_faster(&self, corner: Point) -> bool {
        let Some((strafe, facing)) = self.status.strafe.zip(self.sent.facing) else { return false };
        let next = self.route.front().map(|&to| strafe.percent_along(facing, [corner, to.into()]));
        next.is_some_and(|percent| percent > self.hindrance.percent)
    }
}
