use move_core::{Adaptive, Classic, Grants, JumpLimits, Rules, Strafe};
use move_scene::Sight;

use super::traits::{FromApi, IntoApi, field};
use crate::api;
use crate::failure::Outcome;

record!(
    Rules: Rules = Rules::default();
    classic, adaptive;
    defaults catch_up_percent, credit, first_credit, drift_ppm, slack, join, early, shore, height_tolerance,
        gait_changes_max, gait_window, waiting_max, observe_only, work_per_second, work_burst
);
record!(
    Classic: Classic = Classic::default();
    hold_speed_changes;
    defaults tolerance, compensation, compensation_lasts, ends_only
);
record!(
    Adaptive: Adaptive = Adaptive::default();
    ;
    defaults stall_ms, margin_ms, sight_ms, heartbeat_ms, echo_ms, flag_ms, requires_echo
);
record!(JumpLimits: JumpLimits = JumpLimits::default(); ; defaults distance, height, duration);
record!(
    Grants: Grants = Grants::default();
    jump, strafe;
    defaults swim, gallop, sprint, any_attitude, combat_required, ramp_required, water_only
);
record!(Sight: Sight = Sight::default(); height, cap; defaults radius, margin, period, tolerance, lookahead);

impl FromApi<api::Strafe> for Strafe {
    fn from_api(strafe: api::Strafe) -> Outcome<Self> {
        Ok(Self::new(strafe.sideways_percent, strafe.backwards_percent)?)
    }
}

impl IntoApi<api::Strafe> for Strafe {
    fn into_api(self) -> api::Strafe {
        api::Strafe { sideways_percent: self.sideways_percent(), backwards_percent: self.backwards_percent() }
    }
}
