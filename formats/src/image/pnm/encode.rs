//! Writes a [`Pnm`].

use super::{
    Field, Gap, Image, Kind, Line, Maxval, MaxvalValue, Pam, Plain, Pnm, Raster, RawStart,
    Spelling, Tuple,
};
use crate::parts::{Fill, Part, Put, Vast};
use crate::{Encode, Output};

/// Three samples of five digits and a space.
const LARGEST_PIXEL: usize = 18;

impl Encode for Pnm {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            let size = self.extent.fitting(out, LARGEST_PIXEL, usize::MAX);
            self.first.encode(out, size);
            for sequel in &self.rest {
                let part = sequel.repeated.map_or(Part::Once, Part::Many);
                part.write(out, |out| sequel.image.encode(out, sequel.size));
            }
        });
    }
}

impl Image {
    fn encode(&self, out: &mut Output, size @ [width, height]: [usize; 2]) {
        write!(out, "P{}", self.other_magic.unwrap_or(self.kind.magic()));
        let area = width * height;
        match &self.kind {
            Kind::Bitmap(raster) => {
                self.size(out, size);
                match raster {
                    Raster::Raw(start) => {
                        start.encode(out);
                        out.put(self.samples.bytes(width.div_ceil(8) * height));
                    }
                    Raster::Plain(plain) => {
                        plain.encode(out, &samples(self.samples, area, 1, false), plain.tight);
                    }
                }
            }
            Kind::Greymap(maxval, raster) => self.map(out, size, 1, maxval, raster),
            Kind::Pixmap(maxval, raster) => self.map(out, size, 3, maxval, raster),
            Kind::Arbitrary(pam) => pam.encode(out, self, size),
            Kind::Float { colour, scale } => {
                self.size(out, size);
                write!(out, "\n{scale}\n");
                out.put(self.samples.bytes(area * if *colour { 12 } else { 4 }));
            }
            Kind::XvThumbnail => {
                out.put(" 332\n#XVVERSION:Version 3.10\n#END_OF_COMMENTS\n");
                let [width, height] = Vast::or(self.vast, size, 32);
                self.width.number(out, width);
                self.height.encode(out, height);
                out.put(" 255\n");
                out.put(self.samples.bytes(area));
            }
        }
    }

    fn size(&self, out: &mut Output, size: [usize; 2]) {
        let [width, height] = Vast::or(self.vast, size, 32);
        self.width.encode(out, width);
        self.height.encode(out, height);
    }

    fn map(
        &self,
        out: &mut Output,
        size: [usize; 2],
        planes: usize,
        max: &Maxval,
        raster: &Raster,
    ) {
        let maxval = max.value.get();
        self.size(out, size);
        max.field.encode(out, maxval.into());
        let samples = samples(self.samples, size[0] * size[1] * planes, maxval, max.exceeded);
        match raster {
            Raster::Raw(start) => {
                start.encode(out);
                raw(out, &samples, maxval);
            }
            Raster::Plain(plain) => plain.encode(out, &samples, false),
        }
    }
}

fn samples(fill: Fill, count: usize, maxval: u16, may_exceed: bool) -> Vec<u16> {
    let levels = if may_exceed { 1 << 16 } else { u32::from(maxval) + 1 };
    fill.bytes(count)
        .into_iter()
        .map(|byte| ((u32::from(byte) * 0x101 * levels) >> 16) as u16)
        .collect()
}

fn raw(out: &mut Output, samples: &[u16], maxval: u16) {
    if maxval > 255 {
        samples.iter().for_each(|sample| out.be16(*sample));
    } else {
        out.extend(samples.iter().map(|sample| *sample as u8));
    }
}

impl Kind {
    fn magic(&self) -> char {
        match self {
            Self::Bitmap(Raster::Plain(_)) => '1',
            Self::Greymap(_, Raster::Plain(_)) => '2',
            Self::Pixmap(_, Raster::Plain(_)) => '3',
            Self::Bitmap(Raster::Raw(_)) => '4',
            Self::Greymap(_, Raster::Raw(_)) => '5',
            Self::Pixmap(_, Raster::Raw(_)) => '6',
            Self::Arbitrary(_) | Self::XvThumbnail => '7',
            Self::Float { colour: true, .. } => 'F',
            Self::Float { colour: false, .. } => 'f',
        }
    }
}

impl RawStart {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Newline => out.push(b'\n'),
            Self::Space => out.push(b' '),
            Self::Comment(text) => write!(out, "#{text}\n\n"),
            Self::CrLf => out.put("\r\n"),
            Self::Nothing => {}
        }
    }
}

impl Plain {
    fn encode(&self, out: &mut Output, samples: &[u16], tight: bool) {
        let is_bitmap = samples.iter().all(|sample| *sample <= 1);
        for (at, &sample) in samples.iter().enumerate() {
            if at == self.per_line {
                self.gap.encode(out);
            } else if at % self.per_line == 0 {
                out.push(b'\n');
            } else if !tight {
                out.push(b' ');
            }
            // Each digit of a bitmap is a pixel, so none may have zeros before it.
            let is_padded = matches!(self.middle.spelling, Spelling::LeadingZeros(_));
            if at == samples.len() / 2 && !(is_bitmap && is_padded) {
                self.middle.number(out, sample.into());
            } else {
                write!(out, "{sample}");
            }
        }
        out.push(b'\n');
    }
}

