//! From the text of a formula to its tree.
//!
//! ```text
//! formula  = {"let" name "=" sum ";"} sum [("<=" | ">=" | "==") sum ["per" sum]]
//! sum      = product {("+" | "-") product}
//! product  = factor {("*" | "/") factor}
//! factor   = number | "-" factor | "(" sum ")" | word "(" argument {"," argument} [along] ")" | keys
//! argument = sum [":" sum]
//! along    = ("over" | "by") keys
//! keys     = name ["[" ["not"] name {"," name} "]"]
//! ```

use trimtab_model::limits::{MAX_FORMULA_DEPTH, MAX_FORMULA_LENGTH, MAX_FORMULA_TERMS, MAX_MAGNITUDE};

use super::token::{Kind, Token, tokens};
use super::{Result, mistake};

pub(super) struct Formula<'t> {
    pub definitions: Vec<(Token<'t>, Tree<'t>)>,
    pub left: Tree<'t>,
    /// The symbol and the right side.
    pub comparison: Option<(Token<'t>, Tree<'t>)>,
    pub unit: Option<Tree<'t>>,
}

pub(super) struct Tree<'t> {
    pub first: Token<'t>,
    pub form: Form<'t>,
}

pub(super) enum Form<'t> {
    Number(f64),
    Keys(Keys<'t>),
    Negated(Box<Tree<'t>>),
    /// Operators of one precedence, from left to right. It is flat, so that a long sum is not a deep tree.
    Chain(Box<Tree<'t>>, Vec<(Token<'t>, Tree<'t>)>),
    Pair(Box<[Tree<'t>; 2]>),
    Call(Call<'t>),
}

pub(super) struct Call<'t> {
    pub function: Token<'t>,
    pub arguments: Vec<Tree<'t>>,
    /// `over` or `by`, and what follows it.
    pub along: Option<(Token<'t>, Keys<'t>)>,
}

/// A name, and the items or groups that are listed after it.
pub(super) struct Keys<'t> {
    pub name: Token<'t>,
    pub listed: Vec<Token<'t>>,
    pub excludes: bool,
}

pub(super) fn formula(text: &str) -> Result<Formula<'_>> {
    if text.len() > MAX_FORMULA_LENGTH {
        return mistake(0, format!("the formula is longer than {MAX_FORMULA_LENGTH} bytes"));
    }
    let mut parser = Parser { tokens: tokens(text)?, next: 0, depth: 0, terms: 0, defined: Vec::new() };
    let mut definitions = Vec::new();
    while parser.take(&["let"]).is_some() {
        definitions.push(parser.definition()?);
    }
    let left = parser.sum()?;
    let comparison = parser.take(&["<=", ">=", "=="]).map(|symbol| Ok((symbol, parser.sum()?))).transpose()?;
    let unit = comparison.as_ref().and_then(|_| parser.take(&["per"])).map(|_| parser.sum()).transpose()?;
    match parser.peek() {
        Token { kind: Kind::End, .. } => Ok(Formula { definitions, left, comparison, unit }),
        Token { text: "=", at, .. } => mistake(at, "write == to compare, or start a definition with let"),
        Token { text: "<=" | ">=" | "==", at, .. } => mistake(at, "a formula has one comparison at most"),
        _ => parser.expected("an operator or the end"),
    }
}

struct Parser<'t> {
    tokens: Vec<Token<'t>>,
    next: usize,
    depth: usize,
    terms: usize,
    /// Each `let` name, and the terms that it stands for.
    defined: Vec<(String, usize)>,
}

impl<'t> Parser<'t> {
    fn definition(&mut self) -> Result<(Token<'t>, Tree<'t>)> {
        let (name, before) = (self.name(&[Kind::Word])?, self.terms);
        if self.defined.iter().any(|(known, _)| known == name.text) {
            return mistake(name.at, format!("{} is defined twice", name.describe()));
        }
        self.expect("=")?;
        let tree = self.sum()?;
        self.expect(";")?;
        self.defined.push((name.name(), self.terms - before));
        Ok((name, tree))
    }

    fn sum(&mut self) -> Result<Tree<'t>> {
        self.chain(&["+", "-"], |parser| parser.chain(&["*", "/"], Self::factor))
    }

    fn chain(&mut self, operators: &[&str], operand: fn(&mut Self) -> Result<Tree<'t>>) -> Result<Tree<'t>> {
        let (head, mut rest) = (operand(self)?, Vec::new());
        while let Some(operator) = self.take(operators) {
            rest.push((operator, operand(self)?));
        }
        Ok(if rest.is_empty() { head } else { Tree { first: head.first, form: Form::Chain(Box::new(head), rest) } })
    }

    fn factor(&mut self) -> Result<Tree<'t>> {
        let first = self.peek();
        let name = first.name();
        self.terms += self.defined.iter().find(|defined| defined.0 == name).map_or(1, |defined| defined.1);
        if self.terms > MAX_FORMULA_TERMS {
            return mistake(first.at, format!("the formula has more than {MAX_FORMULA_TERMS} terms"));
        }
        if self.depth > MAX_FORMULA_DEPTH {
            return mistake(first.at, format!("the formula is nested more than {MAX_FORMULA_DEPTH} deep"));
        }
        self.depth += 1;
        let form = match first.kind {
            Kind::Number => Form::Number(self.number()?),
            Kind::Word if self.tokens[self.next + 1].text == "(" => Form::Call(self.call()?),
            Kind::Word | Kind::Quoted => Form::Keys(self.keys()?),
            _ if self.take(&["-"]).is_some() => Form::Negated(Box::new(self.factor()?)),
            _ if self.take(&["("]).is_some() => {
                let inner = self.sum()?;
                self.expect(")")?;
                inner.form
            }
            _ => return self.expected("a number, a name or \"(\""),
        };
        self.depth -= 1;
        Ok(Tree { first, form })
    }

    fn number(&mut self) -> Result<f64> {
        let token = self.name(&[Kind::Number])?;
        match token.text.parse::<f64>() {
            Ok(number) if number <= MAX_MAGNITUDE => Ok(number),
            Ok(_) => mistake(token.at, format!("{} is too large: the limit is {MAX_MAGNITUDE:e}", token.describe())),
            Err(_) => mistake(token.at, format!("{} is not a number", token.describe())),
        }
    }

    fn call(&mut self) -> Result<Call<'t>> {
        let function = self.name(&[Kind::Word])?;
        self.expect("(")?;
        let arguments = self.list(Self::argument)?;
        let along = self.take(&["over", "by"]).map(|word| Ok((word, self.keys()?))).transpose()?;
        self.expect(")")?;
        Ok(Call { function, arguments, along })
    }

    fn argument(&mut self) -> Result<Tree<'t>> {
        let tree = self.sum()?;
        Ok(match self.take(&[":"]) {
            Some(_) => Tree { first: tree.first, form: Form::Pair(Box::new([tree, self.sum()?])) },
            None => tree,
        })
    }

    fn keys(&mut self) -> Result<Keys<'t>> {
        let mut keys = Keys { name: self.name(&[Kind::Word, Kind::Quoted])?, listed: Vec::new(), excludes: false };
        if self.take(&["["]).is_some() {
            keys.excludes = self.take(&["not"]).is_some();
            keys.listed = self.list(|parser| parser.name(&[Kind::Word, Kind::Quoted, Kind::Number]))?;
            self.expect("]")?;
        }
        Ok(keys)
    }

    fn list<T>(&mut self, entry: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut entries = vec![entry(self)?];
        while self.take(&[","]).is_some() {
            entries.push(entry(self)?);
        }
        Ok(entries)
    }

    fn name(&mut self, kinds: &[Kind]) -> Result<Token<'t>> {
        let token = self.peek();
        if !kinds.contains(&token.kind) {
            return self.expected("a name");
        }
        self.next += 1;
        Ok(token)
    }

    fn peek(&self) -> Token<'t> {
        self.tokens[self.next]
    }

    /// The next token, if it is one of these symbols or words.
    fn take(&mut self, texts: &[&str]) -> Option<Token<'t>> {
        let token = Some(self.peek()).filter(|token| texts.contains(&token.text))?;
        self.next += 1;
        Some(token)
    }

    fn expect(&mut self, symbol: &str) -> Result<Token<'t>> {
        self.take(&[symbol]).map_or_else(|| self.expected(&format!("\"{symbol}\"")), Ok)
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        let (found, before) = (self.peek(), self.tokens[self.next.saturating_sub(1)]);
        let cuts_a_name = before.kind == Kind::Word
            && before.at + before.text.len() == found.at
            && found.text.starts_with(['-', '.', '/', ':']);
        let hint = if cuts_a_name { "; put a name with such characters in quotes" } else { "" };
        mistake(found.at, format!("expected {what}, found {}{hint}", found.describe()))
    }
}
