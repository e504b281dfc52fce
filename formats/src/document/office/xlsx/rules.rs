//! Conditional formats (§18.3.1.18) and the validation of data (§18.3.1.32).

use quickfuzz_generate::Generate;

use super::super::content::int;
use super::super::package::tag;
use super::formula::{Formula, Scope};
use super::reference::Area;
use super::sheet::Book;
use super::styles::CellColour;
use crate::Output;
use crate::parts::{Claim, Index, Number, Part, Phrase, Word, words};

#[derive(Generate)]
pub(super) struct ConditionalFormat {
    #[generate(len = 1..=2)]
    areas: Vec<Area>,
    priority: Claim,
    difference: Index,
    rule: Rule,
}

#[derive(Generate)]
enum Rule {
    Expression(Formula),
    CellIs(Test),
    Text(TextTest, Word),
    Plain(PlainTest),
    Top(Number<1, 10>),
    TimePeriod(TimePeriod),
    ColourScale(#[generate(len = 2..=3)] Vec<(Threshold, CellColour)>),
    DataBar([Threshold; 2], CellColour),
    /// The name begins with the number of icons, each of which has a threshold.
    IconSet(IconSet, Threshold),
}

#[derive(Generate)]
enum Test {
    Comparison(Relation, Formula),
    Interval(IntervalRelation, [Formula; 2]),
}

/// §18.3.1.11.
#[derive(Generate)]
struct Threshold {
    kind: ThresholdKind,
    value: Number<0, 100>,
    presence: Part,
}

#[derive(Generate)]
pub(super) struct Validation {
    area: Area,
    constraint: Constraint,
    #[generate(chance = 0.4)]
    error: Option<(ErrorStyle, Phrase)>,
}

#[derive(Generate)]
enum Constraint {
    Typed(ValidatedType, Test),
    List([Word; 2]),
    Custom(Formula),
}

words! {
    Relation = "equal notEqual lessThan lessThanOrEqual greaterThan greaterThanOrEqual";
    IntervalRelation = "between notBetween";
    TextTest = "containsText notContainsText beginsWith endsWith";
    PlainTest = "duplicateValues uniqueValues aboveAverage containsBlanks notContainsErrors";
    TimePeriod = "today yesterday last7Days thisWeek nextMonth";
    IconSet = "3Arrows 3TrafficLights1 3Symbols 4Rating 4RedToBlack 5Quarters";
    ThresholdKind = "num percent percentile min max formula";
    ErrorStyle = "stop warning information";
    ValidatedType = "whole decimal date time textLength";
}

impl ConditionalFormat {
    pub fn write(&self, out: &mut Output, priority: usize, book: &Book<'_>) {
        let typed = |kind| {
            let difference = book.styles.difference(self.difference);
            tag!(
                "cfRule",
                "type" = kind,
                "priority" = self.priority.u32(priority),
                "dxfId" = difference
            )
        };
        let rule = |out: &mut Output| match &self.rule {
            Rule::Expression(formula) => {
                typed("expression")
                    .around(out, |out| formula.write(out, tag!("formula"), book.scope));
            }
            Rule::CellIs(test) => typed("cellIs")
                .attr("operator", test.operator())
                .around(out, |out| test.write(out, ["formula"; 2], book.scope)),
            Rule::Text(test, text) => typed(test.0).attr("text", text).empty(out),
            Rule::Plain(test) => typed(test.0).empty(out),
            Rule::Top(rank) => typed("top10").attr("rank", int(*rank)).empty(out),
            Rule::TimePeriod(period) => typed("timePeriod").attr("timePeriod", period).empty(out),
            Rule::ColourScale(stops) => typed("colorScale").around(out, |out| {
                tag!("colorScale").around(out, |out| {
                    stops.iter().for_each(|(threshold, _)| threshold.write(out));
                    stops.iter().for_each(|(_, colour)| colour.write(out, "color"));
                });
            }),
            Rule::DataBar(thresholds, colour) => typed("dataBar").around(out, |out| {
                tag!("dataBar").around(out, |out| {
                    thresholds.iter().for_each(|threshold| threshold.write(out));
                    colour.write(out, "color");
                });
            }),
            Rule::IconSet(icons, threshold) => typed("iconSet").around(out, |out| {
                let thresholds = |out: &mut Output| {
                    (b'0'..icons.0.as_bytes()[0]).for_each(|_| threshold.write(out))
                };
                tag!("iconSet", "iconSet" = icons).around(out, thresholds);
            }),
        };
        let areas: Vec<_> = self.areas.iter().map(Area::to_string).collect();
        tag!("conditionalFormatting", "sqref" = areas.join(" ")).around(out, rule);
    }
}

impl Threshold {
    fn write(&self, out: &mut Output) {
        self.presence
            .write(out, |out| tag!("cfvo", "type" = self.kind, "val" = int(self.value)).empty(out));
    }
}

impl Test {
    fn operator(&self) -> &'static str {
        match self {
            Self::Comparison(relation, _) => relation.0,
            Self::Interval(relation, _) => relation.0,
        }
    }

    /// Writes its operands, in elements of these names.
    fn write(&self, out: &mut Output, names: [&str; 2], scope: Scope<'_>) {
        let operands = match self {
            Self::Comparison(_, operand) => std::slice::from_ref(operand),
            Self::Interval(_, ends) => ends,
        };
        operands
            .iter()
            .zip(names)
            .for_each(|(operand, name)| operand.write(out, tag!(name), scope));
    }
}

impl Validation {
    pub fn write(&self, out: &mut Output, scope: Scope<'_>) {
        let mut start = tag!("dataValidation", "sqref" = self.area);
        if let Some((style, message)) = &self.error {
            start =
                start.attr("showErrorMessage", 1).attr("errorStyle", style).attr("error", message);
        }
        match &self.constraint {
            Constraint::Typed(kind, test) => start
                .attr("type", kind)
                .attr("operator", test.operator())
                .around(out, |out| test.write(out, ["formula1", "formula2"], scope)),
            Constraint::List([first, second]) => start
                .attr("type", "list")
                .around(out, |out| tag!("formula1").text(out, &format!("\"{first},{second}\""))),
            Constraint::Custom(formula) => {
                start
                    .attr("type", "custom")
                    .around(out, |out| formula.write(out, tag!("formula1"), scope));
            }
        }
    }
}
