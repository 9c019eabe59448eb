//! Says a contest's stock sentences, English or Japanese, in the plain ones that the grammar reads.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::{Captures, Regex};

use super::huge::Huge;

/// What the tables' patterns abbreviate: a list of values, one value, and a range or a formula.
const SHORTHANDS: [(&str, &str); 3] = [
    ("«values»", r"«value»(?:(?:, and |, ?| and )«value»)*"),
    (
        "«value»",
        r"[A-Za-z][A-Za-z\d]*(?:_(?:\w+|\{(?:[^{}]|\{[^{}]*\})*\}))?",
    ),
    (
        "«size»",
        r"(?:between .+? and \S+(?: ?[-+*] ?\S+)*|(?:at most |at least |exactly )?\S+(?: ?[-+*] ?\S+)*)",
    ),
];

/// Each is applied in turn. A `;;` divides two sentences, and an empty one asks nothing.
#[rustfmt::skip]
const JAPANESE: &[(&str, &str)] = &[
    (r"(である|です|となる)?(ことが保証され(る|ます|ている))?[。.]?$", ""),
    (r"^(与えられる|入力|(すべて|全て)の).*は?(すべて|全て)?整数値?(で与えられる)?$", "all values are integers"),
    (r" ?([^ は]+(?: ?[-+*] ?\S+)*) ?以上,? ?(.+?) ?以下", " between $1 and $2 "),
    (r"^.*(?:テストケース|入力)(?:について|に対する|における|において|に対して|の|に含まれる),? ?(.+?) ?の(?:総和|合計|和)は ?(.+?) ?(?:以下|を超えない)$",
        "the sum of $1 over all test cases is at most $2"),
    (r"^(?:タイプ ?)?(\d(?:, ?\d)*) ?(?:種類目|番目の形式|番目の種類|つ目の形式)?のクエリ(?:について|において|では),? ?", "in queries of type $1, "),
    (r"^(.+?) ?(?:ならば|なら|のとき),? ?", "if $1, "),
    (r"^(?:与えられる|入力される|入力で与えられる|入力の)?グラフは", "the graph is "),
    (r"は,? ?(?:それぞれ|いずれも|ともに|すべて|全て)", "は"),
    (r"は,? ?(.+?) ?(?:のみ)?(?:から[な成]る|で構成される),? ?長さが? ?(.+?) ?の文字列$", " is a string of length $2 consisting of $1"),
    (r"は,? ?長さが? ?(.+?) ?の,? ?(.+?) ?(?:のみ)?から[な成]る文字列$", " is a string of length $1 consisting of $2"),
    (r"は,? ?長さが? ?(.+?) ?の文字列$", " is a string of length $1"),
    (r"は,? ?(.+?) ?(?:のみ)?(?:から[な成]る|からなります|で構成される)(?:文字列)?$", " consists of $1"),
    (r"^(.+?) ?の長さは", "the length of $1 is "),
    (r"^(.+?) ?の各文字は", "each character of $1 is "),
    (r"は,? ?(.+?) ?を満たす整数$", " is an integer satisfying $1"),
    (r"は,? ?(between .+?) ?の整数$", " is an integer $1"),
    (r"は,? ?(.+?) ?の(?:順列|並び替え|並べ替え)$", " is a permutation of $1"),
    (r"は,? ?(.+?) ?の倍数$", " is a multiple of $1"),
    (r"は(?:互いに|相)*異なる$", " are distinct"),
    (r"^(.+?) ?は ?(\S+) ?以下$", "$1 is at most $2"),
    (r"の(?:いずれか|どちらか)|のみ", ""), ("は", " is "), ("整数", " an integer"), ("偶数", " even"), ("奇数", " odd"),
    ("(半角)?(英小文字|小文字のアルファベット)", " lowercase letters "), ("(半角)?(英大文字|大文字のアルファベット)", " uppercase letters "),
    ("数字", " digits "), ("単純", " simple "), ("連結", " connected "), ("木$", " a tree"),
    ("または|もしくは|か ", " or "), ("かつ|および|及び|と", " and "),
];

