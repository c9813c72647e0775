//! How many connections are open, and whether there is room for another.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};

use crate::settings::Limits;

/// Prometheus has its own allowance, so that a full server can still be watched.
pub(super) const SCRAPERS_MAX: u32 = 16;

/// What an address is listened on for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Service {
    Tcp,
    Web,
    Metrics,
}

/// Counts open connections.
#[derive(Debug, Default)]
pub(super) struct Census {
    clients: u32,
    scrapers: u32,
    by_address: HashMap<IpAddr, u32>,
}

impl Census {
    pub(super) fn enter(&mut self, service: Service, address: IpAddr, limits: &Limits) -> Result<(), String> {
        if service == Service::Metrics {
            if self.scrapers == SCRAPERS_MAX {
                return Err(format!("{SCRAPERS_MAX} connections are reading the metrics"));
            }
            self.scrapers += 1;
            return Ok(());
        }
        if self.clients == limits.connections {
            return Err(format!("the server has its {} connections", limits.connections));
        }
        if let Some(household) = household(address) {
            let count = self.by_address.entry(household).or_default();
            if *count == limits.connections_per_address {
                return Err(format!("this address has its {count} connections"));
            }
            *count += 1;
        }
        self.clients += 1;
        Ok(())
    }

    pub(super) fn leave(&mut self, service: Service, address: IpAddr) {
        if service == Service::Metrics {
            self.scrapers -= 1;
            return;
        }
        self.clients -= 1;
        if let Some(household) = household(address) {
            match self.by_address.get_mut(&household) {
                Some(count @ 2..) => *count -= 1,
                _ => _ = self.by_address.remove(&household),
            }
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
    fn one_address_cannot_take_every_place() {
        let mut census = Census::default();
        let limits = Limits { connections_per_address: 1, ..Limits::default() };
        let mut enter = |address: &str| census.enter(Service::Tcp, address.parse().unwrap(), &limits).is_ok();
        let addresses = ["192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2", "2001:db8::1", "2001:db8::2", "::1", "::1"];
        assert_eq!(addresses.map(&mut enter), [true, false, true, true, false, true, true]);

        let first = addresses[0].parse().unwrap();
        census.leave(Service::Tcp, first);
        assert_eq!(census.clients(), 4);
        assert_eq!(census.by_address.len(), 2);
        assert_eq!(census.enter(Service::Web, first, &limits), Ok(()));
    }
}
