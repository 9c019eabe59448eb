//! Builds rules about a graph. A statement says "the graph is connected" without saying which
//! values hold the graph.
//!
//! The edges are either the rows of one table, as in `edges[i] = [u_i, v_i]`, or two lists side by
//! side, as in a format's lines `u_i v_i`. [`find_edge_list`] guesses which, and [`graph_rule`]
//! states a property of them.
//!
//! Names such as `Is` and `Term` are variants of `Word`, each of which stands for one phrase of the
//! sentence. A *term* is a name, a literal or a formula. A *path* is a name with any subscripts and
//! fields, such as `grid[i].length`. Its *root* is the name, here `grid`. A *format* describes a
//! whole program's input, with lines such as `N` and `A_1 ... A_N`.

use crate::constraints::syntax::{Form, Line, Syntax};
use crate::constraints::{Operator, Relation};
use crate::model::Type;
use crate::statement::rules::context::ReadingContext;
use crate::statement::rules::names::{Meaning, NameRole, Names};
use crate::statement::rules::tree::{
    arithmetic, call, compare, each_item, equal, integer, item, length, name,
};
use crate::statement::rules::words::Word::{self, *};
use crate::statement::rules::words::{terms, without};

#[derive(Clone, Copy, PartialEq)]
pub enum GraphProperty {
    Tree,
    Connected,
    Acyclic,
    NoLoops,
    NoRepeatedEdges,
}

/// The values that hold a graph.
struct EdgeList {
    /// The table of edges, or the first of the two lists.
    list: Syntax,
    /// The two ends of each edge.
    from: Syntax,
    to: Syntax,
    node_count: Option<Syntax>,
}

/// Returns whether a list's name says that it holds edges.
pub fn is_named_for_edges(list: &Syntax) -> bool {
    let list = list.root().unwrap_or_default();
    ["edge", "road", "connection", "highway", "flight"]
        .iter()
        .any(|word| list.starts_with(word))
}

/// Returns the name in the constraints language of the list that a path starts with.
fn resolved_root(names: &Names, path: &Syntax) -> Option<Syntax> {
    names.resolve(&name(path.root()?)).pop()
}

/// Returns whether a list's rows are records, such as points or edges, and not the rows of a grid.
pub fn has_fields(context: &ReadingContext, list: &Syntax) -> bool {
    let Some(list) = resolved_root(&context.names, list) else {
        return false;
    };
    let has_row_length = |count| {
        context
            .stated
            .has_rule(&equal(&length(&each_item(&list)), &integer(count)))
    };
    named_field(&context.names, &list, 0).is_some() || has_row_length(2) || has_row_length(3)
}

/// Returns the name that the statement has given to a position in each row of the list.
fn named_field<'n>(names: &'n Names, list: &Syntax, wanted: usize) -> Option<&'n Syntax> {
    let is_wanted = |meaning: &&Meaning| match &meaning.role {
        NameRole::Field { row, position, .. } => {
            row.root() == list.root() && row != list && *position == wanted
        }
        _ => false,
    };
    Some(&names.iter().find(is_wanted)?.value)
}

/// Returns the parameter that holds the edges, or `None` if there is no clear choice.
pub fn find_edge_list(context: &ReadingContext) -> Option<Syntax> {
    if has_edges_in_two_lists(&context.names) {
        return Some(find_two_lists(context)?.list);
    }
    let table_type = Type::Integer.list_of().list_of();
    let tables: Vec<&Syntax> = context
        .names
        .params()
        // A table called `query` or `queries` does not hold edges.
        .filter(|param| param.ty == table_type && !param.written.starts_with("quer"))
        .map(|param| &param.value)
        .filter(|table| has_fields(context, table))
        .collect();
    let named_for_edges: Vec<&Syntax> = tables
        .iter()
        .copied()
        .filter(|table| is_named_for_edges(table))
        .collect();
    match (&named_for_edges[..], &tables[..]) {
        ([only], _) => Some((*only).clone()),
        (_, [only]) if context.graph.is_mentioned => Some((*only).clone()),
        _ => None,
    }
}

