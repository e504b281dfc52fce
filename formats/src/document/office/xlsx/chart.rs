//! Charts (§21.2).

use std::fmt::Display;

use quickfuzz_generate::Generate;

use super::super::content::int;
use super::super::drawingml::{self, ShapeProperties};
use super::super::package::tag;
use super::formula::{Numeral, Scope};
use super::reference::Area;
use crate::Output;
use crate::parts::{Claim, Index, Number, Unicode, words};

pub(super) const NAMESPACE: &str = "http://schemas.openxmlformats.org/drawingml/2006/chart";

#[derive(Generate)]
pub(super) struct Chart {
    #[generate(chance = 0.4)]
    title: Option<Unicode>,
    plot: Plot,
    #[generate(len = 1..=2)]
    series: Vec<Series>,
    axes: [Axis; 2],
    legend: Option<LegendPosition>,
    /// Where the plot is and how large, in percent of the chart.
    #[generate(chance = 0.3)]
    layout: Option<[Number<0, 50>; 4]>,
}

#[derive(Generate)]
enum Plot {
    Bar(BarDirection, Stacking),
    Line(Stacking),
    Area(Stacking),
    Radar,
    Scatter,
    Pie,
    Doughnut,
}

#[derive(Generate)]
struct Series {
    index: Claim,
    #[generate(chance = 0.3)]
    look: Option<Box<ShapeProperties>>,
    #[generate(chance = 0.3)]
    marker: Option<(MarkerSymbol, Number<2, 72>)>,
    #[generate(chance = 0.3)]
    labels: Option<LabelContent>,
    categories: Option<Source>,
    values: Source,
    #[generate(chance = 0.2)]
    trend: Option<(TrendType, Number<2, 6>)>,
}

/// Cells, and the values that they last had.
#[derive(Generate)]
struct Source {
    sheet: Index,
    area: Area,
    #[generate(len = 0..=3)]
    cache: Vec<(Numeral, Claim)>,
    count: Claim,
}

#[derive(Generate)]
struct Axis {
    /// The number of the other axis, and where this one crosses it.
    crossed: Claim,
    crossing: Crossing,
    orientation: AxisOrientation,
    #[generate(chance = 0.2)]
    logarithm: Option<Number<2, 10>>,
    #[generate(chance = 0.3)]
    maximum: Option<Numeral>,
    has_grid: bool,
    #[generate(chance = 0.2)]
    is_deleted: bool,
    ticks: [TickMark; 2],
    labels: TickLabelPosition,
}

words! {
    BarDirection = "col bar";
    Stacking = "standard stacked percentStacked";
    MarkerSymbol = "circle diamond square star none";
    LabelContent = "showVal showCatName showSerName showPercent";
    TickMark = "out in cross none";
    TickLabelPosition = "nextTo high low none";
    Crossing = "autoZero min max";
    AxisOrientation = "minMax maxMin";
    LegendPosition = "r l t b tr";
    TrendType = "linear exp log poly power movingAvg";
}

/// Most of a chart's properties are elements with one value.
fn property(out: &mut Output, name: &str, value: &dyn Display) {
    tag!(name, "val" = value).empty(out);
}

/// A paragraph of DrawingML (§21.1.2), in an element of this name.
pub(super) fn text_body(out: &mut Output, name: &str, text: &str) {
    tag!(name).around(out, |out| {
        tag!("a:bodyPr").empty(out);
        tag!("a:p").around(out, |out| tag!("a:r").around(out, |out| tag!("a:t").text(out, text)));
    });
}

impl Chart {
    pub fn write(&self, out: &mut Output, scope: Scope<'_>) {
        let chart = |out: &mut Output| {
            if let Some(title) = &self.title {
                tag!("title")
                    .around(out, |out| tag!("tx").around(out, |out| text_body(out, "rich", title)));
            }
            tag!("plotArea").around(out, |out| self.plot_area(out, scope));
            if let Some(position) = &self.legend {
                tag!("legend").around(out, |out| property(out, "legendPos", position));
            }
        };
        tag!("chartSpace", "xmlns" = NAMESPACE, "xmlns:a" = drawingml::NAMESPACE)
            .around(out, |out| tag!("chart").around(out, chart));
    }

