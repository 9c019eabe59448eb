//! Reads the rules in a sentence of the story, which is the prose that describes the task.
//!
//! Most of a story restricts nothing, so its sentences are not translated whole. Rules are taken
//! from two places only: the words that describe the input where it is introduced ("you are given a
//! *sorted* array"), and *asides*, which are clauses that say outright that a parameter is sorted
//! or unique. A sentence counts as unread only if it restricts the input in one of these ways and
//! no rule says so.
//!
//! To *state* a rule is to add it to the problem's constraints. A rule is *unread* if it could not
//! be translated into constraints. The user is shown such rules. Names such as `Is` and `Term` are
//! variants of `Word`, each of which stands for one phrase of the sentence. A *term* is a name, a
//! literal or a formula.

use super::context::ReadingContext;
use super::grammar::{
    PROPERTIES, RangeEnds, Subject, find_edge_list, find_parent_list, permutation_rules,
    property_rules, translate,
};
use super::introductions::{
    find_you_are_given, has_items, introduced_sizes, introductions, mentions_list, nearest_params,
};
use super::names::{NameRole, Names};
use super::tree::{between, equal, integer, lines_of, list, member_of};
use super::words::Word::{self, *};
use super::words::{has_any, terms, without};
use crate::constraints::Relation;
use crate::constraints::syntax::{Form, Line, Syntax};

/// States the sizes that the sentence gives where it introduces the input.
pub fn state_introduced_sizes(context: &mut ReadingContext, words: &[Word]) {
    let mut lines = Vec::new();
    for equation in introduced_sizes(&context.names, words) {
        if equation.size != equation.formula
            && !context.stated.equates(&equation.size, &equation.formula)
        {
            lines.push(Line::Rule(equal(&equation.size, &equation.formula)));
        }
    }
    if lines.is_empty() {
        return;
    }
    // If an example breaks one of the sizes, the sentence gave the sizes of something else.
    let checkpoint = context.stated.checkpoint();
    if !context.add_all(&lines) {
        context.stated.restore(checkpoint);
    }
}

/// States what the sentence says about the input. Returns `false` if it says something that is not
/// stated now.
pub fn read_story_sentence(context: &mut ReadingContext, words: &[Word]) -> bool {
    let with_whole_lists = with_whole_lists(&context.names, words);
    let mut is_all_stated = true;
    for (index, phrase) in introductions(&context.names, &with_whole_lists)
        .into_iter()
        .enumerate()
    {
        let mentions_value =
            terms(phrase).any(|term| term.as_name().is_some_and(|name| context.names.knows(name)));
        // A later phrase that names no value of the input may be about anything, so it is skipped.
        if index > 0 && !mentions_value {
            continue;
        }
        for position in 0..phrase.len() {
            if !read_description(context, phrase, position)
                && is_worth_reporting(context, phrase, position)
            {
                is_all_stated = false;
            }
        }
    }
    is_all_stated && read_aside(context, words)
}

/// Returns whether a description that could not be stated should make its sentence unread.
///
/// A contest's list of constraints repeats what the story says of the input, and its story has many
/// other things in it, such as apple trees. The list tends to leave out only that the input is a
/// permutation or a certain kind of graph.
fn is_worth_reporting(context: &ReadingContext, phrase: &[Word], position: usize) -> bool {
    if !context.names.are_for_whole_program {
        return true;
    }
    // Neither "there are N! permutations" nor "you have all permutations" introduces the input.
    let says_given =
        has_any(phrase, &[YouAreGiven, Given]) || phrase.starts_with(&[Exists, Article]);
    let introduces_one_thing = says_given && !has_any(&phrase[..position], &[Each, Is]);
    match phrase[position] {
        Permutation => {
            introduces_one_thing
                && may_be_input(&context.names, phrase, position)
                && !context.stated.calls_any(&["unique"])
        }
        Tree | Simple | Connected => introduces_one_thing && find_edge_list(context).is_some(),
        _ => false,
    }
}

/// Returns whether the permutation at `position` may be part of the input. It is not if the input has
/// no list, or if the sentence is like "there exists a permutation x" and the input has no `x`.
fn may_be_input(names: &Names, phrase: &[Word], position: usize) -> bool {
    if !names.params().any(|param| has_items(&param.ty)) {
        return false;
    }
    match phrase.get(position + 1) {
        Some(Term(name)) if phrase.first() == Some(&Exists) => names.has_length(name),
        _ => true,
    }
}

/// For a whole program, replaces an item such as `A_i` with its list `A`, because an introduction
/// describes whole lists.
fn with_whole_lists(names: &Names, words: &[Word]) -> Vec<Word> {
    let mut words = words.to_vec();
    for word in &mut words {
        if let Term(term) = word
            && let Some(list) = term.list_at("i")
            && names.are_for_whole_program
            && names.is_list(list)
        {
            *term = list.clone();
        }
    }
    words
}

