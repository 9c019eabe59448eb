//! Reads a contest's constraints, which are on the values of a format.
//!
//! A sentence loses its guard (`guards`), is said more plainly (`idioms`), and goes through the same grammar as a
//! function's, in that grammar's `notation`.

mod guards;
mod huge;
mod idioms;
mod notation;
#[cfg(test)]
mod tests;

use std::path::Path;

use itertools::Itertools;

use self::guards::Guard;
use self::huge::Huge;
pub use self::idioms::speaks_of_string;
pub use self::notation::{closer_of, subscripts_in};
use super::names::{Role, root_of};
use super::{Reader, Reading, sentences};
use crate::constraints::Constraints;
use crate::format::Format;
use crate::model::{Type, Value};
use crate::statement::prose::Prose;

/// A longer line is prose, and is left unread.
const LONGEST_RULE: usize = 400;
const MAX_RULES: usize = 100;

/// No line of the reading is broken by one of the `inputs`. `text` is the whole statement, at `path`.
pub fn read(prose: &Prose, text: &str, path: &Path, format: &Format, inputs: &[&str]) -> Reading {
    let list = prose
        .list
        .iter()
        .map(|line| line.text.clone())
        .collect_vec();
    let Ok(constraints) = format.constraints() else {
        return Reading::default();
    };
    let inputs = inputs
        .iter()
        .filter_map(|input| format.read(input).ok())
        .collect_vec();
    let tests = inputs
        .iter()
        .map(|tests| tests.iter().map(|test| &*test.values).collect_vec())
        .collect_vec();
    let each: Vec<&[Value]> = tests.concat();
    let mut reader = Reader {
        tests: &tests,
        ..Reader::new(constraints, &each)
    };
    reader.spelling.has_lost_powers = prose.has_lost_powers;
    if let Some(count) = &format.test_count {
        reader.names.add(count, count, &Type::Long, Role::Size);
    }
    regex!(LOOPLESS = r"(?i)\bsimple\b|no self-loops|単純");
    reader.forbids_loops = list.iter().any(|line| LOOPLESS.is_match(line));
    regex!(DIRECTED = r"(?i)\b(directed|one-way|DAG)\b|有向|一方通行");
    reader.is_directed = prose
        .story
        .iter()
        .chain(&list)
        .any(|line| DIRECTED.is_match(line));

    // A graph's edges are known by their bounds, so what is said of it comes last.
    regex!(GRAPH = r"(?i)graph|tree|edges|グラフ");
    let mut unread = Vec::new();
    let mut is_conditional = false;
    let mut rules = Vec::new();
    for (at, line) in list.iter().enumerate() {
        // The lines after "For the second type:" may all depend on it.
        is_conditional |= line.ends_with(':');
        rules.push((at, line, is_conditional || at >= MAX_RULES));
    }
    for (at, line, is_skipped) in rules
        .into_iter()
        .sorted_by_key(|(_, line, _)| GRAPH.is_match(line))
    {
        unread
            .extend((is_skipped || !reader.read_contest_line(line)).then_some((at, line.clone())));
    }
    let mut unread = unread
        .into_iter()
        .sorted()
        .map(|(_, line)| line)
        .collect_vec();
    unread.extend(reader.read_contest_prose(prose));
    let lines = list
        .iter()
        .chain(&prose.input)
        .chain(&prose.story)
        .map(String::as_str);
    Reading {
        warnings: reader
            .spelling
            .warnings(lines, &reader.constraints.lines, text, path),
        constraints: reader.constraints.lines,
        unread: unread
            .into_iter()
            .map(|line| line.replace('`', ""))
            .unique()
            .collect(),
        ..Reading::default()
    }
}

