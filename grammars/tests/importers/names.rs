//! Scripts give these names to `--only`, `--without` and `--weight`, so they never change.

use quickfuzz_formats::Profile;

use crate::{model, read};

const NAMES: [(&str, &str); 4] = [
    (
        "Calc.g4",
        "block expr::Sum statement::If::else expr::Sum::choice::2 Spacing::Wide Skipped
        Flaw::MissingToken Flaw::DoubledToken Flaw::SwappedTokens Flaw::ForeignToken
        Flaw::BoundaryNumber Flaw::CutInsideToken Flaw::UnclosedNesting Flaw::DeepNesting
        Flaw::LongList Flaw::LongToken",
    ),
    ("route.abnf", "method::GET route::hop ALPHA::1 hop::part Case::Upper"),
    (
        "service.json",
        "root::object_2 root::breaks_type root.Breach::MissingProperty root.mode::fast
        root.listen::items root.limits::others root.pair::0 filter::array endpoint::tcp tcp::host
        tcp.port::breaks_maximum any::null",
    ),
    (
        "shop/order.proto",
        "Order Order::lines Order::payment::cash Order.State::PAID Order.State::unknown_value
        Flaw::MissingField Flaw::DoubledField Flaw::UnknownField Flaw::WrongWireType
        Flaw::WrongLength Flaw::BoundaryNumber Flaw::OverlongVarint Flaw::InvalidUtf8
        Flaw::CutInsideField Flaw::DeepNesting Flaw::LongList Flaw::LongField",
    ),
];

#[test]
fn each_kind_of_name_stays() {
    for (file, names) in NAMES {
        let counts = model(file, &read(file).unwrap(), Profile::Mixed, &[]).predict();
        for name in names.split_whitespace() {
            assert!(counts.iter().any(|it| it.name == name && it.mean > 0.0), "{file}: {name}");
        }
    }
}