/// Returns whether a graph, if there is one, has its edges in two lists, because the input has no
/// table, list of parents or node that could hold them. This is always assumed for a whole program.
pub fn has_edges_in_two_lists(names: &Names) -> bool {
    let is_table = |param: &Meaning| {
        param
            .ty
            .element()
            .is_some_and(|row| row.element().is_some())
    };
    let has_other_holder_of_edges =
        names.params().any(is_table) || find_parent_list(names).is_some() || names.knows("Node");
    names.are_for_whole_program
        || !has_other_holder_of_edges
            && names
                .params()
                .filter(|param| is_list_of_integers(param))
                .count()
                > 1
}

/// Returns a function's parameter that gives a tree as the parent of each node.
pub fn find_parent_list(names: &Names) -> Option<&Syntax> {
    // The prefix matches both `parent` and `par`.
    let is_parents =
        |param: &&Meaning| param.written.starts_with("par") && param.ty.item_type(0).is_some();
    Some(&names.params().find(is_parents)?.value)
}

fn is_list_of_integers(param: &Meaning) -> bool {
    matches!(&param.ty, Type::List(item) if matches!(**item, Type::Integer | Type::Long))
}

/// Finds two neighbouring lists that have the same length, and whose items have the number of nodes
/// as their bound.
fn find_two_lists(context: &ReadingContext) -> Option<EdgeList> {
    let lists: Vec<&Meaning> = context
        .names
        .params()
        .filter(|param| {
            is_list_of_integers(param) && context.stated.query_kinds_with(&param.written).is_none()
        })
        .collect();
    for pair in lists.windows(2) {
        let first = pair[0];
        let second = pair[1];
        let from = each_item(&first.value);
        let to = each_item(&second.value);
        let node_count = stated_node_count(context, &from);
        if node_count.is_some()
            && node_count == stated_node_count(context, &to)
            && context
                .stated
                .format_gives_same_length(&first.written, &second.written)
        {
            return Some(EdgeList {
                list: first.value.clone(),
                from,
                to,
                node_count,
            });
        }
    }
    None
}

/// Finds the number of nodes in a stated rule such as `1 <= u_i <= N`. The rule must be about
/// `end`, which is one end of an edge, and finish with `<= N`, `< N` or `<= N - 1`.
fn stated_node_count(context: &ReadingContext, end: &Syntax) -> Option<Syntax> {
    for line in context.stated.lines() {
        let (Line::Rule(rule) | Line::For(_, rule)) = line else {
            continue;
        };
        let comparisons = match &rule.form {
            Form::All(parts) => parts,
            _ => std::slice::from_ref(rule),
        };
        if !comparisons
            .iter()
            .any(|comparison| comparison.children().contains(end))
        {
            continue;
        }
        let Some(Form::Compare(Relation::Less | Relation::AtMost, sides)) =
            comparisons.last().map(|last| &last.form)
        else {
            continue;
        };
        let bound = match sides[1].as_operation(Operator::Subtract) {
            Some((count, one)) if one.as_integer() == Some(1) => count,
            _ => &sides[1],
        };
        if bound.as_name().is_some()
            && matches!(
                context.names.type_of(bound),
                Some(Type::Integer | Type::Long)
            )
        {
            return Some(bound.clone());
        }
    }
    None
}

fn edges_in_table(context: &ReadingContext, table: Syntax) -> Option<EdgeList> {
    if !has_fields(context, &table) {
        return None;
    }
    let end = |position: usize| match named_field(&context.names, &table, position) {
        Some(field) => field.clone(),
        None => item(&each_item(&table), &integer(position as i64)),
    };
    // With a second graph, `n` may count the nodes of the other graph, so it is not used.
    let is_only_graph = find_edge_list(context).as_ref() == Some(&table);
    let mut node_count = None;
    if is_only_graph && context.names.type_of_name("n") == Some(&Type::Integer) {
        node_count = Some(name("n"));
    }
    Some(EdgeList {
        from: end(0),
        to: end(1),
        list: table,
        node_count,
    })
}