impl MaxvalValue {
    fn get(self) -> u16 {
        match self {
            Self::One => 1,
            Self::FullByte => 255,
            Self::FullWord => 65535,
            Self::Byte(value) | Self::Word(value) => value,
        }
    }
}

impl Field {
    fn encode(&self, out: &mut Output, actual: usize) {
        self.gap.encode(out);
        self.number(out, actual);
    }

    fn number(&self, out: &mut Output, actual: usize) {
        let value = self.value.u32(actual);
        match self.spelling {
            Spelling::Shortest => write!(out, "{value}"),
            Spelling::LeadingZeros(zeros) => write!(out, "{}{value}", "0".repeat(zeros)),
            Spelling::EndlessZeros(times) => {
                Part::Many(times).write(out, |out| out.push(b'0'));
                write!(out, "{value}");
            }
            Spelling::Wide(boundary) => write!(out, "{}", boundary.value(64)),
            Spelling::Affixed((before, after)) => write!(out, "{before}{value}{after}"),
            Spelling::Missing => {}
        }
    }

    /// A line of a PAM header, where a comment cannot come between the name and the number.
    fn line(&self, out: &Output, name: &str, actual: usize) -> Vec<u8> {
        out.nested(|out| {
            match self.gap {
                Gap::Comment(_) | Gap::LongComment(_) | Gap::ManyComments(_) => {
                    self.gap.encode(out);
                    write!(out, "{name} ");
                }
                Gap::Space | Gap::Newline => write!(out, "{name} "),
                Gap::Mixed(_) | Gap::FormFeed => write!(out, " {name}\t "),
                Gap::Nothing => out.put(name),
            }
            self.number(out, actual);
            out.push(b'\n');
        })
    }
}

impl Gap {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Space => out.push(b' '),
            Self::Newline => out.push(b'\n'),
            Self::Mixed(space) => out.put(space),
            Self::Comment(text) => write!(out, "\n#{text}\n"),
            Self::FormFeed => out.put("\x0b\x0c"),
            Self::LongComment(times) => {
                out.push(b'\n');
                Part::Many(*times).write(out, |out| out.push(b'#'));
                out.push(b'\n');
            }
            Self::ManyComments(times) => Part::Many(*times).write(out, |out| out.put("\n# more\n")),
            Self::Nothing => {}
        }
    }
}

impl Pam {
    fn encode(&self, out: &mut Output, image: &Image, [width, height]: [usize; 2]) {
        let depth = self.tuple.planes() + usize::from(self.alpha);
        let maxval =
            if let Tuple::BlackAndWhite = self.tuple { 1 } else { self.maxval.value.get() };
        let stated = Vast::or(image.vast, [width, height], 32);
        let mut lines = vec![
            image.width.line(out, "WIDTH", stated[0]),
            image.height.line(out, "HEIGHT", stated[1]),
            self.depth.line(out, "DEPTH", depth),
            self.maxval.field.line(out, "MAXVAL", maxval.into()),
            out.nested(|out| self.tuple.encode(out, if self.alpha { "_ALPHA" } else { "" })),
        ];
        lines.extend(self.extra_lines.iter().map(|line| out.nested(|out| line.encode(out))));
        lines.rotate_left(self.first_line);
        self.order.apply(&mut lines);
        out.push(b'\n');
        out.put(lines.concat());
        if !self.unended {
            out.put("ENDHDR\n");
        }
        let count = width * height * depth;
        raw(out, &samples(image.samples, count, maxval, self.maxval.exceeded), maxval);
    }
}

impl Tuple {
    fn planes(&self) -> usize {
        match self {
            Self::BlackAndWhite | Self::Grayscale | Self::LongName(_) => 1,
            Self::Rgb => 3,
            Self::Cmyk => 4,
            Self::Other { depth, .. } | Self::Mismatched { depth, .. } => *depth,
        }
    }

    fn encode(&self, out: &mut Output, suffix: &str) {
        let name = match self {
            Self::BlackAndWhite => "BLACKANDWHITE",
            Self::Grayscale => "GRAYSCALE",
            Self::Rgb => "RGB",
            Self::Cmyk => "CMYK",
            Self::Mismatched { name, .. } => name,
            Self::LongName(times) => &"X".repeat(times.fitting(out, 1)),
            Self::Other { name, .. } => {
                return name.iter().for_each(|word| writeln!(out, "TUPLTYPE {word}"));
            }
        };
        writeln!(out, "TUPLTYPE {name}{suffix}");
    }
}

impl Line {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Blank => out.push(b'\n'),
            Self::Comment(text) => writeln!(out, "#{text}"),
            Self::Unknown(name, value) => writeln!(out, "{name} {value}"),
            Self::EmptyTupleType => out.put("TUPLTYPE\n"),
            Self::ManyTupleTypes(times) => {
                Part::Many(*times).write(out, |out| out.put("TUPLTYPE X\n"))
            }
        }
    }
}
