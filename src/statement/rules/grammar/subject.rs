//! Reads what a clause is about: "`a` and `b`", "the values of `grid`", "the number of nodes in the
//! tree".
//!
//! English and Chinese put the words of a subject in opposite orders, so their order is ignored.
//!
//! Names such as `Is` and `Term` are variants of `Word`, each of which stands for one phrase of the
//! sentence. A *term* is a name, a literal or a formula.

use super::graphs::find_edge_list;
use crate::constraints::Operator;
use crate::constraints::syntax::Syntax;
use crate::model::Type;
use crate::statement::rules::context::ReadingContext;
use crate::statement::rules::names::{Meaning, NameRole, Names};
use crate::statement::rules::tree::{arithmetic, call, integer, length, name};
use crate::statement::rules::words::Word::{self, *};
use crate::statement::rules::words::has_any;

/// The words that a subject may have beside its terms.
#[rustfmt::skip]
const NOUNS: &[Word] = &[
    In, Article, Given, Each, Items, Characters, Strings, Words, Tuples, Row, Collection, Grid, Nodes, Tree, BinaryTree,
    SearchTree, LinkedList, Graph, Edges, Length, Count, NodeCount, Sum, TotalLength,
];

#[derive(Debug, Clone, Default)]
pub struct Subject {
    /// The values that the clause is about.
    pub terms: Vec<Syntax>,
    /// The subject's other words, such as `Items` or `Characters`, which say what part of the
    /// values is meant.
    pub nouns: Vec<Word>,
    /// Whether the terms stand in brackets, as in "the pairs `(x_i, y_i)`".
    pub is_tuple: bool,
}

impl Subject {
    pub fn new(terms: Vec<Syntax>) -> Self {
        Self {
            terms,
            ..Self::default()
        }
    }

    /// Reads all the words as a subject, or returns `None` if they are something else.
    pub fn parse(context: &ReadingContext, words: &[Word]) -> Option<Self> {
        let names = &context.names;
        let mut subject = Self::from_words(names, words)?;

        // In "the two trees", the number is not a value of the input.
        if subject.terms == [integer(2)]
            && subject.has(&[Tree, BinaryTree, LinkedList, Collection, Strings])
        {
            subject.terms.clear();
            subject.nouns.push(Each);
        }
        // "The depth of the tree" is not the parameter `depth`.
        let is_single_param =
            |term: &Syntax| names.has_role(term, &NameRole::Param) && !names.has_length(term);
        if subject.has(&[Tree, BinaryTree, LinkedList, Graph])
            && subject.terms.iter().any(is_single_param)
        {
            return None;
        }
        if subject.terms.is_empty() {
            subject.terms = subject.implied_terms(context)?;
        }
        subject.with_measure_applied(context)
    }

    fn from_words(names: &Names, words: &[Word]) -> Option<Self> {
        let mut subject = Self::default();
        let mut follows_term = false;
        for word in words {
            match word {
                Term(whole) if follows_term && subject.is_tuple => {
                    subject.terms = parts_of(names, &subject.terms, whole)?;
                }
                Term(_) if subject.is_tuple => return None,
                Term(term) if follows_term => {
                    // Two terms with no "and" between them are a part and its whole, in either
                    // order.
                    let other = subject.terms.pop()?;
                    let part =
                        part_of(names, term, &other).or_else(|| part_of(names, &other, term))?;
                    subject.terms.push(part);
                }
                Term(term) => {
                    subject.terms.push(term.clone());
                    follows_term = true;
                }
                List(fields) if fields.iter().all(|field| names.type_of(field).is_some()) => {
                    subject.terms = match &subject.terms[..] {
                        [] => fields.clone(),
                        [whole] if follows_term => parts_of(names, fields, whole)?,
                        _ => return None,
                    };
                    subject.is_tuple = true;
                    follows_term = true;
                }
                And | Comma => follows_term = false,
                // 数字 means "number" as well as "digit".
                CharacterClass("0-9") => subject.nouns.push(Items),
                CharacterClass("a-zA-Z") => subject.nouns.push(Characters),
                noun if NOUNS.contains(noun) => subject.nouns.push(noun.clone()),
                _ => return None,
            }
        }
        Some(subject)
    }

    /// Returns whether the subject has any of these nouns.
    pub fn has(&self, nouns: &[Word]) -> bool {
        has_any(&self.nouns, nouns)
    }

    /// Builds a rule for each term. Returns `None` if `rule` does so for any of them.
    pub fn for_each_term(&self, rule: &dyn Fn(&Syntax) -> Option<Syntax>) -> Option<Vec<Syntax>> {
        self.terms.iter().map(rule).collect()
    }

    /// Returns the values that a subject with no name in it can only mean, as in "all the values".
    fn implied_terms(&self, context: &ReadingContext) -> Option<Vec<Syntax>> {
        let nodes = self.implied_nodes(&context.names);
        if !nodes.is_empty() {
            return Some(nodes);
        }
        if self.has(&[Nodes, NodeCount]) {
            return None;
        }
        if self.has(&[Graph, Edges]) {
            return Some(vec![find_edge_list(context)?]);
        }
        let strings = params_of_type(&context.names, |ty| *ty.innermost() == Type::String);
        let is_every_string =
            self.has(&[Strings, Collection]) && self.has(&[Each]) && !self.has(&[Items]);
        if is_every_string && !strings.is_empty() {
            return Some(strings);
        }
        let lists = params_of_type(&context.names, |ty| ty.item_type(0).is_some());
        let is_class_problem = context.stated.class().is_some();
        let is_about_list = self.has(&[
            Items, Characters, Strings, Words, Tuples, Row, Collection, Grid,
        ]);
        if is_about_list && lists.len() == 1 && !is_class_problem {
            return Some(lists);
        }
        None
    }

