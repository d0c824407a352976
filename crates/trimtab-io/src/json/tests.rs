use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Map, Value};

use trimtab_model::document::{Token, Tokens};

use super::{scan::CHUNK, with_tokens};

fn opening(token: Token<'_>) -> Value {
    match token {
        Token::Null => Value::Null,
        Token::Bool(value) => value.into(),
        Token::Unsigned(value) => value.into(),
        Token::Signed(value) => value.into(),
        Token::Float(value) => value.into(),
        Token::Text(text) => text.into(),
        Token::List => Value::Array(Vec::new()),
        Token::Map => Value::Object(Map::new()),
    }
}

fn filled(tokens: &mut impl Tokens, mut value: Value) -> Value {
    if let Value::Array(items) = &mut value {
        while let Some(item) = tokens.item().map(opening) {
            items.push(filled(tokens, item));
        }
    } else if let Value::Object(map) = &mut value {
        while let Some((key, item)) = tokens.entry().map(|(key, token)| (key.to_owned(), opening(token))) {
            map.insert(key, filled(tokens, item));
        }
    }
    value
}

/// As text, in which -0 differs from 0 and 1.0 from 1.
fn scanned(bytes: &[u8]) -> Option<String> {
    with_tokens(bytes, bytes.len(), |tokens| {
        let root = opening(tokens.item()?);
        let value = filled(tokens, root);
        tokens.is_complete().then(|| value.to_string())
    })
}

fn parsed(bytes: &[u8]) -> Option<String> {
    serde_json::from_slice::<Value>(bytes).ok().map(|value| value.to_string())
}

const SAMPLE: &str = r#"{"a": [0, -0, -0.0, 12, -7, 0.1, 1e3, 2.5E-3, 123456789012345678901234, 18446744073709551615],
    "é\u00e9\n": {"a name of some length": "x\"y\\", "": [true, false, null, [], {}], "😀":"\ud83d\ude00"}}"#;

#[test]
fn it_accepts_and_reads_just_what_serde_json_does() {
    let alphabet = b"\"\\,:[]{}-+.eE019 \n\t\0\x1f\x7fatnu\xc3\xa9";
    let (mut dice, mut accepted) = (ChaCha8Rng::seed_from_u64(0), 0);
    for _ in 0..5000 {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        for _ in 0..dice.random_range(0..3) {
            let (at, byte) = (dice.random_range(0..bytes.len()), alphabet[dice.random_range(0..alphabet.len())]);
            match dice.random_range(0..10) {
                0 => bytes.truncate(at + 1),
                1..4 if bytes.len() > 1 => drop(bytes.remove(at)),
                4..7 => bytes.insert(at, byte),
                _ => bytes[at] = byte,
            }
        }
        assert_eq!(scanned(&bytes), parsed(&bytes), "{}", String::from_utf8_lossy(&bytes));
        accepted += usize::from(parsed(&bytes).is_some());
    }
    assert!((1000..4000).contains(&accepted), "{accepted}");
}

#[test]
fn decimals_are_rounded_as_serde_json_rounds_them() {
    let mut dice = ChaCha8Rng::seed_from_u64(1);
    let number = |_| {
        let [whole, part] = [(); 2].map(|()| dice.random::<u64>() >> dice.random_range(20..64));
        format!("{}{whole}.{part:0width$}", ["", "-"][dice.random_range(0..2)], width = dice.random_range(1..9))
    };
    let list = format!("[{}]", (0..20_000).map(number).collect::<Vec<_>>().join(","));
    assert_eq!(scanned(list.as_bytes()), Some(parsed(list.as_bytes()).unwrap()));
}

#[test]
fn a_document_is_read_across_many_batches() {
    let long = format!("[{}]{}", [SAMPLE; 3000].join(" ,"), " ".repeat(3 * CHUNK));
    assert_eq!(scanned(long.as_bytes()), Some(parsed(long.as_bytes()).unwrap()));
    assert_eq!(scanned(format!("{long}1").as_bytes()), None);
}

#[test]
fn a_character_that_a_batch_cuts_is_read_whole() {
    for padding in 0..8 {
        let text = format!("[{}{}0]", " ".repeat(padding), "\"😀\",".repeat(CHUNK / 6));
        assert_eq!(scanned(text.as_bytes()), Some(parsed(text.as_bytes()).unwrap()));
    }
}

#[test]
fn a_token_that_a_batch_cuts_is_never_misread() {
    for token in ["1234567890", "1.5e10", "\"abc\\\"def\"", "false"] {
        for padding in CHUNK - 16..CHUNK + 2 {
            let text = format!("[{}{token}]", " ".repeat(padding));
            assert!(scanned(text.as_bytes()).is_none_or(|read| Some(read) == parsed(text.as_bytes())), "{token}");
        }
    }
}
