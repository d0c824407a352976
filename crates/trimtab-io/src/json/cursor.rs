//! The common forms of JSON's tokens. Escapes and long numbers go to `serde_json`.

use std::ops::Range;

/// A number with this many digits, and its power of ten, are exact as floats, so that their quotient is rounded once.
const EXACT_DIGITS: usize = 15;

/// Where a string starts and ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Span(u64);

impl Span {
    #[inline(always)]
    fn new(start: usize, end: usize) -> Self {
        Self(start as u64 | (end as u64) << 32)
    }

    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.0 as u32 as usize..(self.0 >> 32) as usize
    }
}

/// Each variant holds one word or none. Anything else would be written in pieces and read whole, which stalls the processor.
#[derive(Clone, Copy)]
pub(super) enum Found {
    Null,
    True,
    False,
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Text(Span),
    List,
    Map,
    /// The end of a list or map.
    Closing,
}

/// Reads within a window. Past its end, every byte is 0, which JSON allows nowhere.
pub(super) struct Cursor<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
    /// The strings that had escapes, without them. They will follow the window.
    pub unescaped: String,
}

impl Cursor<'_> {
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.bytes.get(self.at).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn peek_past_space(&mut self) -> u8 {
        loop {
            match self.peek() {
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                byte => return byte,
            }
        }
    }

    #[inline(always)]
    fn expect(&mut self, byte: u8) -> Option<()> {
        (self.peek() == byte || self.peek_past_space() == byte).then(|| self.at += 1)
    }

    /// Goes to the next item of a list or map, or else past its `closing` bracket. True for an item.
    #[inline(always)]
    pub fn advance(&mut self, is_first: bool, closing: u8) -> Option<bool> {
        let byte = self.peek_past_space();
        self.at += usize::from(byte == closing || !is_first);
        (byte == closing || byte == b',' || is_first).then_some(byte != closing)
    }

    #[inline(always)]
    pub fn key(&mut self) -> Option<Span> {
        self.expect(b'"')?;
        let key = self.string()?;
        self.expect(b':').map(|()| key)
    }

    #[inline(always)]
    pub fn value(&mut self) -> Option<Found> {
        let (token, word) = match self.peek_past_space() {
            b'"' => {
                self.at += 1;
                return self.string().map(Found::Text);
            }
            b'0'..=b'9' | b'-' => return self.number(),
            bracket @ (b'{' | b'[') => {
                self.at += 1;
                return Some(if bracket == b'{' { Found::Map } else { Found::List });
            }
            b't' => (Found::True, "true"),
            b'f' => (Found::False, "false"),
            b'n' => (Found::Null, "null"),
            _ => return None,
        };
        self.bytes[self.at..].starts_with(word.as_bytes()).then(|| self.at += word.len())?;
        Some(token)
    }

    /// The opening quote is behind.
    #[inline(always)]
    fn string(&mut self) -> Option<Span> {
        let start = self.at;
        while let Some(eight) = self.bytes[self.at..].first_chunk() {
            let special = special_bytes(u64::from_le_bytes(*eight));
            if special != 0 {
                self.at += special.trailing_zeros() as usize / 8;
                if self.peek() != b'"' {
                    break;
                }
                self.at += 1;
                return Some(Span::new(start, self.at - 1));
            }
            self.at += 8;
        }
        let first = self.bytes.len() + self.unescaped.len();
        self.at = unusual_string(self.bytes, start, &mut self.unescaped)?;
        Some(Span::new(first, self.bytes.len() + self.unescaped.len()))
    }

    /// Reads digits onto the end of `whole`, and counts them.
    #[inline(always)]
    fn digits(&mut self, whole: &mut u64) -> usize {
        let start = self.at;
        while let digit @ b'0'..=b'9' = self.peek() {
            *whole = whole.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            self.at += 1;
        }
        self.at - start
    }

    #[inline(always)]
    fn number(&mut self) -> Option<Found> {
        let (start, is_negative, mut whole) = (self.at, self.peek() == b'-', 0);
        self.at += usize::from(is_negative);
        let (first, before_point) = (self.peek(), self.digits(&mut whole));
        let after_point = (self.peek() == b'.').then(|| {
            self.at += 1;
            self.digits(&mut whole)
        });
        let is_plain = (before_point == 1 || (before_point > 1 && first != b'0'))
            && before_point + after_point.unwrap_or(0) <= EXACT_DIGITS
            && !matches!(self.peek(), b'e' | b'E');
        match after_point {
            None if is_plain && !is_negative => Some(Found::Unsigned(whole)),
            None if is_plain && whole > 0 => Some(Found::Signed(-(whole as i64))),
            Some(places @ 1..) if is_plain => {
                let size = whole as f64 / 10_u64.pow(places as u32) as f64;
                Some(Found::Float(if is_negative { -size } else { size }))
            }
            _ => {
                while matches!(self.peek(), b'0'..=b'9' | b'e' | b'E' | b'+' | b'-') {
                    self.at += 1;
                }
                unusual_number(&self.bytes[start..self.at])
            }
        }
    }
}

/// The lowest bit that is set is in the first of eight bytes that is a quote, a backslash or a control character.
#[inline(always)]
fn special_bytes(eight: u64) -> u64 {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    let below = |bytes: u64, limit: u8| bytes.wrapping_sub(each(limit)) & !bytes & each(0x80);
    below(eight, b' ') | below(eight ^ each(b'"'), 1) | below(eight ^ each(b'\\'), 1)
}

/// Adds the string whose text begins at `start` to `unescaped`, and gives the position past its closing quote.
#[inline(never)]
fn unusual_string(bytes: &[u8], start: usize, unescaped: &mut String) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_slice(&bytes[start - 1..]).into_iter::<String>();
    *unescaped += &values.next()?.ok()?;
    Some(start - 1 + values.byte_offset())
}

#[inline(never)]
fn unusual_number(written: &[u8]) -> Option<Found> {
    let number: serde_json::Number = serde_json::from_slice(written).ok()?;
    let whole = number.as_u64().map(Found::Unsigned).or(number.as_i64().map(Found::Signed));
    whole.or(number.as_f64().map(Found::Float))
}