#[rustfmt::skip]
const ENGLISH: &[(&str, &str)] = &[
    (r"\s+", " "), (r"^ | $", ""), (r" ,", ","),
    (r"(?i),? ?\(inclusive\)|, inclusive\b| inclusive\b|^it is guaranteed that ", ""),
    (r"(?i)^(all|each|every|the)?( ?(the|of|given|input|inputs|values?|numbers?|in|from|are|is|all|an))+ integers?( values)?$", ""),
    (r"(?i) ?\(\|\w+\| (is|denotes) the length of [^()]*\)\.?$", ""),
    (r"^(?:Each of|Both|All of|Each|All) («values») (is|are|consists?|has|have)\b", "$1 $2"),
    (r"\b(is|are) (?:all|both|each) ", "$1 "),
    (r"^«values» (?:is an|are) integers?$", ""),
    (r"^(«value») ?= ?\(?«value»\)? (is|are) ", "$1 $2 "),
    (r"^(«values») (?:is an?|are) (?:(even|odd|positive) )?(?:integer|number)s? (?:satisfying|such that|that satisf\w+|with|where) ", "$1 is $2;;"),
    (r"^«values» is ;;", ""),
    (r"^(«values») (?:is an?|are) (even|odd|prime) (?:integer|number)s? (between .*)", "$1 is $2;;$1 is $3"),
    (r"^(«values») (?:is an?|are) integers? (between|from|in) ", "$1 is $2 "),
    (r"^(«values») (?:is a|are) length-(\S+) strings?", "$1 is a string of length $2"),
    (r"^(«values») (?:is a|are) strings? (?:consisting of|of) (.+?),? (?:with|of|whose) (?:a )?lengths? (?:is |of )?(«size»)$",
        "$1 is a string of length $3 consisting of $2"),
    (r"^(«values») (?:is a|are) strings? (?:of|with) (?:a )?lengths? (?:of )?(«size»),?(?: each)? (?:and )?(?:consisting|that consists?|consists?|composed) (?:only )?of ",
        "the length of $1 is $2;;$1 consists of "),
    (r"^(«values») (?:is a|are) strings? (?:of|with) (?:a )?lengths? (?:of )?", "the length of $1 is "),
    (r"^(«values») (?:is a|are) non-?empty strings? ", "the length of $1 is at least 1;;$1 is a string "),
    (r"^(«values») (?:is a|are) strings? (?:consisting (?:only )?of|of) ", "$1 consists of "),
    (r"^(«values») (?:has|have) (?:a length|lengths) (?:of )?", "the length of $1 is "),
    (r"^(«values») (consists? of .+) and (?:has|have) (?:a length|lengths) (?:of )?", "$1 $2;;the length of $1 is "),
    (r"(?i)^the (?:sum|total) of (?:the )?lengths? of («value»)|^the total length of («value»)", "the sum of |$1$2|"),
    (r"(?i)^(?:for|in|over|across) (?:each|a single|one|all|every) (?:input|test)[\w ]*, (the sum of .+?) (is|does)", "$1 over all tests $2"),
    (r"(?i)^the sum of (?:all )?(.+?) (?:over|across|in|for|among) [\w ]*\b(?:tests?|test ?cases?|cases|input)\b[\w ]*? (?:is at most|does not exceed|doesn't exceed|is not greater than) ",
        "sum($1) <= "),
    (r"(?i)^the sum of (?:all )?(\|?«value»\|?) (?:is at most|does not exceed) ", "sum($1) <= "),
    (r"∑ ?(?:_\{ ?[ijk] ?= ?[01] ?\} ?\^ ?(?:\w|\{\w(?:-1)?\})|_[ijk])? ?(\|?«value»\|?)( ?[<=>]|$)", "sum($1)$2"),
    (r"(?i)^(?:the )?(?:given |input )?graph(?: «value»)?(?: given)?(?: (?:in|as) (?:the )?input)? (is|has|contains|does)\b", "the graph $1"),
    (r"^the graph is (?:an? )?(?:simple,? (?:and )?connected|connected,? (?:and )?simple)(?: undirected)?(?: graph)?$", "the graph is simple;;the graph is connected"),
    (r"the graph is (?:a )?simple(?: undirected| directed)?(?: graph)?(;;|$)", "the graph has no self-loops or repeated edges$1"),
    (r"\b(?:multi-?|double )edges", "repeated edges"), (r"\bneither\b", "no"),
    (r"^(?:All |The )?(?:pairs |points |tuples )?(\(«values»\)) (?:are|is) (?:pairwise |mutually )?(?:distinct|different)$", "$1 are distinct"),
    (r"^(«values») are permutations ", "$1 is a permutation "),
    (r"permutation of [({]? ?(\d), ?(?:\d, ?)*\.\.\. ?,? ?([^(){},]+?) ?[)}]?$", "permutation of the integers from $1 to $2"),
    (r"(?i)^(multiple|two or more) \w+ may connect the same .*|^there may be (multiple|repeated) edges.*", ""),
    (r"^(.+?) ?⇒ ?", "if $1, "), (r"^((?:If|if|When) .*), then ", "$1, "),
];

fn compiled(table: &[(&str, &'static str)]) -> Vec<(Regex, &'static str)> {
    table
        .iter()
        .map(|(pattern, meaning)| (with_shorthands(pattern), *meaning))
        .collect()
}

fn with_shorthands(pattern: &str) -> Regex {
    let whole = SHORTHANDS
        .iter()
        .fold(pattern.to_owned(), |pattern, (short, long)| {
            pattern.replace(short, long)
        });
    Regex::new(&whole).expect("the pattern is valid")
}

fn rewritten(sentence: &str, table: &[(Regex, &str)]) -> String {
    table
        .iter()
        .fold(sentence.to_owned(), |text, (pattern, meaning)| {
            pattern.replace_all(&text, *meaning).into()
        })
}

/// In English, and without its full stop.
pub fn in_english(sentence: &str) -> String {
    static TABLE: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| compiled(JAPANESE));
    // In a paste, the last `.` of "is # or ." is a character.
    regex!(STOP = r"([^ ])[.。]$");
    match sentence.contains(|c| ('ぁ'..='ん').contains(&c)) {
        true => rewritten(sentence, &TABLE).split_whitespace().join(" "),
        false => STOP.replace(sentence, "$1").into(),
    }
}

/// Sentences that together say the same. `sentence` is in English.
pub fn plainly(sentence: &str) -> Vec<String> {
    static TABLE: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| compiled(ENGLISH));
    let sentences = rewritten(&without_runs(sentence), &TABLE);
    sentences
        .split(";;")
        .map(str::trim)
        .filter(|sentence| !sentence.is_empty())
        .map(String::from)
        .collect()
}

