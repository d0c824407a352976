//! Cutting a formula into words, numbers and symbols.

use trimtab_model::suggest::quoted;

use super::{Result, mistake};

const SYMBOLS: [&str; 15] = ["<=", ">=", "==", "+", "-", "*", "/", "(", ")", "[", "]", ",", ":", ";", "="];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Quoted,
    Number,
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub kind: Kind,
    /// As written, with any quotes.
    pub text: &'t str,
    pub at: usize,
}

impl Token<'_> {
    /// The name that it spells. Inside quotes, a doubled quote is one.
    pub fn name(self) -> String {
        match self.kind {
            Kind::Quoted => self.text[1..self.text.len() - 1].replace(&self.text[..1].repeat(2), &self.text[..1]),
            _ => self.text.into(),
        }
    }

    pub fn describe(self) -> String {
        if self.kind == Kind::End { "the end".into() } else { quoted(self.text) }
    }
}

/// The tokens of `text`, of which the last is [`Kind::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let at = text.len() - rest.len();
        let (kind, length) = match first {
            '\'' | '"' => match quoted_length(rest, first) {
                Some(length) => (Kind::Quoted, length),
                None => return mistake(at, "this quote is never closed"),
            },
            '0'..='9' | '.' => (Kind::Number, number_length(rest)),
            _ if is_in_word(first) => (Kind::Word, rest.find(|c| !is_in_word(c)).unwrap_or(rest.len())),
            _ => match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
                Some(symbol) => (Kind::Symbol, symbol.len()),
                None => return mistake(at, unexpected(first)),
            },
        };
        tokens.push(Token { kind, text: &rest[..length], at });
        rest = rest[length..].trim_start();
    }
    tokens.push(Token { kind: Kind::End, text: "", at: text.trim_end().len() });
    Ok(tokens)
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut end = 0;
    while text[end..].starts_with(quote) {
        end += text[end + 1..].find(quote)? + 2;
    }
    Some(end)
}

/// Letters are taken too, so that `10GB` is refused as a whole, and `1a` can be a name.
fn number_length(text: &str) -> usize {
    let is_exponent_sign = |at: usize, c| matches!(c, '+' | '-') && text[..at].ends_with(['e', 'E']);
    let mut characters = text.char_indices();
    characters.find(|&(at, c)| !(is_in_word(c) || c == '.' || is_exponent_sign(at, c))).map_or(text.len(), |end| end.0)
}

fn unexpected(c: char) -> String {
    let hint = match c {
        '<' | '>' | '!' | '≤' | '≥' => "; the comparisons are <=, >= and ==",
        '^' => "; write square(x) or power(x, p)",
        '%' => "; write a share as a number, such as 0.8",
        '&' => "; give each comparison a spec of its own",
        _ => "",
    };
    format!("unexpected {}{hint}", quoted(&c.to_string()))
}