    fn plot_area(&self, out: &mut Output, scope: Scope<'_>) {
        let (name, properties, axes): (_, &[_], &[_]) = match self.plot {
            Plot::Bar(direction, stacking) => (
                "barChart",
                &[("barDir", direction.0), ("grouping", stacking.0)],
                &["catAx", "valAx"],
            ),
            Plot::Line(stacking) => {
                ("lineChart", &[("grouping", stacking.0)], &["dateAx", "valAx"])
            }
            Plot::Area(stacking) => ("areaChart", &[("grouping", stacking.0)], &["catAx", "valAx"]),
            Plot::Radar => ("radarChart", &[("radarStyle", "marker")], &["catAx", "valAx"]),
            Plot::Scatter => ("scatterChart", &[("scatterStyle", "lineMarker")], &["valAx"; 2]),
            Plot::Pie => ("pieChart", &[], &[]),
            Plot::Doughnut => ("doughnutChart", &[], &[]),
        };
        if let Some(shares) = self.layout {
            let edges = |out: &mut Output| {
                for (name, share) in ["x", "y", "w", "h"].into_iter().zip(shares) {
                    property(out, name, &(int(share) as f64 / 100.0));
                }
            };
            tag!("layout").around(out, |out| tag!("manualLayout").around(out, edges));
        }
        tag!(name).around(out, |out| {
            properties.iter().for_each(|(name, value)| property(out, name, value));
            for (at, series) in self.series.iter().enumerate() {
                tag!("ser").around(out, |out| series.write(out, at, &self.plot, scope));
            }
            (1..=axes.len()).for_each(|id| property(out, "axId", &id));
        });
        for ((id, name), axis) in (1..).zip(axes).zip(&self.axes) {
            tag!(name).around(out, |out| axis.write(out, id));
        }
    }
}

impl Series {
    fn write(&self, out: &mut Output, position: usize, plot: &Plot, scope: Scope<'_>) {
        property(out, "idx", &self.index.u32(position));
        property(out, "order", &self.index.u32(position));
        self.look.iter().for_each(|look| tag!("spPr").around(out, |out| look.write(out, [0; 2])));
        let has_points = matches!(plot, Plot::Line(_) | Plot::Radar | Plot::Scatter);
        if let Some((symbol, size)) = self.marker.filter(|_| has_points) {
            tag!("marker").around(out, |out| {
                property(out, "symbol", &symbol);
                property(out, "size", &int(size));
            });
        }
        self.labels
            .inspect(|content| tag!("dLbls").around(out, |out| property(out, content.0, &1)));
        let may_have_trend = !matches!(plot, Plot::Radar | Plot::Pie | Plot::Doughnut);
        if let Some((kind, degree)) = self.trend.filter(|_| may_have_trend) {
            tag!("trendline").around(out, |out| {
                property(out, "trendlineType", &kind);
                property(out, if kind.0 == "poly" { "order" } else { "period" }, &int(degree));
            });
        }
        let [x, y] = if matches!(plot, Plot::Scatter) { ["xVal", "yVal"] } else { ["cat", "val"] };
        self.categories.iter().for_each(|it| tag!(x).around(out, |out| it.write(out, scope)));
        tag!(y).around(out, |out| self.values.write(out, scope));
    }
}

impl Source {
    fn write(&self, out: &mut Output, scope: Scope<'_>) {
        tag!("numRef").around(out, |out| {
            tag!("f").text(out, &format!("{}!{}", scope.sheet(self.sheet), self.area.absolute()));
            tag!("numCache").around(out, |out| {
                property(out, "ptCount", &self.count.u32(self.cache.len()));
                for (at, (value, index)) in self.cache.iter().enumerate() {
                    tag!("pt", "idx" = index.u32(at))
                        .around(out, |out| tag!("v").text(out, &value.to_string()));
                }
            });
        });
    }
}

impl Axis {
    /// `id` is 1 or 2.
    fn write(&self, out: &mut Output, id: usize) {
        property(out, "axId", &id);
        tag!("scaling").around(out, |out| {
            self.logarithm.inspect(|base| property(out, "logBase", &int(*base)));
            property(out, "orientation", &self.orientation);
            self.maximum.inspect(|maximum| property(out, "max", maximum));
        });
        property(out, "delete", &u8::from(self.is_deleted));
        property(out, "axPos", &if id == 1 { "b" } else { "l" });
        if self.has_grid {
            tag!("majorGridlines").empty(out);
        }
        property(out, "majorTickMark", &self.ticks[0]);
        property(out, "minorTickMark", &self.ticks[1]);
        property(out, "tickLblPos", &self.labels);
        property(out, "crossAx", &self.crossed.u32(3 - id));
        property(out, "crosses", &self.crossing);
    }
}
