//! How many connections are open, and whether there is room for another.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};

use move_core::Instant;

use crate::allowance::Allowance;
use crate::settings::Limits;

/// Prometheus has its own allowance, so that a full server can still be watched.
pub(super) const SCRAPERS_MAX: u32 = 16;
/// With fewer addresses than this, none is forgotten.
const HOUSEHOLDS_KEPT: usize = 1024;

/// What an address is listened on for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Service {
    Tcp,
    Web,
    Metrics,
}

#[derive(Debug, Default)]
struct Household {
    connections: u32,
    joins: Allowance,
}

/// Counts open connections. It remembers an address for at most a minute after its last.
#[derive(Debug, Default)]
pub(super) struct Census {
    clients: u32,
    scrapers: u32,
    households: HashMap<IpAddr, Household>,
    households_after_forgetting: usize,
}

impl Census {
    pub(super) fn enter(&mut self, service: Service, limits: &Limits) -> Result<(), String> {
        match service {
            Service::Metrics if self.scrapers == SCRAPERS_MAX => {
                return Err(format!("{SCRAPERS_MAX} connections are reading the metrics"));
            }
            Service::Metrics => self.scrapers += 1,
            _ if self.clients == limits.connections => {
                return Err(format!("the server has its {} connections", limits.connections));
            }
            _ => self.clients += 1,
        }
        Ok(())
    }

    /// Counts a connection that has entered against its client's address.
    pub(super) fn claim(&mut self, address: IpAddr, now: Instant, limits: &Limits) -> Result<(), String> {
        let Some(address) = household(address) else { return Ok(()) };
        if self.households.len() >= HOUSEHOLDS_KEPT.max(2 * self.households_after_forgetting) {
            self.households.retain(|_, household| household.connections > 0 || !household.joins.is_full(now));
            self.households_after_forgetting = self.households.len();
        }
        let household = self.households.entry(address).or_default();
        if household.connections == limits.connections_per_address {
            return Err(format!("this address has its {} connections", household.connections));
        }
        if !household.joins.spend_of_minute(now, limits.joins_per_minute_per_address) {
            return Err(format!(
                "this address has had its {} connections a minute",
                limits.joins_per_minute_per_address
            ));
        }
        household.connections += 1;
        Ok(())
    }

    pub(super) fn leave(&mut self, service: Service, claimed: Option<IpAddr>) {
        *if service == Service::Metrics { &mut self.scrapers } else { &mut self.clients } -= 1;
        if let Some(household) = claimed.and_then(household).and_then(|address| self.households.get_mut(&address)) {
            household.connections -= 1;
        }
    }

    pub(super) fn clients(&self) -> u32 {
        self.clients
    }
}

/// What counts as one address. One IPv6 customer has a whole /64. Loopback is exempt, for bots and proxies.
fn household(address: IpAddr) -> Option<IpAddr> {
    match address.to_canonical() {
        address if address.is_loopback() => None,
        IpAddr::V6(address) => Some(Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into()),
        address => Some(address),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_address_cannot_take_every_place_or_keep_coming_back() {
        let mut census = Census::default();
        let limits = Limits { connections_per_address: 1, joins_per_minute_per_address: 2, ..Limits::default() };
        let addresses = ["192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2", "2001:db8::1", "2001:db8::2", "::1", "::1"];
        let claims = addresses.map(|address| census.claim(address.parse().unwrap(), Instant::ZERO, &limits).is_ok());
        assert_eq!(claims, [true, false, true, true, false, true, true]);

        let first = addresses[0].parse().unwrap();
        let mut leave_and_claim = |millis| {
            census.enter(Service::Tcp, &limits).unwrap();
            census.leave(Service::Tcp, Some(first));
            census.claim(first, Instant::from_millis(millis), &limits)
        };
        assert_eq!(leave_and_claim(0), Ok(()));
        assert!(leave_and_claim(29_000).unwrap_err().contains("2 connections a minute"));
        assert_eq!(census.claim(first, Instant::from_millis(30_000), &limits), Ok(()));
    }

    #[test]
    fn addresses_that_have_gone_are_forgotten() {
        let mut census = Census::default();
        for number in 0..100_000 {
            let address = IpAddr::from(std::net::Ipv4Addr::from_bits(0x0a00_0000 + number));
            census.enter(Service::Tcp, &Limits::default()).unwrap();
            census.claim(address, Instant::from_millis(number.into()), &Limits::default()).unwrap();
            census.leave(Service::Tcp, Some(address));
        }
        assert!(census.households.len() <= HOUSEHOLDS_KEPT);
    }
}
