//! Typed values (CSS Values 4, CSS Color 4 and 5, CSS Images 3, CSS Transforms 2).

use std::fmt::{self, Display};

use quickfuzz_generate::Generate;

use super::token::{CommonIdent, Fraction, Link, Number, Positive, Signed};
use crate::markup::syntax::{Joined, Maybe};
use crate::parts::words;

#[derive(Generate)]
pub(crate) enum Length {
    #[generate(weight = 6)]
    Dimension(Positive, LengthUnit),
    #[generate(weight = 0.5)]
    Zero,
    #[generate(weight = 0.5)]
    Math(MathFunction, Box<Sum>),
    #[generate(weight = 0.3)]
    Variable(CommonIdent, Option<Positive>),
    #[generate(lie)]
    WrongUnit(Signed, AnyUnit),
}

/// The inside of `calc()` (Values §10), whose type is a length.
#[derive(Generate)]
pub(crate) enum Sum {
    #[generate(weight = 2)]
    Term(Signed, LengthUnit),
    #[generate(weight = 0.4)]
    Added(Box<Sum>, Additive, Box<Sum>),
    #[generate(weight = 0.3)]
    Scaled(Box<Sum>, Multiplicative, Factor),
    #[generate(weight = 0.3)]
    Compared(Comparison, Box<[Sum; 2]>),
    #[generate(weight = 0.1)]
    Clamped(Box<[Sum; 3]>),
    #[generate(lie)]
    Mistyped(Box<Sum>, Multiplicative, AnyUnit),
}

#[derive(Generate)]
pub(crate) enum Factor {
    #[generate(weight = 0.3)]
    Number(Positive),
    #[generate(weight = 0.1)]
    Constant(Constant),
    #[generate(weight = 0.1)]
    Function(NumberFunction, Fraction),
}

#[derive(Generate)]
pub(crate) struct Angle(Number<-6, 360>, AngleUnit);

#[derive(Generate)]
pub(crate) struct Time(Number<0, 10>, TimeUnit);

#[derive(Generate)]
pub(crate) enum Colour {
    #[generate(weight = 2)]
    Named(NamedColour),
    /// The number of digits is 3, 4, 6 or 8.
    Hex(
        #[generate(range = 0..=u32::MAX)] u32,
        #[generate(with = |it| *it.pick(&[6, 3, 4, 8]))] u32,
    ),
    Rgb(#[generate(range = 0..=255)] [u8; 3], Option<Fraction>),
    #[generate(weight = 0.4)]
    RgbPercentages([Positive; 3]),
    #[generate(weight = 0.7)]
    Hsl(Number<0, 360>, [Positive; 2], Option<Fraction>),
    /// The syntax without commas.
    #[generate(weight = 0.5)]
    Modern(ColourFunction, [Fraction; 3], Option<Fraction>),
    #[generate(weight = 0.2)]
    Mixed(ColourSpace, NamedColour, Positive, NamedColour),
    #[generate(lie)]
    Malformed(MalformedColour),
}

#[derive(Generate)]
pub(crate) enum Image {
    Link(Link),
    #[generate(weight = 0.3)]
    None,
    #[generate(weight = 0.5)]
    Gradient(Gradient, #[generate(len = 2..=4)] Vec<Stop>),
    #[generate(weight = 0.1)]
    Set(Link, Link),
}

#[derive(Generate)]
pub(crate) struct Stop(Colour, #[generate(chance = 0.5)] Option<Positive>);

#[derive(Generate)]
pub(crate) enum Transform {
    #[generate(weight = 0.3)]
    Translate(Length, Length),
    #[generate(weight = 0.3)]
    Scale(#[generate(len = 1..=2)] Vec<Number<1, 3>>),
    #[generate(weight = 0.3)]
    Turn(AngleFunction, Angle),
    #[generate(weight = 0.2)]
    Matrix([Number<-2, 2>; 6]),
    #[generate(weight = 0.1)]
    Perspective(Length),
}

/// A filter function (Filter Effects 1, §6).
#[derive(Generate)]
pub(crate) enum Filter {
    #[generate(weight = 0.4)]
    Amount(AmountFunction, Fraction),
    #[generate(weight = 0.2)]
    Blur(Number<0, 4>),
    #[generate(weight = 0.1)]
    HueRotate(Angle),
    #[generate(weight = 0.2)]
    DropShadow([Number<0, 4>; 3], Colour),
}

#[derive(Generate)]
pub(crate) enum Easing {
    #[generate(weight = 0.3)]
    Named(NamedEasing),
    #[generate(weight = 0.2)]
    Bezier([Fraction; 4]),
    #[generate(weight = 0.1)]
    Steps(#[generate(range = 2..=9)] u8, StepPosition),
}

impl Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dimension(number, unit) => write!(f, "{number}{unit}"),
            Self::Zero => f.write_str("0"),
            Self::Math(function, sum) => write!(f, "{function}({sum})"),
            Self::Variable(name, None) => write!(f, "var(--{name})"),
            Self::Variable(name, Some(fallback)) => write!(f, "var(--{name}, {fallback}px)"),
            Self::WrongUnit(number, unit) => write!(f, "{number}{unit}"),
        }
    }
}

impl Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Term(number, unit) => write!(f, "{number}{unit}"),
            Self::Added(left, operator, right) => write!(f, "{left} {operator} {right}"),
            Self::Scaled(sum, operator, factor) => write!(f, "({sum}){operator}{factor}"),
            Self::Compared(function, sums) => write!(f, "{function}({})", Joined(&**sums, ", ")),
            Self::Clamped(sums) => write!(f, "clamp({})", Joined(&**sums, ", ")),
            Self::Mistyped(sum, operator, unit) => write!(f, "{sum} {operator} 0{unit}"),
        }
    }
}

