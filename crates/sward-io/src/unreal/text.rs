//! Unreal's values, and their text form: `(A=1,B="x",C=((D=2),(D=3)))`.

use std::borrow::Cow;

const MOST_DEPTH: usize = 64;

/// Text may hold a struct or a list in the text form, which is parsed when one is expected.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Text(String),
    List(Vec<Value>),
    Struct(Vec<(String, Value)>),
}

impl Value {
    /// With its text form undone. Empty text is an empty list.
    pub(super) fn opened(&self) -> Result<Cow<'_, Self>, String> {
        let Self::Text(text) = self else { return Ok(Cow::Borrowed(self)) };
        match text.trim() {
            "" => Ok(Cow::Owned(Self::List(Vec::new()))),
            text if text.starts_with('(') => {
                let mut parser = Parser { rest: text };
                let value = parser.value(0).and_then(|value| {
                    parser.rest.is_empty().then_some(value).ok_or("goes on after its last `)`")
                });
                let at = text[..text.len() - parser.rest.len()].chars().count() + 1;
                value.map(Cow::Owned).map_err(|cause| format!("{cause}, at its character {at}"))
            }
            _ => Ok(Cow::Borrowed(self)),
        }
    }
}

/// What a localized text says: `NSLOCTEXT("space", "key", "text")`, or `INVTEXT("text")`.
pub(super) fn localized(text: &str) -> String {
    let inside =
        ["NSLOCTEXT", "LOCTEXT", "INVTEXT"].iter().find_map(|name| text.trim().strip_prefix(name));
    let parts =
        inside.and_then(|inside| Value::Text(inside.to_owned()).opened().ok().map(Cow::into_owned));
    match parts {
        Some(Value::List(mut parts)) => match parts.pop() {
            Some(Value::Text(last)) => last,
            _ => text.to_owned(),
        },
        _ => text.to_owned(),
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn eat(&mut self, mark: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(mark).inspect(|rest| self.rest = rest).is_some()
    }

    /// After its opening quote.
    fn quoted(&mut self) -> Result<String, &'static str> {
        let (mut text, mut letters) = (String::new(), self.rest.chars());
        loop {
            match letters.next().ok_or("has a quote that is never closed")? {
                '"' => break,
                '\\' => match letters.next() {
                    Some('n') => text.push('\n'),
                    Some('r') => text.push('\r'),
                    Some('t') => text.push('\t'),
                    Some(letter @ ('"' | '\'' | '\\')) => text.push(letter),
                    other => text.extend(Some('\\').into_iter().chain(other)),
                },
                letter => text.push(letter),
            }
        }
        self.rest = letters.as_str();
        Ok(text)
    }

    /// Up to a mark that is outside its own quotes and parentheses, as in `INVTEXT("a, b")`.
    fn bare(&mut self) -> Result<String, &'static str> {
        let (start, mut depth) = (self.rest, 0);
        while let Some(letter) =
            self.rest.chars().next().filter(|letter| depth > 0 || !",)=".contains(*letter))
        {
            self.rest = &self.rest[letter.len_utf8()..];
            match letter {
                '"' => _ = self.quoted()?,
                '(' => depth += 1,
                ')' => depth -= 1,
                _ => {}
            }
        }
        Ok(start[..start.len() - self.rest.len()].trim().to_owned())
    }

    fn value(&mut self, depth: usize) -> Result<Value, &'static str> {
        if self.eat('"') {
            return self.quoted().map(Value::Text);
        } else if !self.eat('(') {
            return self.bare().map(Value::Text);
        } else if depth == MOST_DEPTH {
            return Err("is nested too deeply");
        }
        let (mut items, mut members) = (Vec::new(), Vec::new());
        while !self.eat(')') {
            match (self.value(depth + 1)?, self.eat('=')) {
                (Value::Text(name), true) => members.push((name, self.value(depth + 1)?)),
                (_, true) => return Err("has `=` after something that is not a name"),
                (item, false) => items.push(item),
            }
            if !self.eat(',') && !self.rest.starts_with(')') {
                return Err(if self.rest.is_empty() {
                    "has a `(` that is never closed"
                } else {
                    "needs `,` or `)`"
                });
            }
        }
        match (items.is_empty(), members.is_empty()) {
            (_, true) => Ok(Value::List(items)),
            (true, false) => Ok(Value::Struct(members)),
            (false, false) => Err("has members with names, and some without"),
        }
    }
}

#[test]
fn commas_and_parentheses_part_nothing_inside_quotes() {
    let open = |text: &str| Value::Text(text.to_owned()).opened().map(Cow::into_owned);
    let member = |name: &str, text: &str| (name.to_owned(), Value::Text(text.to_owned()));
    let first =
        vec![member("A", "x, \"y\")\n"), member("B", r#"INVTEXT("a,)b")"#), member("C", "")];
    let second = vec![member("T", r#"DataTable'"/G/T.T"'"#)];
    let text = r#" ( (A = "x, \"y\")\n",B=INVTEXT("a,)b"),C=), (T=DataTable'"/G/T.T"'), () ) "#;
    let all = vec![Value::Struct(first), Value::Struct(second), Value::List(Vec::new())];
    assert_eq!(open(text), Ok(Value::List(all)));
    assert_eq!(localized(r#"NSLOCTEXT("[A]", "B", "Oak, \"old\"")"#), "Oak, \"old\"");
    for bad in ["(A=1", "(A=\"1)", "(A=1))", "(A=1,2)", "(A=1=2)", "(()=1)", &"(".repeat(99_999)] {
        assert!(open(bad).is_err(), "{bad}");
    }
}
