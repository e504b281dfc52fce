//! Writes tags and their content.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};

use super::Encoder;
use crate::data::cbor::head::{self, ARRAY, BYTES, MAP, NULL, SIMPLE, TAG, TEXT, UNSIGNED};
use crate::data::cbor::tags::{
    Address, Bignum, Cose, CoseKind, Mantissa, Reference, Scale, Seconds, Tagged, TypedArray,
};
use crate::data::cbor::{Item, Length, Width};
use crate::data::shared::Keys;
use crate::parts::Index;

const SHAREABLE: u64 = 28;
const SHARED: u64 = 29;
const WEB_TOKEN: u64 = 61;

impl Encoder<'_> {
    pub(super) fn tagged(&mut self, width: Width, tagged: &Tagged) {
        if let Some(number) = self.tag_number(tagged) {
            head::put(self.out, TAG, number, width.bytes());
        }
        match tagged {
            Tagged::DateTime(time) => self.text(&time.to_string()),
            Tagged::Epoch(seconds) => self.seconds(*seconds),
            Tagged::Date(date) => self.text(&date.to_string()),
            Tagged::Days(days) => self.signed((*days).into()),
            Tagged::ExtendedTime(seconds, power, fraction) => {
                self.extended_time(*seconds, *power, fraction.value(64));
            }
            Tagged::Bignum(bignum) => self.byte_string(&bignum.magnitude),
            Tagged::Scaled { exponent, mantissa, .. } => {
                self.head(ARRAY, 2);
                match *exponent {
                    Scale::Moderate(exponent) => self.signed(exponent.into()),
                    Scale::Vast(exponent) => self.integer(exponent),
                }
                self.mantissa(mantissa);
            }
            Tagged::Rational(numerator, denominator) => {
                self.head(ARRAY, 2);
                self.mantissa(numerator);
                self.head(UNSIGNED, denominator.value(64));
            }
            Tagged::Embedded(item) => self.embedded(item),
            Tagged::ExpectedEncoding(_, item)
            | Tagged::Unassigned(_, item)
            | Tagged::Mismatched(_, item)
            | Tagged::Invalid(_, item) => self.item(item),
            Tagged::Uri(host, path) => self.text(&format!("https://{host}.invalid/{path}")),
            Tagged::Base64 { is_url_safe, data } => {
                let engine = if *is_url_safe { &BASE64_URL_SAFE_NO_PAD } else { &BASE64_STANDARD };
                self.text(&engine.encode(data.bytes()));
            }
            Tagged::RegularExpression(word, quantifier) => {
                self.text(&format!("({word}){quantifier}"));
            }
            Tagged::MimeMessage(name, body) => self.text(&format!("X-{name}: 1\r\n\r\n{body}")),
            Tagged::Uuid(fill, len) => self.string(BYTES, &fill.bytes(len.u8(16).into())),
            Tagged::InLanguage(language, text) => {
                self.head(ARRAY, 2);
                self.text(language.0);
                self.text(text);
            }
            Tagged::Address(address) => self.address(address),
            Tagged::Set(length, items) => {
                let (start, mut keys) = (self.out.len(), Keys::default());
                let new =
                    items.iter().filter(|item| self.distinct(&mut keys, |it| it.isolated(item)));
                let count = new.count();
                self.enclose(ARRAY, *length, start, count);
            }
            Tagged::TypedArray(array) => self.typed_array(array),
            Tagged::Cose(message) => self.cose(message),
            Tagged::Shareable(item) if self.is_isolated => self.item(item),
            Tagged::Shareable(item) => {
                let number = self.shareable.len();
                self.shareable.push(false);
                self.item(item);
                self.shareable[number] =
                    matches!(item, Item::Text(_) | Item::Array(..) | Item::Map(..));
            }
            Tagged::Shared(reference) => self.index(self.shared(*reference)),
            Tagged::StringNamespace(length, words, items) => {
                let (start, outer) = (self.out.len(), self.strings.replace(0));
                words.iter().for_each(|word| self.text(word));
                items.iter().for_each(|item| self.item(item));
                self.enclose(ARRAY, *length, start, words.len() + items.len());
                self.strings = outer;
            }
            Tagged::StringReference(index) => self.index(self.string_reference(*index)),
            Tagged::Doubling(levels) => self.chain((*levels).into(), 2),
            Tagged::Chain(times) => self.chain(times.fitting(self.out, 10), 1),
            Tagged::Cycle => {
                self.head(ARRAY, 1);
                self.head(TAG, SHARED);
                self.head(UNSIGNED, self.shareable.len() as u64);
                self.shareable.push(true);
            }
        }
    }

    /// `None` for what can have no tag in this place.
    fn tag_number(&self, tagged: &Tagged) -> Option<u64> {
        Some(match tagged {
            Tagged::DateTime(_) => 0,
            Tagged::Epoch(_) => 1,
            Tagged::Date(_) => 1004,
            Tagged::Days(_) => 100,
            Tagged::ExtendedTime(..) => 1001,
            Tagged::Bignum(bignum) => bignum.tag_number(),
            Tagged::Scaled { is_binary, .. } => 4 + u64::from(*is_binary),
            Tagged::Rational(..) => 30,
            Tagged::Embedded(_) => 24,
            Tagged::ExpectedEncoding(number, _) => (*number).into(),
            Tagged::Uri(..) => 32,
            Tagged::Base64 { is_url_safe, .. } => 34 - u64::from(*is_url_safe),
            Tagged::RegularExpression(..) => 35,
            Tagged::MimeMessage(..) => 36,
            Tagged::Uuid(..) => 37,
            Tagged::InLanguage(..) => 38,
            Tagged::Address(it) if self.has_older_tag(it) => {
                260 + u64::from(it.host_bits.is_some())
            }
            Tagged::Address(address) => 52 + 2 * u64::from(address.is_version_6),
            Tagged::Set(..) => 258,
            Tagged::TypedArray(array) => {
                40 + 1000 * u64::from(array.dimensions.as_ref()?.is_column_major)
            }
            Tagged::Cose(message) => message.is_web_token.then_some(WEB_TOKEN)?,
            Tagged::Shareable(_) if self.is_isolated => return None,
            Tagged::Shareable(_) | Tagged::Cycle => SHAREABLE,
            Tagged::Shared(reference) => self.shared(*reference).and(Some(SHARED))?,
            Tagged::StringNamespace(..) => 256,
            Tagged::StringReference(index) => self.string_reference(*index).and(Some(25))?,
            Tagged::Unassigned(number, _) => (*number).into(),
            Tagged::Doubling(_) | Tagged::Chain(_) => return None,
            Tagged::Mismatched(number, _) => (*number).into(),
            Tagged::Invalid(power, _) => u64::MAX >> (64 - (8 << power)),
        })
    }

    fn text(&mut self, text: &str) {
        self.string(TEXT, text.as_bytes());
    }

    fn embedded(&mut self, item: &Item) {
        let bytes = self.out.nested(|out| Encoder::new(out).item(item));
        self.string(BYTES, &bytes);
    }

    fn seconds(&mut self, seconds: Seconds) {
        match seconds {
            Seconds::Whole(seconds) => self.signed(seconds.into()),
            Seconds::Fractional(ticks) => {
                head::put(self.out, SIMPLE, (ticks as f64 / 1024.0).to_bits(), 8);
            }
            Seconds::Distant(seconds) => self.integer(seconds),
        }
    }

    /// RFC 9581 allows the key of a fraction only beside whole seconds.
    fn extended_time(&mut self, seconds: Seconds, power: u8, fraction: u64) {
        const BASE_TIME: i64 = 1;

        let is_whole = !matches!(seconds, Seconds::Fractional(_));
        self.head(MAP, 1 + u64::from(is_whole));
        self.signed(BASE_TIME);
        self.seconds(seconds);
        if is_whole {
            self.signed(-3 * i64::from(power));
            self.head(UNSIGNED, fraction);
        }
    }

    fn mantissa(&mut self, mantissa: &Mantissa) {
        match mantissa {
            Mantissa::Integer(integer) => self.integer(*integer),
            Mantissa::Bignum(bignum) => {
                self.head(TAG, bignum.tag_number());
                self.byte_string(&bignum.magnitude);
            }
        }
    }

    /// The older form of a network is a map, which cbor2 refuses inside a key.
    fn has_older_tag(&self, address: &Address) -> bool {
        address.has_older_tag && !self.is_isolated
    }

    fn address(&mut self, address: &Address) {
        let network: &[u8] = if address.is_version_6 {
            b"\x20\x01\x0d\xb8\0\0\0\0\0\0\0\0\0\0\0"
        } else {
            &[192, 0, 2]
        };
        let mut bytes = [network, &[address.host]].concat();
        let bits = 8 * bytes.len() as u64;
        bytes.resize(address.len.u8(bytes.len()).into(), 0);
        // RFC 9164 calls an address that is followed by the length of its prefix an interface.
        match address.host_bits {
            Some(_) if self.has_older_tag(address) => self.head(MAP, 1),
            Some(_) => self.head(ARRAY, 2),
            None => {}
        }
        self.string(BYTES, &bytes);
        if let Some(host_bits) = address.host_bits {
            self.head(UNSIGNED, bits.wrapping_sub(host_bits.value(64)));
        }
    }

    fn typed_array(&mut self, array: &TypedArray) {
        let [rows, columns] = [array.rows, array.columns].map(usize::from);
        if let Some(dimensions) = &array.dimensions {
            self.head(ARRAY, 2);
            self.head(ARRAY, 2);
            self.head(UNSIGNED, dimensions.rows.u64(rows));
            self.head(UNSIGNED, dimensions.columns.u64(columns));
        }
        // Signed bytes have no little-endian form, and its number is reserved.
        let kind = if array.kind == 12 { 8 } else { array.kind };
        let width = 1 << (kind / 16 + kind % 4);
        self.head(TAG, 64 + u64::from(kind));
        self.string(
            BYTES,
            &array.fill.bytes(array.len.of((rows * columns * width) as u64, 10) as usize),
        );
    }

    fn cose(&mut self, message: &Cose) {
        // AES-GCM with 128 bits, HMAC with SHA-256, and ECDSA with SHA-256.
        let (number, protected, proof_len) = match message.kind {
            CoseKind::Encrypt0 => (16, b"\xa1\x01\x01", None),
            CoseKind::Mac0 => (17, b"\xa1\x01\x05", Some(32)),
            CoseKind::Sign1 => (18, b"\xa1\x01\x26", Some(64)),
        };
        self.head(TAG, number);
        self.head(ARRAY, 3 + u64::from(proof_len.is_some()));
        self.string(BYTES, protected);
        self.map(Length::Definite(Width::Preferred), &message.unprotected);
        match &message.payload {
            Some(payload) => self.embedded(payload),
            None => self.out.push(NULL),
        }
        if let Some(len) = proof_len {
            self.string(BYTES, &message.proof.bytes(len));
        }
    }

    fn index(&mut self, index: Option<u64>) {
        match index {
            Some(index) => self.head(UNSIGNED, index),
            None => self.out.push(NULL),
        }
    }

    fn shared(&self, reference: Reference) -> Option<u64> {
        match reference {
            Reference::Earlier(_) if self.is_isolated => None,
            Reference::Earlier(position) => {
                let usable = self.shareable.iter().zip(0..).filter(|(is_usable, _)| **is_usable);
                usable.map(|(_, number)| number).cycle().nth(position.into())
            }
            Reference::Any(index) => Some(index.of(self.shareable.len(), 64)),
            Reference::Ahead => Some(self.shareable.len() as u64),
        }
    }

    fn string_reference(&self, index: Index) -> Option<u64> {
        let count = self.strings.filter(|_| !self.is_isolated).unwrap_or(0);
        (count > 0 || !matches!(index, Index::Within(_))).then(|| index.of(count, 64))
    }

    /// An array of shareable arrays, each of which refers so often to the one before it.
    fn chain(&mut self, levels: usize, references: u64) {
        self.head(ARRAY, levels as u64);
        for level in 0..levels {
            let references = if level == 0 { 0 } else { references };
            self.head(TAG, SHAREABLE);
            self.head(ARRAY, references);
            for _ in 0..references {
                self.head(TAG, SHARED);
                self.head(UNSIGNED, self.shareable.len() as u64 - 1);
            }
            self.shareable.push(true);
        }
    }
}

impl Bignum {
    fn tag_number(&self) -> u64 {
        2 + u64::from(self.is_negative)
    }
}