impl Reader<'_> {
    /// Returns the sentences outside the list that restrict the input in a way that is not stated.
    fn read_contest_prose(&mut self, prose: &Prose) -> Vec<String> {
        regex!(PROMISE = r"(?i)\bguaranteed\b|you (may|can) assume|保証");
        regex!(RANGE = r"\(((?:[^()]|\([^()]*\))*<(?:[^()]|\([^()]*\))*)\)");
        let mut unread = Vec::new();
        // An older statement has no list, and gives each value's range where it describes the value.
        for line in prose
            .input
            .iter()
            .filter(|line| prose.list.is_empty() && !line.contains("標準入力"))
            .take(MAX_RULES)
        {
            for range in RANGE.captures_iter(line) {
                self.read_contest_line(&range[1]);
            }
            unread.extend(
                (!line.ends_with(':') && !self.read_contest_line(line)).then(|| line.clone()),
            );
        }
        let told = prose
            .story
            .iter()
            .chain(prose.input.iter().filter(|_| !prose.list.is_empty()));
        for sentence in told.flat_map(|line| sentences(line)).take(10 * MAX_RULES) {
            let is_stated = match PROMISE.is_match(sentence) {
                true => self.read_contest_line(sentence),
                false => self.read_given_graph(sentence) && self.read_given_permutation(sentence),
            };
            unread.extend((!is_stated).then(|| sentence.to_owned()));
        }
        unread
    }

    /// "You are given a simple connected graph", which the list need not say again.
    fn read_given_graph(&mut self, sentence: &str) -> bool {
        regex!(
            GIVEN = r"(?i)^(?:you are given|given is|we have|there is) an? ((?:[\w-]+,? ){0,4}?)(tree|graph)\b"
        );
        let Some(given) = GIVEN
            .captures(sentence)
            .filter(|_| self.edge_lists().is_some())
        else {
            return true;
        };
        let said = [
            ("tree", "a tree", "tree("),
            ("simple", "simple", "simple("),
            ("connected", "connected", "connected("),
        ];
        let said = said
            .into_iter()
            .filter(|(word, ..)| given[0].split([' ', ',']).contains(word));
        let missing = said
            .filter(|(.., rule)| !self.states(&[rule, "tree("]))
            .collect_vec();
        missing
            .iter()
            .filter(|(_, words, _)| !self.read_contest_line(&format!("the graph is {words}")))
            .count()
            == 0
    }

    /// "You are given a permutation P of (1, 2, ..., N)", likewise.
    fn read_given_permutation(&mut self, sentence: &str) -> bool {
        regex!(
            GIVEN = r"(?i)^(?:you are given|given is|we have|there is) (?:\S+ ){0,3}permutation|順列.*与えられ"
        );
        regex!(NAME = r"permutation (?:of .*?: )?([A-Za-z])(?:\b|_)");
        regex!(RANGE = r"of [({]? ?\d, ?(?:\d, ?)*\.\.\. ?,? ?[\w-]+");
        if !GIVEN.is_match(sentence) || self.states(&["permutation(", "unique("]) {
            return true;
        }
        let (Some(name), Some(range)) = (NAME.captures(sentence), RANGE.find(sentence)) else {
            return false;
        };
        self.read_contest_line(&format!("{} is a permutation {}", &name[1], range.as_str()))
    }

    /// Whether all that it asks of an input is now stated.
    fn read_contest_line(&mut self, line: &str) -> bool {
        let mut is_whole = line.len() <= LONGEST_RULE;
        // Apart from its last word, `consists of . and #` has no end of a sentence.
        for sentence in sentences(line)
            .into_iter()
            .filter(|_| line.len() <= LONGEST_RULE)
        {
            let (guard, rule) = guards::split(&idioms::in_english(&self.spelling.plain(sentence)));
            for rule in idioms::plainly(&rule) {
                if let (Guard::Always, Some(huge)) = (&guard, Huge::of(&rule)) {
                    let refused = huge
                        .lines()
                        .into_iter()
                        .filter(|line| !self.add_spelled(line.clone()));
                    is_whole &= refused.count() == 0 && huge.is_whole;
                    continue;
                }
                let lines = self.guarded(&guard, &rule);
                is_whole &= lines.is_some_and(|lines| self.add_for_contest(&lines));
            }
        }
        is_whole
    }

    fn add_for_contest(&mut self, lines: &[String]) -> bool {
        let lines = lines
            .iter()
            .flat_map(|line| self.names.spell(line))
            .collect_vec();
        lines
            .iter()
            .filter(|line| !self.add_spelled(notation::for_contest(line)))
            .count()
            == 0
    }

    fn guarded(&self, guard: &Guard, rule: &str) -> Option<Vec<String>> {
        regex!(
            TWO_PLACES = r"^(?:i ?!= ?j|j ?!= ?i|(?:[01] ?<=? ?)?i ?(?:<|!=) ?j(?: ?<=? ?[^,]+)?)$"
        );
        let rule = notation::for_grammar(&self.with_quotes(rule), &self.names);
        let is_of_all_pairs = matches!(guard, Guard::When(guard) if TWO_PLACES.is_match(guard));
        if let Some(line) = distinct_rows(&rule.replace(['`', ' '], ""), is_of_all_pairs) {
            return Some(vec![line]);
        }
        let lines = self.whole(&rule)?;
        let condition = match guard {
            Guard::Always => return Some(lines),
            Guard::Kinds(kinds) if kinds.is_empty() => return Some(lines),
            Guard::When(guard) => self
                .whole(&notation::for_grammar(guard, &self.names))?
                .join(" and "),
            Guard::Kinds(kinds) => {
                let (query, _) = self
                    .constraints
                    .roots
                    .iter()
                    .find_map(|root| root.only_in.as_ref())?;
                let query = &self.constraints.roots[*query].name;
                kinds
                    .iter()
                    .map(|kind| format!("{query}[i] == {kind}"))
                    .join(" or ")
            }
        };
        let guarded = |line: String| match self.is_vacuous(&condition, &line) {
            true => line,
            false => format!("for {condition}: {line}"),
        };
        Some(lines.into_iter().map(guarded).collect())
    }

    fn whole(&self, sentence: &str) -> Option<Vec<String>> {
        let translation = self.translate(&self.words(sentence));
        translation.is_whole.then_some(translation.lines)
    }

    /// Whether the condition holds in the known inputs wherever the line's values exist, as `1 <= i <= N` does.
    fn is_vacuous(&self, condition: &str, line: &str) -> bool {
        regex!(ITEM = r"\w+(\[[^\[\]]*\])+");
        let items = ITEM
            .find_iter(line)
            .map(|item| item.as_str())
            .filter(|item| self.names.type_of(item).is_some());
        let exist = items.map(|item| format!("{item} == {item}")).join(" and ");
        let is_of_kind = |root: &crate::constraints::Root| root.only_in.is_some();
        if let Some(root) = self.constraints.roots.iter().find(|root| {
            root.name == root_of(condition) && !is_of_kind(root) && root.ty.element().is_some()
        }) {
            // A field that only these kinds have needs no guard.
            let fields = self
                .constraints
                .roots
                .iter()
                .filter(|field| exist.contains(&format!("{}[", field.name)));
            return fields
                .filter_map(|field| field.only_in.as_ref())
                .any(|(_, kinds)| {
                    kinds
                        .iter()
                        .all(|kind| condition.contains(&format!("{}[i] == {kind}", root.name)))
                });
        }
        // A line such as `unique(A)` has no index for a guard.
        exist.is_empty()
            || self
                .extended(&format!("for {exist}: {condition}"))
                .is_some()
    }

    /// Characters are written as code, or in a paste as they are.
    fn with_quotes(&self, rule: &str) -> String {
        regex!(CODE = r"`([^`']+)`");
        regex!(SAID = r"^(.*?)( (?:is|are|consists? of|contains?) | ?!?= ?| in )(.*)$");
        regex!(BARE = r#"^\{?([^ '"]|[A-Z][A-Za-z]*)(,?|\})$"#);
        let rule = CODE.replace_all(rule, |code: &regex_lite::Captures| {
            format!(" '{}' ", code[1].trim()).replace(" ''", " ' '")
        });
        let rule = rule.split_whitespace().join(" ").replace("' ,", "',");
        let Some(said) = SAID.captures(&rule) else {
            return rule;
        };
        let subject = notation::for_grammar(&said[1], &self.names);
        let ty = subject
            .split('`')
            .nth(1)
            .and_then(|value| self.names.type_of(value));
        let is_textual = matches!(ty, Some(Type::String | Type::Character));
        if !is_textual {
            // A number may be written as code too.
            regex!(NUMBER = r"'(-?\d+)'");
            return NUMBER.replace_all(&rule, "$1").into();
        }
        if said[1].contains("length") || said[1].contains(['|', '<', '(']) || said[3].contains('\'')
        {
            return rule;
        }
        let words = said[3].split(' ').collect_vec();
        let quoted = words.iter().enumerate().map(|(at, word)| {
            let is_article = *word == "a"
                && words
                    .get(at + 1)
                    .is_some_and(|next| !["and", "or"].contains(next));
            let is_value = said[2].contains('=') && self.names.has_length(word);
            match BARE
                .captures(word)
                .filter(|bare| !is_article && !is_value && &bare[1] != "English")
            {
                Some(bare) => word.replacen(&bare[1], &format!("'{}'", &bare[1]), 1),
                None => (*word).to_owned(),
            }
        });
        format!("{}{}{}", &said[1], &said[2], quoted.collect_vec().join(" "))
    }

    /// The two lists that hold the ends of a graph's edges, and the number of its nodes, which bounds both.
    pub(super) fn edge_lists(&self) -> Option<[String; 3]> {
        let Constraints { roots, lines, .. } = &self.constraints;
        let nodes = |list: &str| {
            regex!(BOUND = r"<=? (\w+)( - 1)?$");
            let about = lines
                .iter()
                .filter(|line| line.split([' ', ',']).contains(&&*format!("{list}_i")));
            let mut bounds = about.filter_map(|line| Some(BOUND.captures(line)?[1].to_owned()));
            bounds.find(|bound| self.names.type_of(bound) == Some(&Type::Long))
        };
        let lists = roots
            .iter()
            .filter(|root| root.ty == Type::Long.list_of() && root.only_in.is_none());
        let length = |name: &str| {
            let tie = self
                .constraints
                .declared_lengths
                .iter()
                .find(|tie| roots[tie.root].name == name);
            tie.map(|tie| &tie.length)
        };
        lists.tuple_windows().find_map(|(from, to)| {
            let count =
                nodes(&from.name).filter(|count| nodes(&to.name).as_ref() == Some(count))?;
            (length(&from.name) == length(&to.name))
                .then(|| [from.name.clone(), to.name.clone(), count])
        })
    }
}

