//! Walks over a statement's prose and collects its rules. The same code reads the statements of
//! functions and of whole programs.
//!
//! It makes four passes. The first learns what kind of graph the statement is about. The second
//! learns the names that the statement makes up, because a rule may use a name before the line that
//! explains it. The third reads the lists of rules, and the fourth reads the story.
//!
//! The *story* is the part of a statement that describes the task. To *state* a rule is to add it
//! to the problem's constraints. A rule is *unread* if it could not be translated into constraints.
//! The user is shown such rules. Names such as `Is` and `Term` are variants of `Word`, each of
//! which stands for one phrase of the sentence. A *term* is a name, a literal or a formula.

use super::context::{GraphTraits, ReadingContext};
use super::definitions::{
    define_n_by_convention, define_row, define_size, find_row_definitions, find_size_equations,
    make_grids_rectangular,
};
use super::grammar::{Translation, has_edges_in_two_lists, in_queries_of_kinds, translate};
use super::introductions::introduced_sizes;
use super::names::Names;
use super::queries::split_query_rule;
use super::stated::StatedRules;
use super::story::{read_story_sentence, state_introduced_sizes};
use super::words::Word::{self, *};
use super::words::{NumberStyle, has_any, words_of};
use crate::model::Notation;
use crate::statement::prose::sentences;
use crate::statement::prose::{Prose, RuleLine};

/// What was read from the prose.
pub struct ProseRules {
    /// The lines of the constraints language.
    pub constraints: Vec<String>,
    /// The statement's rules that the constraints do not state in full, as written.
    pub unread: Vec<String>,
}

/// Reads the rules in the prose. The `names` and the `stated` rules start as those of the problem's
/// input.
pub fn read_prose(
    prose: &Prose,
    names: Names,
    stated: StatedRules,
    style: NumberStyle,
) -> ProseRules {
    let graph = GraphTraits::default();
    let mut reader = ProseReader {
        context: ReadingContext {
            names,
            stated,
            graph,
        },
        style,
        unread: Vec::new(),
    };
    // An older contest statement has no list of constraints, and gives each value's range where it
    // describes the input. That description is then read as rules, and otherwise as more story.
    let (input_rules, input_story) = if prose.constraints_section.is_empty() {
        (&prose.input[..], &[][..])
    } else {
        (&[][..], &prose.input[..])
    };
    let story: Vec<&str> = prose
        .story
        .iter()
        .chain(input_story)
        .flat_map(|line| sentences(line))
        .collect();

    reader.learn_graph_and_names(&story, &prose.constraints_section);
    reader.read_list(&prose.constraints_section);
    reader.read_list(&prose.rules_in_story);
    for line in input_rules {
        reader.read_input_description(line);
    }
    for sentence in story {
        reader.read_story(sentence);
    }
    make_grids_rectangular(&mut reader.context);
    ProseRules {
        constraints: reader.context.stated.print(),
        unread: reader.unread,
    }
}

struct ProseReader<'a> {
    context: ReadingContext<'a>,
    style: NumberStyle,
    unread: Vec<String>,
}