impl Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Constant(constant) => constant.fmt(f),
            Self::Function(function, argument) => write!(f, "{function}({argument})"),
        }
    }
}

impl Display for Angle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0, self.1)
    }
}

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0, self.1)
    }
}

impl Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = |alpha: &Option<Fraction>| if alpha.is_some() { "a" } else { "" };
        match self {
            Self::Named(name) => name.fmt(f),
            Self::Hex(bits, digits) => {
                write!(f, "#{:01$x}", bits >> (32 - 4 * digits), *digits as usize)
            }
            Self::Rgb(parts, alpha) => {
                write!(f, "rgb{}({}{})", suffix(alpha), Joined(parts, ","), Maybe(",", alpha))
            }
            Self::RgbPercentages(parts) => write!(f, "rgb({}%)", Joined(parts, "%, ")),
            Self::Hsl(hue, parts, alpha) => {
                let parts = Joined(parts, "%, ");
                write!(f, "hsl{}({hue}, {parts}%{})", suffix(alpha), Maybe(", ", alpha))
            }
            Self::Modern(start, parts, alpha) => {
                write!(f, "{start}{}{})", Joined(parts, " "), Maybe(" / ", alpha))
            }
            Self::Mixed(space, first, share, second) => {
                write!(f, "color-mix(in {space}, {first} {share}%, {second})")
            }
            Self::Malformed(colour) => colour.fmt(f),
        }
    }
}

impl Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Link(link) => link.fmt(f),
            Self::None => f.write_str("none"),
            Self::Gradient(start, stops) => write!(f, "{start}{})", Joined(stops, ", ")),
            Self::Set(low, high) => write!(f, "image-set({low} 1x, {high} 2dppx)"),
        }
    }
}

impl Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)?;
        self.1.iter().try_for_each(|position| write!(f, " {position}%"))
    }
}

impl Display for Transform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Translate(x, y) => write!(f, "translate({x}, {y})"),
            Self::Scale(factors) => write!(f, "scale({})", Joined(factors, ", ")),
            Self::Turn(start, angle) => write!(f, "{start}{angle})"),
            Self::Matrix(entries) => write!(f, "matrix({})", Joined(entries, ", ")),
            Self::Perspective(distance) => write!(f, "perspective({distance})"),
        }
    }
}

impl Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Amount(function, amount) => write!(f, "{function}({amount})"),
            Self::Blur(radius) => write!(f, "blur({radius}px)"),
            Self::HueRotate(angle) => write!(f, "hue-rotate({angle})"),
            Self::DropShadow(lengths, colour) => {
                write!(f, "drop-shadow({}px {colour})", Joined(lengths, "px "))
            }
        }
    }
}

impl Display for Easing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => name.fmt(f),
            Self::Bezier(points) => write!(f, "cubic-bezier({})", Joined(points, ", ")),
            Self::Steps(count, position) => write!(f, "steps({count}, {position})"),
        }
    }
}

words! {
    pub(crate) LengthUnit = "px px px px % % % em em rem ex ch lh pt pc cm mm in Q vw vh vmin vmax vi vb
        dvh cqw PX";
    pub(crate) AnyUnit = "|deg|s|Hz|kHz|dpi|fr|foo|e|%%|\\70x|px2" by '|';
    pub(crate) AngleUnit = "deg deg grad rad turn";
    pub(crate) TimeUnit = "s ms";
    pub(crate) MathFunction = "calc calc calc abs -webkit-calc";
    pub(crate) Additive = "+ -";
    pub(crate) Multiplicative = "*|/| * | / " by '|';
    pub(crate) Comparison = "min max hypot mod rem round";
    pub(crate) Constant = "pi e infinity -infinity NaN";
    pub(crate) NumberFunction = "sin cos tan sqrt exp log sign";
    pub(crate) NamedColour = "red black white blue green yellow navy teal orange rebeccapurple
        lightgoldenrodyellow DarkSlateGrey transparent currentColor Canvas ButtonFace";
    pub(crate) ColourFunction =
        "rgb(|hsl(|hwb(|lab(|lch(|oklab(|oklch(|color(srgb |color(display-p3 |color(xyz " by '|';
    pub(crate) ColourSpace = "srgb|oklab|lch longer hue" by '|';
    pub(crate) MalformedColour = "#|#1|#12345|#ggg|#123456789|123456|ff0|rgb()|rgb(1,2)|rgb(1,2%,3)|\
        rgb(999,-9,1e9)|rgba(1,2,3,4,5)|hsl(-720,200%,-1%)|hsl(1,2,3)|nocolour" by '|';
    pub(crate) Gradient = "linear-gradient(|linear-gradient(to top left, |linear-gradient(45deg, |\
        repeating-linear-gradient(|radial-gradient(|radial-gradient(circle closest-side at 10% 2em, |\
        repeating-radial-gradient(1px 2px, |conic-gradient(from 1turn at center, " by '|';
    pub(crate) AngleFunction = "rotate(|rotateX(|rotateY(|skew(|skewX(|skewY(|rotate3d(1, 1, 0, " by '|';
    pub(crate) AmountFunction = "opacity brightness contrast grayscale invert saturate sepia";
    pub(crate) NamedEasing = "linear ease ease-in ease-out ease-in-out step-start step-end";
    pub(crate) StepPosition = "start end jump-none jump-both";
}
