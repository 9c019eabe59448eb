//! What a clause is about: "`a` and `b`", "the values of `grid`", "the number of nodes in the tree".

use itertools::Itertools;

use super::Reader;
use super::names::{Role, root_of};
use super::vocabulary::{Word, Word::*};
use crate::model::Type;

#[derive(Debug, Clone, Default)]
pub struct Subject {
    pub terms: Vec<String>,
    /// Its other words, such as [`Items`] or [`Characters`], which say what part of the terms is meant.
    pub nouns: Vec<Word>,
}

impl Subject {
    pub fn of(term: &str) -> Self {
        Self {
            terms: vec![term.to_owned()],
            nouns: Vec::new(),
        }
    }

    pub fn has(&self, nouns: &[Word]) -> bool {
        self.nouns.iter().any(|noun| nouns.contains(noun))
    }

    /// A line for each term, if every one gives a line.
    pub fn each(&self, line: impl Fn(&str) -> Option<String>) -> Option<Vec<String>> {
        self.terms.iter().map(|term| line(term)).collect()
    }
}

impl Reader<'_> {
    /// English and Chinese put its words in opposite orders, so their order is not looked at.
    pub(super) fn subject(&self, words: &[Word]) -> Option<Subject> {
        let mut subject = Subject::default();
        let mut is_joined = true;
        for word in words {
            let term = match word {
                Term(term) => term.clone(),
                List(fields)
                    if fields
                        .iter()
                        .all(|field| self.names.type_of(field).is_some()) =>
                {
                    fields.join(", ")
                }
                And | Comma => {
                    is_joined = true;
                    continue;
                }
                Class("0-9") => {
                    subject.nouns.push(Items);
                    continue;
                }
                Class("a-zA-Z") => {
                    subject.nouns.push(Characters);
                    continue;
                }
                In | Article | Given | Each | Items | Characters | Strings | Words | Rows | Row
                | Collection | Grid | Nodes | Tree | BinaryTree | SearchTree | Chain | Graph
                | Edges | Length | Count | NodeCount | Sum | TotalLength => {
                    subject.nouns.push(word.clone());
                    continue;
                }
                _ => return None,
            };
            let term = match subject.terms.pop_if(|_| !is_joined) {
                Some(other) => self
                    .part_of(&term, &other)
                    .or_else(|| self.part_of(&other, &term))?,
                None => term,
            };
            subject.terms.push(term);
            is_joined = false;
        }
        // "The two trees".
        if subject.terms == ["2"] && subject.has(&[Tree, BinaryTree, Chain, Collection, Strings]) {
            subject.terms.clear();
            subject.nouns.push(Each);
        }
        // "The depth of the tree" is not the parameter `depth`.
        let is_plain_param =
            |term: &String| self.names.plays(term, &Role::Param) && !self.names.has_length(term);
        if subject.has(&[Tree, BinaryTree, Chain, Graph])
            && subject.terms.iter().any(is_plain_param)
        {
            return None;
        }
        if subject.terms.is_empty() {
            subject.terms = self.implied(&subject)?;
        }
        self.measured(subject)
    }

    /// "`key` in `put`", or "`x_i` in `points`".
    fn part_of(&self, part: &str, whole: &str) -> Option<String> {
        let is_in_whole = |role: &Role| match role {
            Role::Argument { method } => self
                .names
                .meanings(whole)
                .iter()
                .any(|name| name.written == *method),
            Role::Field { row, .. } => self.names.spell(root_of(whole)) == [root_of(row)],
            _ => false,
        };
        let name = self
            .names
            .meanings(root_of(part))
            .into_iter()
            .find(|name| is_in_whole(&name.role));
        let qualified =
            name.map(|name| format!("{}{}", name.spelling, &part[root_of(part).len()..]));
        qualified.or((root_of(part) == whole).then(|| part.to_owned()))
    }

    /// What a subject that names nothing can only mean.
    fn implied(&self, subject: &Subject) -> Option<Vec<String>> {
        let params = |is_meant: fn(&Type) -> bool| {
            let params = self
                .names
                .all
                .iter()
                .filter(|name| matches!(name.role, Role::Param | Role::Argument { .. }));
            params
                .filter(|param| is_meant(&param.ty))
                .map(|param| param.written.clone())
                .unique()
                .collect_vec()
        };
        let nodes = [
            (&[Tree, BinaryTree, SearchTree][..], "TreeNode"),
            (&[Chain, Collection], "ListNode"),
            (&[Nodes, NodeCount], "Node"),
        ];
        let nodes = nodes
            .into_iter()
            .filter(|(nouns, name)| subject.has(nouns) && self.names.knows(name));
        let mut nodes = nodes.map(|(_, name)| name.to_owned()).collect_vec();
        if !nodes.is_empty() {
            nodes.truncate(
                if subject.has(&[Tree, BinaryTree]) && subject.has(&[Chain]) {
                    2
                } else {
                    1
                },
            );
            return Some(nodes);
        }
        if subject.has(&[Nodes, NodeCount]) {
            return None;
        }
        if subject.has(&[Graph, Edges]) {
            return Some(vec![self.edge_list()?]);
        }
        let strings = params(|ty| *ty.innermost() == Type::String);
        if subject.has(&[Strings, Collection])
            && subject.has(&[Each])
            && !subject.has(&[Items])
            && !strings.is_empty()
        {
            return Some(strings);
        }
        let lists = params(|ty| ty.part(0).is_some());
        let is_named = subject.has(&[
            Items, Characters, Strings, Words, Rows, Row, Collection, Grid,
        ]);
        (is_named && lists.len() == 1 && self.constraints.class().is_none()).then_some(lists)
    }

    /// Applies "the length of", "the number of" and "the sum of".
    fn measured(&self, subject: Subject) -> Option<Subject> {
        let is_total = subject.has(&[Sum, TotalLength]);
        let measure = |term: &str| {
            let ty = self.names.type_of(term);
            let is_of_items = is_total || subject.has(&[Each, Strings, Words, Row]);
            let is_of_nodes =
                subject.has(&[NodeCount]) || subject.has(&[Count]) && subject.has(&[Nodes]);
            let term = match ty {
                Some(Type::Node(_)) if is_of_nodes || subject.has(&[Length]) => {
                    format!("size({term})")
                }
                Some(Type::List(_)) if is_of_nodes && self.names.knows("Node") => {
                    "size(Node)".to_owned()
                }
                _ if is_of_nodes => return None,
                Some(Type::List(_)) if subject.has(&[Length, TotalLength]) && is_of_items => {
                    let item = self.item_of(term);
                    format!(
                        "{}.length",
                        if self.names.has_length(&item) {
                            &item
                        } else {
                            term
                        }
                    )
                }
                Some(Type::String) if subject.has(&[Words]) => return None,
                Some(Type::List(inner))
                    if subject.has(&[Count])
                        && subject.has(&[Items])
                        && inner.element().is_some() =>
                {
                    return None;
                }
                Some(Type::String) if subject.has(&[Count]) && !subject.has(&[Characters]) => {
                    return None;
                }
                _ if subject.has(&[Length, TotalLength, Count]) => format!("{term}.length"),
                _ => self.values_of(term),
            };
            Some(if is_total {
                format!("sum({term})")
            } else {
                term
            })
        };
        if !is_total && !subject.has(&[Length, Count, NodeCount]) {
            return Some(subject);
        }
        let terms = subject.each(measure)?;
        Some(Subject::of(&terms.join(" + ")))
            .filter(|_| is_total)
            .or(Some(Subject {
                terms,
                nouns: Vec::new(),
            }))
    }

    /// Any one item of a list, or character of a string.
    pub(super) fn item_of(&self, list: &str) -> String {
        let is_free =
            |letter: &&str| !list.contains(&format!("[{letter}]")) && !self.names.knows(letter);
        format!(
            "{list}[{}]",
            ["i", "j", "k", "l", "p"]
                .into_iter()
                .find(is_free)
                .unwrap_or("z")
        )
    }

    /// Every number, string or character inside it. Anything else is its own value.
    pub(super) fn values_of(&self, term: &str) -> String {
        match self.names.type_of(term) {
            Some(Type::List(_)) => self.values_of(&self.item_of(term)),
            Some(Type::Node(_)) if !self.names.plays(term, &Role::NodeValue) => {
                format!("{term}.val")
            }
            _ => term.to_owned(),
        }
    }
}