impl ProseReader<'_> {
    /// Returns the words of a sentence. They change as names are learnt, so each pass asks for them
    /// again.
    fn words(&self, sentence: &str) -> Vec<Word> {
        words_of(sentence, &self.context.names, self.style)
    }

    fn leave_unread(&mut self, text: &str) {
        let text = text.replace('`', "");
        if !self.unread.contains(&text) {
            self.unread.push(text);
        }
    }

    fn learn_graph_and_names(&mut self, story: &[&str], list: &[RuleLine]) {
        let story_words: Vec<Vec<Word>> =
            story.iter().map(|sentence| self.words(sentence)).collect();
        let list_words: Vec<Vec<Word>> = list.iter().map(|line| self.words(&line.text)).collect();
        let context = &mut self.context;

        let mut texts = story
            .iter()
            .copied()
            .chain(list.iter().map(|line| line.text.as_str()));
        context.graph.is_directed = texts.any(|text| text.contains("DAG"));
        for words in story_words.iter().chain(&list_words) {
            note_graph_traits(&mut context.graph, words);
        }

        // The first definition of a name wins, so the most reliable ones come first: a bare name in
        // the list, a formula in the list, the story, and last the convention that `n` is the
        // length of the only list.
        let mut equations = Vec::new();
        for words in &list_words {
            equations.extend(find_size_equations(context, words));
        }
        equations.sort_by_key(|equation| equation.formula.as_name().is_none());
        for words in &story_words {
            equations.extend(introduced_sizes(&context.names, words));
        }
        for equation in &equations {
            define_size(context, equation);
        }
        define_n_by_convention(context);

        for words in story_words.iter().chain(&list_words) {
            for definition in find_row_definitions(&context.names, words) {
                define_row(context, &definition);
            }
        }
    }

    fn read_list(&mut self, list: &[RuleLine]) {
        let mut is_read = vec![false; list.len()];
        let mut postponed = Vec::new();
        // This is the depth of an unread heading, such as "For the second type:". The lines under
        // it depend on it.
        let mut heading_depth = None;
        for (position, line) in list.iter().enumerate() {
            // The lines under such a heading are left unread. That includes every later line with
            // no bullet (its depth is 0), because nothing shows where those lines end.
            if heading_depth.is_some_and(|depth| line.depth > depth || line.depth == 0) {
                continue;
            }
            heading_depth = None;
            let is_heading = line.text.ends_with([':', '：']);
            if !is_heading && self.must_wait_for_bounds(&line.text) {
                postponed.push(position);
                continue;
            }
            is_read[position] = self.read_line(&line.text);
            if is_heading && !is_read[position] {
                heading_depth = Some(line.depth);
            }
        }
        for position in postponed {
            is_read[position] = self.read_line(&list[position].text);
        }
        for (line, is_read) in list.iter().zip(is_read) {
            if !is_read {
                self.leave_unread(&line.text);
            }
        }
    }

    /// Returns whether the line must be read after the others. That is so if it is about a graph
    /// whose edges are in two lists, because those lists are recognised by rules such as
    /// `1 <= u_i, v_i <= N`.
    fn must_wait_for_bounds(&self, line: &str) -> bool {
        self.context.graph.is_mentioned
            && has_edges_in_two_lists(&self.context.names)
            && has_any(&self.words(line), &[Graph, Tree, Edges, SelfLoops])
    }

    /// Reads a line that describes a value of the input and may have its range in brackets.
    fn read_input_description(&mut self, line: &str) {
        regex!(RANGE_IN_BRACKETS = r"\(((?:[^()]|\([^()]*\))*<(?:[^()]|\([^()]*\))*)\)");

        // This is Japanese for "standard input", and marks the line that only introduces the input
        // format.
        if line.contains("標準入力") {
            return;
        }
        // The result for a range is ignored, because the whole line is checked below.
        for range in RANGE_IN_BRACKETS.captures_iter(line) {
            self.read_line(&range[1]);
        }
        if !line.ends_with(':') && !self.read_line(line) {
            self.leave_unread(line);
        }
    }

    /// Reads every sentence in a line of rules. Returns whether all that they ask of an input is
    /// stated now.
    fn read_line(&mut self, line: &str) -> bool {
        let mut is_all_stated = true;
        for sentence in sentences(line) {
            is_all_stated &= self.read_rule(sentence);
        }
        is_all_stated
    }

    /// Reads one sentence. Returns whether all that it asks of an input is stated now.
    fn read_rule(&mut self, sentence: &str) -> bool {
        if is_not_about_input(sentence) || is_ensured_by_node_type(&self.context.names, sentence) {
            return true;
        }
        let words = self.words(sentence);
        // A sentence that only defines a row has three words: `edges[i]`, `=` and `[u_i, v_i]`.
        if words.len() == 3
            && let [definition] = &find_row_definitions(&self.context.names, &words)[..]
        {
            return define_row(&mut self.context, definition);
        }
        self.state(sentence, &words)
    }

    fn read_story(&mut self, sentence: &str) {
        let words = self.words(sentence);
        state_introduced_sizes(&mut self.context, &words);
        let is_all_stated = if words.contains(&Guarantee) {
            self.state(sentence, &words)
        } else {
            read_story_sentence(&mut self.context, &words)
        };
        if !is_all_stated {
            self.leave_unread(sentence);
        }
    }

    /// Translates a sentence and states its lines. Returns whether all that it asks of an input is
    /// stated now.
    fn state(&mut self, sentence: &str, words: &[Word]) -> bool {
        let mut translation = translate(&self.context, words);
        if !translation.is_complete
            && let Some(about_queries) = self.translate_query_rule(sentence)
        {
            translation = about_queries;
        }
        self.context.add_all(&translation.lines) && translation.is_complete
    }

    /// Translates "in a query of type 2, ...", or returns `None` if the sentence is not of that
    /// form.
    fn translate_query_rule(&self, sentence: &str) -> Option<Translation> {
        let query_rule = split_query_rule(sentence)?;
        let words = self.words(query_rule.rule);
        // A count or a sum "for each operation" is not one over the whole input.
        if has_any(&words, &[Calls, Sum, TotalLength]) {
            return None;
        }
        let mut translation = translate(&self.context, &words);
        if !query_rule.kinds.is_empty() {
            translation.lines =
                in_queries_of_kinds(&self.context, &query_rule.kinds, translation.lines)?;
        }
        Some(translation)
    }
}