    /// Returns the trees or linked lists that the nouns speak of.
    fn implied_nodes(&self, names: &Names) -> Vec<Syntax> {
        let kinds = [
            (&[Tree, BinaryTree, SearchTree][..], "TreeNode"),
            (&[LinkedList, Collection], "ListNode"),
            (&[Nodes, NodeCount], "Node"),
        ];
        let is_about_both = self.has(&[Tree, BinaryTree]) && self.has(&[LinkedList]);
        kinds
            .into_iter()
            .filter(|(nouns, kind)| self.has(nouns) && names.knows(kind))
            .map(|(_, kind)| name(kind))
            // Only the first kind that fits is meant, unless the subject names both a tree and a
            // list.
            .take(if is_about_both { 2 } else { 1 })
            .collect()
    }

    /// Applies "the length of", "the number of" and "the sum of" to the terms.
    fn with_measure_applied(self, context: &ReadingContext) -> Option<Self> {
        let is_total = self.has(&[Sum, TotalLength]);
        if !is_total && !self.has(&[Length, Count, NodeCount]) {
            return Some(self);
        }
        let measures = self.for_each_term(&|term| self.measure(&context.names, term))?;
        if !is_total {
            return Some(Self::new(measures));
        }
        // If an input has several sub-tests, "the sums of N and M" may limit each sum or their
        // total. That is ambiguous, so it is not read.
        if measures.len() > 1 && context.stated.has_several_tests() {
            return None;
        }
        let sums = measures.iter().map(|measure| call("sum", &[measure]));
        let total = sums.reduce(|total, sum| arithmetic(&total, Operator::Add, &sum))?;
        Some(Self::new(vec![total]))
    }

    /// Returns the quantity of one term that the nouns ask for, such as `nums.length` for "the
    /// length of `nums`". For a sum, that is the number which is added up.
    fn measure(&self, names: &Names, term: &Syntax) -> Option<Syntax> {
        let counts_nodes = self.has(&[NodeCount]) || self.has(&[Count]) && self.has(&[Nodes]);
        let is_length = self.has(&[Length, TotalLength]);
        let is_of_each_item = self.has(&[Sum, TotalLength, Each, Strings, Words, Row]);
        let counts_values = self.has(&[Count]) && self.has(&[Items]);
        match names.type_of(term) {
            Some(Type::Node(_)) if counts_nodes || self.has(&[Length]) => {
                Some(call("size", &[term]))
            }
            Some(Type::List(_)) if counts_nodes && names.knows("Node") => {
                Some(call("size", &[&name("Node")]))
            }
            _ if counts_nodes => None,
            Some(Type::List(_)) if is_length && is_of_each_item => {
                let items = names.items_of(term);
                Some(length(if names.has_length(&items) {
                    &items
                } else {
                    term
                }))
            }
            // The words of a string, and the cells of a table, are not counted by its length.
            Some(Type::String) if self.has(&[Words]) => None,
            Some(Type::String) if self.has(&[Count]) && !self.has(&[Characters]) => None,
            Some(Type::List(row)) if counts_values && row.element().is_some() => None,
            _ if is_length || self.has(&[Count]) => Some(length(term)),
            _ => Some(names.values_of(term)),
        }
    }
}

fn parts_of(names: &Names, parts: &[Syntax], whole: &Syntax) -> Option<Vec<Syntax>> {
    parts
        .iter()
        .map(|part| part_of(names, part, whole))
        .collect()
}

/// Reads "`key` in `put`" or "`x_i` in `points`". Returns `None` if `part` does not belong to
/// `whole`.
fn part_of(names: &Names, part: &Syntax, whole: &Syntax) -> Option<Syntax> {
    let root = part.root()?;
    let whole_meanings = names.meanings(whole.root()?);
    let is_in_whole = |meaning: &&Meaning| match (&meaning.role, &whole_meanings[..]) {
        (NameRole::Argument { method }, _) => {
            whole.as_name().is_some() && whole_meanings.iter().any(|whole| whole.written == *method)
        }
        (NameRole::Field { row, .. }, [list]) => list.value.root() == row.root(),
        _ => false,
    };
    if let Some(meaning) = names.meanings(root).into_iter().find(is_in_whole) {
        return Some(part.with_name(root, &meaning.value));
    }
    if whole.is_name(root) {
        return Some(part.clone());
    }
    None
}

/// Returns the names of the parameters, those of methods included, whose type fits.
fn params_of_type(names: &Names, fits: fn(&Type) -> bool) -> Vec<Syntax> {
    let mut params = Vec::new();
    for meaning in names.iter().filter(|meaning| fits(&meaning.ty)) {
        let param = name(&meaning.written);
        if (meaning.role == NameRole::Param || meaning.is_argument()) && !params.contains(&param) {
            params.push(param);
        }
    }
    params
}