/// Returns the rule that the graph in `list` has the property, or `None` if that cannot be stated.
pub fn graph_rule(
    context: &ReadingContext,
    list: &Syntax,
    property: GraphProperty,
) -> Option<Syntax> {
    let list = context.names.resolve(list).pop()?;
    if has_edges_in_two_lists(&context.names)
        && let Some(edges) = find_two_lists(context)
        && edges.list == list
    {
        return rule_on_edges(context, &edges, property);
    }
    if context.names.are_for_whole_program {
        return None;
    }
    let is_parent_list = context.names.type_of(&list) == Some(&Type::Integer.list_of());
    if property == GraphProperty::Tree && is_parent_list {
        return Some(call("tree", &[&list]));
    }
    rule_on_edges(context, &edges_in_table(context, list)?, property)
}

fn rule_on_edges(
    context: &ReadingContext,
    edges: &EdgeList,
    property: GraphProperty,
) -> Option<Syntax> {
    let EdgeList {
        list,
        from,
        to,
        node_count,
    } = edges;
    let is_directed = context.graph.is_directed;
    let no_loops = compare(from, Relation::Unequal, to);
    match property {
        GraphProperty::Tree => {
            let one_more_than_edges = arithmetic(&length(list), Operator::Add, &integer(1));
            Some(call(
                "tree",
                &[
                    node_count.as_ref().unwrap_or(&one_more_than_edges),
                    from,
                    to,
                ],
            ))
        }
        GraphProperty::Connected => Some(call("connected", &[node_count.as_ref()?, from, to])),
        GraphProperty::Acyclic if is_directed => Some(call("acyclic", &[from, to])),
        GraphProperty::Acyclic => None,
        GraphProperty::NoLoops => Some(no_loops),
        GraphProperty::NoRepeatedEdges if is_directed => Some(call("unique", &[from, to])),
        GraphProperty::NoRepeatedEdges => {
            let forbids_loops = context.graph.forbids_loops
                || context.stated.contains(&no_loops)
                || context.stated.contains(&compare(from, Relation::Less, to));
            // `simple` forbids loops as well as repeated edges, so it fits only if loops are
            // forbidden.
            if forbids_loops {
                Some(call("simple", &[from, to]))
            } else {
                Some(unique_unordered_pairs(from, to))
            }
        }
    }
}

/// Builds the rule that no two pairs are the same, even if one of them is reversed.
pub fn unique_unordered_pairs(one: &Syntax, other: &Syntax) -> Syntax {
    call(
        "unique",
        &[&call("min", &[one, other]), &call("max", &[one, other])],
    )
}

/// Reads "at most one edge joins any two nodes" and "every node can be reached from any other".
pub fn between_nodes(context: &ReadingContext, words: &[Word]) -> Option<Vec<Syntax>> {
    let ignored = [
        Exists,
        Consists,
        Is,
        May,
        In,
        Article,
        Each,
        Range,
        Tuples,
        Nodes,
        Graph,
        Term(integer(2)),
    ];
    let is_about_all_nodes =
        words.contains(&Each) && words.contains(&Nodes) && terms(words).next().is_none();
    // The word `Range` is the "between" in "at most one edge between any two nodes".
    let property = match without(words, &ignored)[..] {
        [Compares(Relation::AtMost) | Unique, Edges]
        | [Compares(Relation::AtMost), Edges, Edges]
            if words.contains(&Range) =>
        {
            GraphProperty::NoRepeatedEdges
        }
        [Reach] if is_about_all_nodes && !context.graph.is_directed => GraphProperty::Connected,
        _ => return None,
    };
    Some(vec![graph_rule(
        context,
        &find_edge_list(context)?,
        property,
    )?])
}
