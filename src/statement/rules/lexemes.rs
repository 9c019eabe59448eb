//! The smallest pieces of a sentence. Each Chinese character is one.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    /// With its quotes.
    Quoted,
    Other,
}

#[derive(Debug, Clone)]
pub struct Lexeme {
    pub kind: Kind,
    pub text: String,
    pub is_code: bool,
    pub follows_space: bool,
}

/// Longer ones first.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("<=", "<="), ("< =", "<="), (">=", ">="), ("==", "=="), ("!=", "!="), ("...", "..."), ("..", "..."),
    ("**", "^"), ("=", "=="), ("≤", "<="), ("⩽", "<="), ("≥", ">="), ("≠", "!="), ("…", "..."), ("×", "*"),
    ("·", "*"), ("−", "-"), ("–", "-"), ("—", "-"), ("、", ","), ("。", "."), ("【", "["), ("】", "]"),
];

pub fn lexemes(sentence: &str, has_lost_powers: bool) -> Vec<Lexeme> {
    regex!(NAME = r"^[A-Za-z]\w*(\{[^{}]{1,12}\})?(n't)?");
    regex!(NUMBER = r"^\d+(\.\d+|e\d+)?");
    regex!(GROUPED = r"^\d{1,3}(,0\d\d)(,\d\d\d)*\b|^[1-9]\d{0,2}(,999)+\b");
    regex!(QUOTED = r#"^('''|"""|'[^']{0,40}'|"[^"]{0,60}")"#);
    let sentence = String::from_iter(sentence.chars().map(narrowed));
    let mut found = Vec::<Lexeme>::new();
    let (mut rest, mut is_code, mut follows_space) = (&*sentence, false, false);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        let mut take =
            |regex: &regex_lite::Regex| regex.find(rest).inspect(|found| length = found.end());
        let follows_literal = !follows_space
            && found
                .last()
                .is_some_and(|last| matches!(last.kind, Kind::Quoted | Kind::Number));
        let lexeme = match first {
            '`' | ' ' | '的' => None,
            // The plural of a literal, as in `'0's`.
            's' if follows_literal && !rest[1..].starts_with(char::is_alphanumeric) => None,
            'a'..='z' | 'A'..='Z' => {
                take(&NAME).map(|name| (Kind::Name, name.as_str().replace(' ', "")))
            }
            '0'..='9' => (take(&GROUPED).or_else(|| take(&NUMBER)))
                .map(|number| (Kind::Number, number.as_str().replace(',', ""))),
            // What it is said of is the subject either way.
            '\'' if (rest.starts_with("'s ") || ["'s", "'s."].contains(&rest))
                && !follows_space =>
            {
                length = 2;
                None
            }
            '\'' | '"' if QUOTED.is_match(rest) => {
                take(&QUOTED).map(|quoted| (Kind::Quoted, quoted.as_str().replace('`', "")))
            }
            _ => {
                let sign = SIGNS.iter().find(|(written, _)| rest.starts_with(written));
                length = sign.map_or(length, |(written, _)| written.len());
                Some((
                    Kind::Other,
                    sign.map_or(first.to_string(), |(_, meant)| (*meant).to_owned()),
                ))
            }
        };
        is_code ^= first == '`';
        match lexeme.filter(|(_, text)| !text.eq_ignore_ascii_case("the")) {
            Some((kind, text)) => {
                found.push(Lexeme {
                    kind,
                    text,
                    is_code,
                    follows_space,
                });
                follows_space = false;
            }
            None => follows_space |= first != '`',
        }
        rest = &rest[length..];
    }
    if has_lost_powers {
        part_two_from_names(&mut found);
    }
    found
}

/// The ASCII form of a full-width character or a curly quote.
pub fn narrowed(character: char) -> char {
    match character {
        '！'..='～' => char::from_u32(character as u32 - 0xfee0).unwrap_or(character),
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        _ => character,
    }
}

/// Where powers are lost, `2n` may be twice `n` or 2^n. Setting the two apart leaves the sentence unread.
fn part_two_from_names(lexemes: &mut [Lexeme]) {
    for at in 1..lexemes.len() {
        if lexemes[at - 1].text == "2"
            && lexemes[at]
                .text
                .starts_with(|c: char| c.is_ascii_lowercase())
        {
            lexemes[at].follows_space = true;
        }
    }
}