/// What one word of an introduction turns out to describe.
enum Described {
    /// The word asks nothing of the input, or nothing that is not stated.
    NothingNew,
    /// The word restricts the input in a way that cannot be stated.
    Unreadable,
    /// The word describes these parameters. The list is empty if no parameter fits.
    Params(Vec<Syntax>),
}

/// States what the word at `position` says about the input. Returns `false` if it says something
/// that is not stated now.
fn read_description(context: &mut ReadingContext, phrase: &[Word], position: usize) -> bool {
    let params = match find_described(context, phrase, position) {
        Described::NothingNew => return true,
        Described::Unreadable => return false,
        Described::Params(params) => params,
    };
    let names = &context.names;
    let word = &phrase[position];
    let is_single_number = matches!(&params[..], [only] if !names.has_length(only));
    if params.is_empty() || *word == Unique && is_single_number {
        // The word describes something that is not a parameter, which is usually harmless. But a
        // word such as "sorted" may still be about the input, so it counts as unread unless some
        // rule already states an order.
        let is_order = matches!(
            word,
            Sorted | Ascending | Descending | SearchTree | Permutation
        );
        return !is_order || context.stated.calls_any(&["sorted", "bst"]);
    }

    let subject = described_subject(names, params, phrase, position);
    let rules = match (word, &subject.terms[..]) {
        (Binary, terms) if terms.iter().all(|term| has_stated_values(context, term)) => {
            return true;
        }
        // "The same length" needs two lists, or the rows of one. With a single flat list, the other
        // list is not named in the phrase, so there is nothing to state.
        (SameLength, [only]) if !names.has_length(&names.items_of(only)) => return true,
        (Permutation, _) => find_range(phrase, position)
            .and_then(|range| permutation_rules(names, &subject, &range)),
        _ => property_rules(context, &subject, word, phrase),
    };
    match rules {
        Some(rules) => context.add_all(&lines_of(rules)),
        None => false,
    }
}

/// Decides what the word at `position`, such as "sorted", is said of.
fn find_described(context: &ReadingContext, phrase: &[Word], position: usize) -> Described {
    let ReadingContext { names, stated, .. } = context;
    let before = &phrase[..position];
    // This recognises "not sorted", and "not necessarily sorted", which is `Not Unknown Sorted`.
    let is_denied = matches!(before.last(), Some(Not | Unknown)) && before.contains(&Not);
    if is_denied {
        return Described::NothingNew;
    }
    let nearest = |fits| {
        // A sentence in a contest's statement mentions many values. So an adjective is taken to
        // describe only a list that comes right after it.
        if names.are_for_whole_program
            && phrase[position] != Permutation
            && !is_before_list(names, &phrase[position + 1..])
        {
            return Vec::new();
        }
        nearest_params(names, phrase, position, fits)
    };
    let has_one_list_at_most = || names.params().filter(|param| has_items(&param.ty)).count() < 2;
    match phrase[position] {
        // "There is a ..." describes the setting of the task more often than the input.
        Restriction if phrase.first() == Some(&Exists) && !phrase.contains(&Graph) => {
            Described::NothingNew
        }
        Restriction => Described::Unreadable,
        Simple | Connected if !phrase.contains(&Graph) => Described::NothingNew,
        Tree | Acyclic | Simple | Connected => find_described_graph(context, &phrase[position]),
        SearchTree => {
            Described::Params(nearest(|ty| ty.node().is_some_and(|node| node.is_binary())))
        }
        Unique if stated.calls_any(&["unique", "permutation", "bst"]) && has_one_list_at_most() => {
            Described::NothingNew
        }
        Unique if nearest(has_items).is_empty() => Described::Params(nearest(|_| true)),
        Binary if !mentions_list(names, phrase) && !phrase.contains(&Grid) => Described::NothingNew,
        // 排列 means "arranged" as well as "permutation".
        Permutation if has_any(phrase, &[Sorted, Ascending, Descending]) => Described::NothingNew,
        Permutation if stated.calls_any(&["permutation"]) => Described::NothingNew,
        Unique | Sorted | Ascending | Descending | Strictly | SameLength | Binary | Square
        | Permutation => Described::Params(nearest(has_items)),
        _ => Described::NothingNew,
    }
}

/// Returns whether the words are adjectives and nouns, and then the name of a list: "integer
/// sequence `A`".
fn is_before_list(names: &Names, words: &[Word]) -> bool {
    let is_noun = |word: &&Word| {
        matches!(word, Items | Collection | Strings | Positive | NonNegative)
            || PROPERTIES.contains(word)
    };
    matches!(words.iter().find(|word| !is_noun(word)), Some(Term(term)) if names.has_length(term))
}

