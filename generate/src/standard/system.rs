//! Addresses, times, paths and the strings of C.
//!
//! Each takes the generator of a type here that has its name, and so prints as it is written.

use std::ffi::{CString, OsString};
use std::num::NonZeroU8;
use std::{net, path, time};

use crate::Generate;

#[derive(Generate)]
#[generate(crate = crate)]
enum IpAddr {
    V4(net::Ipv4Addr),
    V6(net::Ipv6Addr),
}

#[derive(Generate)]
#[generate(crate = crate)]
enum SocketAddr {
    V4(net::SocketAddrV4),
    V6(net::SocketAddrV6),
}

#[derive(Generate)]
#[generate(crate = crate)]
struct Duration {
    secs: u64,
    nanos: Option<Nanos>,
}

#[derive(Generate)]
#[generate(crate = crate)]
struct Nanos(#[generate(range = 0..1_000_000_000)] u32);

/// Within what every platform can hold.
#[derive(Generate)]
#[generate(crate = crate)]
struct SystemTime {
    secs_after_1970: u32,
    nanos: Nanos,
}

#[derive(Generate)]
#[generate(crate = crate)]
struct PathBuf {
    is_absolute: bool,
    components: Vec<Component>,
}

#[derive(Generate)]
#[generate(crate = crate)]
enum Component {
    #[generate(weight = 4)]
    Normal(#[generate(len = 1..=8, range = 'a'..='z')] String),
    CurDir,
    ParentDir,
    /// With any characters, separators among them.
    Text(String),
}

converted! {
    for [] net::Ipv4Addr: [u8; 4] = Self::from;
    for [] net::Ipv6Addr: [u16; 8] = Self::from;
    for [] net::IpAddr: IpAddr = |address| match address {
        IpAddr::V4(address) => address.into(),
        IpAddr::V6(address) => address.into(),
    };
    for [] net::SocketAddrV4: (net::Ipv4Addr, u16) = |(ip, port)| Self::new(ip, port);
    // Without a flow or a scope, as it would be after a round trip through most formats.
    for [] net::SocketAddrV6: (net::Ipv6Addr, u16) = |(ip, port)| Self::new(ip, port, 0, 0);
    for [] net::SocketAddr: SocketAddr = |address| match address {
        SocketAddr::V4(address) => address.into(),
        SocketAddr::V6(address) => address.into(),
    };
    for [] time::Duration: Duration = |it| Self::new(it.secs, it.nanos.map_or(0, |nanos| nanos.0));
    for [] time::SystemTime: SystemTime =
        |it| Self::UNIX_EPOCH + time::Duration::new(it.secs_after_1970.into(), it.nanos.0);
    for [] path::PathBuf: PathBuf = |PathBuf { is_absolute, components }| {
        let root = is_absolute.then_some(path::MAIN_SEPARATOR_STR);
        root.into_iter().chain(components.iter().map(Component::text)).collect()
    };
    for [] OsString: String = Self::from;
    for [] CString: Vec<NonZeroU8> = Self::from;
}

impl Component {
    fn text(&self) -> &str {
        match self {
            Self::Normal(text) | Self::Text(text) => text,
            Self::CurDir => ".",
            Self::ParentDir => "..",
        }
    }
}
