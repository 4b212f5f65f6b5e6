//! Parses oslo.policy's language. `not` binds tighter than `and`, and `and` tighter than `or`.
//!
//! oslo.policy logs a rule that it cannot parse, and takes it as false. Here such a rule is an
//! error, because under a `not` it would allow everyone.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::check::Check;

/// How deeply parentheses and `not` may nest.
const MAX_DEPTH: usize = 32;

type Parsed = Result<Check, String>;

#[derive(PartialEq)]
enum Token<'a> {
    Open,
    Close,
    And,
    Or,
    Not,
    Check(&'a str),
}

/// Parses a rule's text. An empty rule allows everyone.
pub fn parse(text: &str) -> Parsed {
    if text.is_empty() {
        return Ok(Check::Always(true));
    }
    let mut parser = Parser(tokens(text).into_iter().peekable());
    let check = parser.any(0)?;
    match parser.0.next() {
        None => Ok(check),
        Some(Token::Close) => Err("a ) has no (".into()),
        Some(_) => Err("two checks have neither `and` nor `or` between them".into()),
    }
}

/// Parses the older form of a rule: a list of alternatives, each a list of checks that must all
/// hold.
pub fn parse_lists(alternatives: &[Vec<String>]) -> Parsed {
    if alternatives.is_empty() {
        return Ok(Check::Always(true));
    }
    let all = |checks: &Vec<String>| {
        let checks = checks.iter().map(|text| Check::parse(text));
        checks.collect::<Result<_, _>>().map(|checks| join(checks, Check::All))
    };
    let alternatives = alternatives.iter().filter(|checks| !checks.is_empty()).map(all);
    alternatives.collect::<Result<_, _>>().map(|checks| join(checks, Check::Any))
}

/// Splits text at its spaces. Parentheses count only at the ends of a word, so that those of
/// `%(name)s` stay in their check.
fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for word in text.split_whitespace() {
        let opened = word.trim_start_matches('(');
        let bare = opened.trim_end_matches(')');
        tokens.extend((opened.len()..word.len()).map(|_| Token::Open));
        tokens.extend(match bare.to_lowercase().as_str() {
            "" => None,
            "and" => Some(Token::And),
            "or" => Some(Token::Or),
            "not" => Some(Token::Not),
            _ => Some(Token::Check(bare)),
        });
        tokens.extend((bare.len()..opened.len()).map(|_| Token::Close));
    }
    tokens
}

struct Parser<'a>(Peekable<IntoIter<Token<'a>>>);

impl Parser<'_> {
    fn any(&mut self, depth: usize) -> Parsed {
        let mut checks = vec![self.all(depth)?];
        while self.0.next_if_eq(&Token::Or).is_some() {
            checks.push(self.all(depth)?);
        }
        Ok(join(checks, Check::Any))
    }

    fn all(&mut self, depth: usize) -> Parsed {
        let mut checks = vec![self.operand(depth)?];
        while self.0.next_if_eq(&Token::And).is_some() {
            checks.push(self.operand(depth)?);
        }
        Ok(join(checks, Check::All))
    }

    fn operand(&mut self, depth: usize) -> Parsed {
        match self.0.next() {
            _ if depth > MAX_DEPTH => Err(format!("it is nested deeper than {MAX_DEPTH} levels")),
            Some(Token::Check(text)) if is_quoted(text) => {
                Err(format!("the quotes around {text} make it a string, and not a check"))
            }
            Some(Token::Check(text)) => Check::parse(text),
            Some(Token::Not) => Ok(Check::Not(self.operand(depth + 1)?.into())),
            Some(Token::Open) => {
                let check = self.any(depth + 1)?;
                let close = self.0.next_if_eq(&Token::Close);
                close.map(|_| check).ok_or_else(|| "expected `and`, `or` or )".into())
            }
            Some(Token::And | Token::Or | Token::Close) | None => Err("a check is missing".into()),
        }
    }
}

fn is_quoted(text: &str) -> bool {
    ['"', '\''].into_iter().any(|quote| text.starts_with(quote) && text.ends_with(quote))
}

fn join(checks: Vec<Check>, operator: fn(Vec<Check>) -> Check) -> Check {
    <[Check; 1]>::try_from(checks).map_or_else(operator, |[only]| only)
}