fn find_described_graph(context: &ReadingContext, property: &Word) -> Described {
    let ReadingContext { names, stated, .. } = context;
    let is_stated =
        stated.calls_any(&["tree"]) || *property == Simple && stated.calls_any(&["simple"]);
    if is_stated || names.knows("Node") {
        return Described::NothingNew;
    }
    if let Some(edges) = find_edge_list(context) {
        return Described::Params(vec![edges]);
    }
    if let Some(parents) = find_parent_list(names) {
        return Described::Params(vec![parents.clone()]);
    }
    // With no list in the input, the graph is only part of the task.
    if names.params().any(|param| param.ty.element().is_some()) {
        Described::Unreadable
    } else {
        Described::NothingNew
    }
}

/// Makes a subject of the parameters and the noun after the describing word, as in "distinct
/// *characters*".
fn described_subject(
    names: &Names,
    params: Vec<Syntax>,
    phrase: &[Word],
    position: usize,
) -> Subject {
    let mut subject = Subject::new(params);
    let noun = phrase[position..]
        .iter()
        .find(|word| matches!(word, Items | Characters | CharacterClass(_) | Tuples));
    if let Some(noun) = noun
        && names.has_length(&subject.terms[0])
    {
        subject.nouns.push(if let CharacterClass(_) = noun {
            Characters
        } else {
            noun.clone()
        });
    }
    if phrase.contains(&Row) {
        subject.nouns.push(Row);
    }
    subject
}

/// Finds the range of the permutation at `position`: right after that word, or else as "1 to n"
/// anywhere in the phrase.
fn find_range(phrase: &[Word], position: usize) -> Option<RangeEnds> {
    for end in (position + 2..=phrase.len()).rev() {
        let words = without(&phrase[position + 1..end], &[Each]);
        if let Some(range) = RangeEnds::parse_expected(&words) {
            return Some(range);
        }
    }
    phrase
        .windows(3)
        .filter(|words| words[1] == To)
        .find_map(RangeEnds::parse)
}

/// Returns whether a rule already says which values or characters the term may have, as "binary"
/// would.
fn has_stated_values(context: &ReadingContext, term: &Syntax) -> bool {
    let values = context.names.values_of(term);
    let zero = integer(0);
    let one = integer(1);
    let is_pattern =
        |node: &Syntax| matches!(&node.form, Form::Matches(sides) if sides[0] == values);
    let stated = &context.stated;
    stated.contains(&between(&zero, &values, &one))
        || stated.contains(&member_of(&values, &list(&[zero, one])))
        || stated.nodes().any(is_pattern)
}

/// Reads an aside such as "the values of `nums` are distinct". Returns `false` if it is a rule that
/// is not stated now.
fn read_aside(context: &mut ReadingContext, words: &[Word]) -> bool {
    let Some(aside) = find_aside(words) else {
        return true;
    };
    // If the aside cannot be stated, it may be a definition and not a rule. So the code below
    // reports it only if it seems to be about the input.
    let translation = translate(context, aside);
    if translation.is_complete && context.add_all(&translation.lines) {
        return true;
    }

    let is_in_introduction = aside.len() < words.len() && find_you_are_given(words).is_some();
    let starts_with_param = match aside.first() {
        Some(Term(term)) => context.names.has_role(term, &NameRole::Param),
        _ => false,
    };
    let says_order = aside
        .windows(2)
        .any(|pair| matches!(pair, [Is, Permutation | Sorted]));
    let is_about_input = is_in_introduction || starts_with_param && says_order;
    // The list of constraints usually repeats such an aside, in words that were understood.
    let stated = &context.stated;
    let seems_stated = stated.calls_any(&[
        "unique",
        "permutation",
        "sorted",
        "descending",
        "tree",
        "simple",
    ]) || stated
        .nodes()
        .any(|node| node.as_comparison(Relation::Unequal).is_some());
    !is_about_input || seems_stated
}

/// Returns the words that may say a parameter is sorted or unique: those after "you are given ...,
/// where", or a sentence that is about neither the introduction nor the task.
fn find_aside(words: &[Word]) -> Option<&[Word]> {
    let aside = match words.iter().position(|word| *word == Where) {
        Some(start)
            if find_you_are_given(&words[..start]).is_some()
                && !words[..start].contains(&TaskVerb) =>
        {
            &words[start + 1..]
        }
        None if !has_any(words, &[YouAreGiven, TaskVerb, If]) => words,
        _ => return None,
    };
    let aside = aside.split(|word| *word == TaskVerb).next()?;
    if has_any(
        aside,
        &[
            Unique,
            Sorted,
            Ascending,
            Descending,
            SelfLoops,
            Permutation,
        ],
    ) {
        Some(aside)
    } else {
        None
    }
}
