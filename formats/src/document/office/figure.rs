//! The outline of a shape of one's own. DrawingML, VML and OpenDocument each have a notation for
//! it. Its points lie in a box of 100 by 100.

use quickfuzz_generate::Generate;

use super::content::int;
use crate::parts::{Index, Number};

#[derive(Generate)]
pub(super) struct Figure {
    /// What a handle of the shape changes.
    pub adjustment: Number<0, 100>,
    #[generate(len = 0..=2)]
    guides: Vec<Guide>,
    /// A further guide is worked out from itself, and the outline starts there.
    #[generate(lie, weight = 3, alias = "Shape::Custom::is_circular")]
    is_circular: bool,
    start: Vertex,
    #[generate(len = 1..=3, alias = "Inline::Shape::points")]
    steps: Vec<PathStep>,
    pub is_closed: bool,
}

/// A number that is worked out from the shape's size and from earlier guides.
#[derive(Generate)]
struct Guide(GuideOperator, [GuideTerm; 3]);

#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| *source.pick(OPERATORS))]
pub(super) struct GuideOperator {
    pub drawing_ml: &'static str,
    pub vml: &'static str,
    /// A function, or the signs between the terms.
    pub open_document: &'static str,
    terms: usize,
}

const OPERATORS: &[GuideOperator] = {
    const fn named(
        [drawing_ml, vml, open_document]: [&'static str; 3],
        terms: usize,
    ) -> GuideOperator {
        GuideOperator { drawing_ml, vml, open_document, terms }
    }
    &[
        named(["+-", "sum", "+-"], 3),
        named(["*/", "prod", "*/"], 3),
        named(["?:", "if", "if"], 3),
        named(["min", "min", "min"], 2),
        named(["max", "max", "max"], 2),
        named(["at2", "atan2", "atan2"], 2),
        named(["abs", "abs", "abs"], 1),
        named(["sqrt", "sqrt", "sqrt"], 1),
    ]
};

#[derive(Clone, Copy, Generate)]
enum GuideTerm {
    Ordinate(Ordinate),
    Width,
    Height,
    Adjustment,
}

#[derive(Clone, Copy, Generate)]
enum Ordinate {
    #[generate(weight = 3)]
    Literal(Number<0, 100>),
    Guide(Index),
}

type Vertex = [Ordinate; 2];

#[derive(Generate)]
enum PathStep {
    Move(Vertex),
    #[generate(weight = 2)]
    Line(Vertex),
    Quadratic([Vertex; 2]),
    Cubic([Vertex; 3]),
}

/// The names that one format has for what a figure refers to.
pub(super) struct Notation {
    pub width: &'static str,
    pub height: &'static str,
    pub adjustment: &'static str,
    /// Before a guide's number.
    pub guide: &'static str,
    /// Of a move, a line, a quadratic curve and a cubic one.
    pub commands: [&'static str; 4],
}

impl Figure {
    /// The operator and the terms of each guide.
    pub fn guides(&self, notation: &Notation) -> Vec<(GuideOperator, Vec<String>)> {
        let guide = |(earlier, Guide(operator, terms)): (usize, &Guide)| {
            let terms = terms[..operator.terms].iter().map(|term| match term {
                GuideTerm::Ordinate(ordinate) => ordinate.text(notation, earlier),
                GuideTerm::Width => notation.width.to_owned(),
                GuideTerm::Height => notation.height.to_owned(),
                GuideTerm::Adjustment => notation.adjustment.to_owned(),
            });
            (*operator, terms.collect())
        };
        let circular = self.is_circular.then(|| (OPERATORS[0], vec![self.circular(notation); 3]));
        self.guides.iter().enumerate().map(guide).chain(circular).collect()
    }

    /// The command and the ordinates of each step.
    pub fn path(&self, notation: &Notation) -> Vec<(&'static str, Vec<String>)> {
        let [move_to, line_to, quadratic_to, cubic_to] = notation.commands;
        let texts = |ordinates: &[Ordinate]| -> Vec<_> {
            ordinates.iter().map(|it| it.text(notation, self.guides.len())).collect()
        };
        let start =
            if self.is_circular { vec![self.circular(notation); 2] } else { texts(&self.start) };
        let steps = self.steps.iter().map(|step| match step {
            PathStep::Move(to) => (move_to, texts(to)),
            PathStep::Line(to) => (line_to, texts(to)),
            PathStep::Quadratic(points) => (quadratic_to, texts(points.as_flattened())),
            PathStep::Cubic(points) => (cubic_to, texts(points.as_flattened())),
        });
        [(move_to, start)].into_iter().chain(steps).collect()
    }

    fn circular(&self, notation: &Notation) -> String {
        format!("{}{}", notation.guide, self.guides.len())
    }
}

impl Ordinate {
    fn text(self, notation: &Notation, guides: usize) -> String {
        match self {
            Self::Literal(number) => int(number).to_string(),
            Self::Guide(Index::Within(number)) if guides == 0 => (number % 100).to_string(),
            Self::Guide(index) => format!("{}{}", notation.guide, index.of(guides, 16)),
        }
    }
}