/// `(A_i, B_i) != (A_j, B_j)` in any of its spellings. `rule` has no spaces.
fn distinct_rows(rule: &str, is_of_all_pairs: bool) -> Option<String> {
    regex!(FIELD = r"(\w+)\[i\]");
    let fields = FIELD
        .captures_iter(&rule.replace("or", " ").replace("and", " "))
        .map(|field| field[1].to_owned())
        .unique()
        .collect_vec();
    let row = |index: &str, fields: &[String]| {
        format!(
            "({})",
            fields
                .iter()
                .map(|field| format!("{field}[{index}]"))
                .join(",")
        )
    };
    let (one, other) = (row("i", &fields), row("j", &fields));
    let apart = fields
        .iter()
        .map(|field| format!("{field}[i]!={field}[j]"))
        .join("or");
    let reversed = row("j", &Vec::from_iter(fields.iter().rev().cloned()));
    if let ([from, to], true) = (
        &fields[..],
        is_of_all_pairs && rule == format!("{one}!={other}and{one}!={reversed}"),
    ) {
        return Some(format!("unique(min({from}, {to}), max({from}, {to}))"));
    }
    let is_said = rule == format!("{one}aredistinct")
        || is_of_all_pairs
            && [format!("{one}!={other}"), apart]
                .iter()
                .any(|said| said == rule);
    is_said.then(|| format!("unique({})", fields.join(", ")))
}
