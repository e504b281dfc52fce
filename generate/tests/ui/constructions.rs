use quickfuzz_generate::{Generate, interface, patterns, spec};

#[derive(Generate)]
enum Expr {
    Number(i32),
    Real(f64),
}

#[interface(Generic)]
impl Expr {
    fn of<T: Into<i32>>(value: T) -> Self {
        Self::Number(value.into())
    }
}

#[patterns(Guarded)]
fn is_even(expr: Expr) -> bool {
    match expr {
        Expr::Number(number) if number % 2 == 0 => true,
        _ => false,
    }
}

#[patterns(Floats)]
fn is_one(expr: Expr) -> bool {
    match expr {
        Expr::Real(1.0) => true,
        _ => false,
    }
}

fn main() {
    spec![Expr::Numbr => 2];
}
