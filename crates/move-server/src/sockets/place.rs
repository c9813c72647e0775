//! One open connection's place in the census.

use std::net::IpAddr;
use std::sync::Arc;

use move_net::Reason;
use parking_lot::Mutex;

use super::census::Service;
use super::context::Context;

/// It is given back however the connection's task ends.
pub(super) struct Place {
    pub(super) context: Arc<Context>,
    pub(super) service: Service,
    /// The other end of the socket.
    neighbour: IpAddr,
    /// The client, once it is known. Behind a proxy, that is not the neighbour.
    client: Mutex<Option<IpAddr>>,
}

impl Place {
    /// Fails with the reason for turning the connection away.
    pub(super) fn take(context: &Arc<Context>, service: Service, neighbour: IpAddr) -> Result<Self, String> {
        let entered = context.gate.census.lock().enter(service, &context.settings().limits);
        entered.inspect_err(|why| count_refusal(context, neighbour, why))?;
        let place = Self { context: context.clone(), service, neighbour, client: Mutex::default() };
        if service != Service::Metrics && !place.is_behind_proxy() {
            place.claim_for(neighbour)?;
        }
        Ok(place)
    }

    pub(super) fn is_behind_proxy(&self) -> bool {
        self.service != Service::Metrics && self.context.gate.proxies.has(self.neighbour)
    }

    /// Counts it against the client's address. Only the first call that succeeds does anything.
    pub(super) fn claim_for(&self, address: IpAddr) -> Result<(), String> {
        let mut client = self.client.lock();
        if client.is_none() {
            let now = self.context.now();
            let claimed = self.context.gate.census.lock().claim(address, now, &self.context.settings().limits);
            claimed.inspect_err(|why| count_refusal(&self.context, address, why))?;
            *client = Some(address);
        }
        Ok(())
    }

    pub(super) fn peer(&self) -> IpAddr {
        self.client.lock().unwrap_or(self.neighbour)
    }
}

fn count_refusal(context: &Context, peer: IpAddr, why: &str) {
    tracing::debug!(%peer, "turned away: {why}");
    context.shared().metrics.count_goodbye(Reason::Full);
}

impl Drop for Place {
    fn drop(&mut self) {
        self.context.gate.census.lock().leave(self.service, *self.client.get_mut());
    }
}