/// `A_1, ..., A_N` is `A_i`, `A_1 + ... + A_N` its sum, and `A_1 < ... < A_N` says that `A` is in order too.
fn without_runs(sentence: &str) -> String {
    static RUN: LazyLock<Regex> = LazyLock::new(|| {
        let (item, joint) = (r"\|?«value»\|?", "(?:<=|>=|[,<>+])");
        with_shorthands(&format!(
            r"(\( ?)?((?:{item} ?{joint} ?)+)\.\.\. ?({joint})? ?((?:{item} ?{joint} ?)*?{item})( ?\))?"
        ))
    });
    regex!(JOINT = r" ?(<=|>=|[,<>+]) ?(\|?[A-Za-z]|$)");
    regex!(FIRST = r"^(\|?)([A-Za-z]+)_?(?:[012]|\{[012]\}|\{(\w), ?[01]\})\|?$");
    let mut order = None;
    let shortened = RUN.replace(sentence, |found: &Captures| {
        let part = |at| found.get(at).map_or("", |part| part.as_str());
        let list = part(4)
            .trim_start_matches('|')
            .split(|c: char| !c.is_alphabetic())
            .next()
            .unwrap_or_default();
        // A bound before the first item is no part of the run.
        let starts = part(2).char_indices().map(|(at, _)| at).filter(|&at| {
            !part(2)[..at].ends_with(|c: char| c.is_alphanumeric() || "_{|".contains(c))
        });
        let run = starts.into_iter().find_map(|at| {
            let rest = &part(2)[at..];
            let joint = JOINT.captures_iter(rest).find(|joint| {
                let before = &rest[..joint.get(0).map_or(0, |joint| joint.start())];
                before.matches('{').count() == before.matches('}').count()
            })?;
            let first = FIRST
                .captures(&rest[..joint.get(0)?.start()])
                .filter(|first| list.starts_with(&first[2]))?;
            Some((at, first, joint.get(1)?.as_str()))
        });
        let Some((at, first, joint)) = run else {
            return found[0].to_owned();
        };
        let (bar, name) = (&first[1], &first[2]);
        let item = |index: &str| match first.get(3) {
            Some(row) => format!(
                "{bar}{name}_{{{},{}}}{bar}",
                row.as_str(),
                index.replace('i', "j")
            ),
            None => format!("{bar}{name}_{{{index}}}{bar}"),
        };
        let is_enclosed = at == 0 && !part(1).is_empty() && !part(5).is_empty();
        let (opener, closer) = if is_enclosed {
            ("", "")
        } else {
            (part(1), part(5))
        };
        let run = match joint {
            "," if first.get(3).is_some() => format!("the items of {name}_{}", &first[3]),
            "," => item("i"),
            "+" => format!("sum({})", item("i")),
            _ => {
                order = Some(format!("{} {joint} {}", item("i"), item("i+1")));
                item("i")
            }
        };
        format!("{opener}{}{run}{closer}", &part(2)[..at])
    });
    match order {
        // `0 = A_1 < ...` is about one item, and not about all.
        Some(order) if shortened.replace("<=", "").replace(">=", "").contains('=') => {
            format!("{order};;{sentence}")
        }
        Some(order) if !shortened.contains(['<', '>']) => order,
        Some(order) => format!("{shortened};;{order}"),
        None => shortened.into(),
    }
}

/// Whether a rule says that the value is a string, though it may look like a number.
pub fn speaks_of_string(rule: &str, name: &str) -> bool {
    static SAID: LazyLock<Regex> = LazyLock::new(|| {
        with_shorthands(
            r"^(?:[Tt]he lengths? of|[Ee]ach character (?:of|in)) («values») |^(«values») consists? of .*(?:`|digit|\b0 and 1)",
        )
    });
    let is_meant = |value: &str| value.split('_').next() == Some(name);
    plainly(&in_english(rule))
        .iter()
        .any(|sentence| match SAID.captures(sentence) {
            Some(said) => said
                .get(1)
                .or(said.get(2))
                .is_some_and(|values| values.as_str().split([' ', ',']).any(is_meant)),
            None => Huge::of(sentence).is_some_and(|huge| huge.values.into_iter().any(is_meant)),
        })
}
