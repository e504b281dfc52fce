//! Fails in the way that its first argument names.

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("panic") => panic!("bad input"),
        Some("panic-in-thread") => drop(std::thread::spawn(|| panic!("bad input")).join()),
        Some("allocate") => drop(std::hint::black_box(vec![1_u8; 1 << 60])),
        _ => {}
    }
}