fn note_graph_traits(graph: &mut GraphTraits, words: &[Word]) {
    graph.is_mentioned |= has_any(words, &[Graph, Tree, Nodes, Edges, SelfLoops]);
    graph.is_directed |= words.contains(&Directed);
    // In "no repeated edges or self-loops", the "no" has become part of `Unique`.
    let denies_loops = words.contains(&SelfLoops) && has_any(words, &[Not, Unique]);
    // A graph that is "not simple" or "not necessarily simple" may have loops. "Not necessarily"
    // has become the two words `Not` and `Unknown`.
    let is_doubted = words
        .windows(2)
        .any(|pair| matches!(pair, [Not | Unknown, Simple] | [Simple, Not]));
    let says_simple = words.contains(&Simple) && words.contains(&Graph) && !is_doubted;
    graph.forbids_loops |= (denies_loops || says_simple) && !words.contains(&May);
}

/// Recognises the lines in a list of constraints that are not about the input, such as questions
/// and bans.
fn is_not_about_input(sentence: &str) -> bool {
    regex!(
        NO_RULE = concat!(
            r"(?i)[?？]$|^answers? within|(will be|are|is) (accepted|considered correct)|^(please )?do not use",
            r"|^you (may|must|can) (only|not) use|is the same as \d|same as (problem|question)",
            r"|^(multiple|two or more) \w+ may connect the same |^there may be (multiple|repeated) edges",
            r"|视[为作]正确|^请?不要使用|题相同"
        )
    );
    NO_RULE.is_match(sentence)
}

/// Recognises the rules that need no constraint, because every generated value of a parameter's
/// node type meets them. An example is "the graph is connected" for a graph of `Node` objects.
fn is_ensured_by_node_type(names: &Names, sentence: &str) -> bool {
    regex!(
        OF_GRAPH =
            r"(?i)no (repeated edges|self-loops)|graph is connected|没有(重复的边|自环)|是连通图"
    );
    regex!(OF_RANDOM_POINTER = r"random`? (is|为) `?null`? (or|或)");

    let mut node_types = names.params().filter_map(|param| param.ty.node());
    node_types.any(|node| match node.notation {
        Notation::Adjacency => OF_GRAPH.is_match(sentence),
        Notation::Pairs => OF_RANDOM_POINTER.is_match(sentence),
        _ => false,
    })
}
