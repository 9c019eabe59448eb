//! Adds a line of the constraints language to the [`Constraints`]: parses it, resolves it, and stores its rules.
//!
//! To *resolve* a line is to look up its names and check its types. A *rule* is one comparison or one property, so
//! the line `1 <= k <= n` gives two rules.

use std::sync::Arc;

use super::Constraints;
use super::error::LineError;
use super::evaluate::{EvalCache, Evaluator};
use super::expr::Condition;
use super::ids::VariableId;
use super::number::Relation;
use super::resolve::{Definition, Resolved, Resolver, is_property};
use super::rule::{Requirement, Rule, RuleSource};
use super::syntax::{self, Form, Line, Syntax};
use crate::model::Type;
use crate::words::same_identifier;

const MAX_RULES: usize = 2000;

/// What applies to all rules of one line.
#[derive(Clone, Copy)]
struct LineContext<'a> {
    source: &'a Arc<RuleSource>,
    /// The condition before the colon of a line such as `for 1 <= i: a[i] > 0`.
    guard: Option<&'a Syntax>,
    /// The index of the method that a `before` line is about, such as `pop` in
    /// `before pop: calls(push) > calls(pop)`.
    before_method: Option<usize>,
}

impl Constraints {
    /// Adds one of the user's lines. An error can leave the constraints half changed, so a caller that wants to
    /// go on after an error must try the line on a clone.
    pub fn add_line(&mut self, line: &str) -> Result<(), LineError> {
        self.add_rules_of_line(line)?;
        self.lines.push(line.to_owned());
        Ok(())
    }

    /// Adds the line that a JSON Schema keyword was translated to. Messages quote `keyword_text`, which is what
    /// the user wrote. The line is not recorded in `self.lines`.
    pub fn add_translated_line(&mut self, line: Line, keyword_text: &str) -> Result<(), LineError> {
        self.add_parsed_line(line, RuleSource::from_keyword(keyword_text))
    }

    /// Returns the variable that a line would mean by `name`. A list or a string stands for its length.
    pub fn find_variable(&self, name: &str) -> Option<VariableId> {
        let Ok(Line::Rule(syntax)) = syntax::parse(name) else {
            return None;
        };
        // Resolving a name can add entries to the tables, so it is done on a copy.
        let mut scratch = self.clone();
        // The `None` says that the name is not in a `before` line, which is about one method of a class.
        let operand = Resolver::new(&mut scratch, None).operand(&syntax).ok()?;
        let mut place = operand.expr.as_place()?;
        if !operand.is_number() {
            place = scratch.length_place(place);
        }
        self.id_of(scratch.variable_of(place))
    }

    pub(super) fn add_rules_of_line(&mut self, line: &str) -> Resolved<()> {
        self.add_parsed_line(syntax::parse(line)?, RuleSource::from_line(line))
    }

    fn add_parsed_line(&mut self, line: Line, source: RuleSource) -> Resolved<()> {
        let source = Arc::new(source);
        let mut context = LineContext {
            source: &source,
            guard: None,
            before_method: None,
        };
        match &line {
            Line::Rule(rule) => self.add_rules(context, rule),
            Line::For(guard, rule) => {
                context.guard = Some(guard);
                self.add_rules(context, rule)
            }
            Line::Before(methods, rule) => {
                self.counts_earlier_calls = true;
                for method in methods {
                    context.before_method = Some(Resolver::new(self, None).method(method)?);
                    self.add_rules(context, rule)?;
                }
                Ok(())
            }
            Line::Let(names, value) => match &names.form {
                Form::List(fields) => self.define_fields(context, fields, value),
                _ => self.define_value(context, names, value),
            },
        }
    }

    /// Adds a separate rule for each comparison. Each rule then has indices of its own, so `1 <= a[i], b[i]`
    /// covers all items of both lists, even if their lengths differ.
    fn add_rules(&mut self, context: LineContext, syntax: &Syntax) -> Resolved<()> {
        if let Form::All(parts) = &syntax.form {
            for part in parts {
                self.add_rules(context, part)?;
            }
            return Ok(());
        }
        for requirement in self.resolve_requirements(context, syntax)? {
            self.add_stated_rule(context.source, requirement)
                .map_err(|message| LineError::new(syntax.offset, message))?;
        }
        Ok(())
    }

    fn resolve_requirements(
        &mut self,
        context: LineContext,
        syntax: &Syntax,
    ) -> Resolved<Vec<Requirement>> {
        let mut resolver = Resolver::new(self, context.before_method);
        if let Form::Call(name, arguments) = &syntax.form
            && is_property(name)
            && context.guard.is_none()
        {
            return resolver.property(name, arguments, syntax.offset);
        }
        resolver.declare_indices(syntax);
        let condition = match context.guard {
            None => resolver.condition(syntax)?,
            Some(guard) => {
                // `for guard: rule` means "the guard is false, or the rule holds".
                resolver.declare_indices(guard);
                let guard_is_false = Condition::Not(Box::new(resolver.condition(guard)?));
                Condition::Any(vec![guard_is_false, resolver.condition(syntax)?])
            }
        };
        Ok(vec![Requirement::Condition(condition)])
    }

    /// Handles `let name = value`. If the value has an index, like the `i` in `let n = grid[i].length`, the
    /// line also requires that the value is the same for every `i`.
    fn define_value(
        &mut self,
        context: LineContext,
        name: &Syntax,
        value: &Syntax,
    ) -> Resolved<()> {
        let operand = Resolver::new(self, None).operand(value)?;
        let has_index = !self.free_indices(&operand.expr).is_empty();
        self.add_definition(name, value.clone(), has_index)?;
        if has_index {
            self.add_rules(context, &equality(value.clone(), name.clone()))?;
        }
        Ok(())
    }

    /// Handles `let [u, v] = row`, which also requires that the row has exactly one item for each name.
    fn define_fields(
        &mut self,
        context: LineContext,
        names: &[Syntax],
        row: &Syntax,
    ) -> Resolved<()> {
        let offset = row.offset;
        let ty = Resolver::new(self, None).operand(row)?.ty;
        if !matches!(ty, Type::List(_)) {
            let message = format!(
                "`let […]` needs a list after `=`, but this value has type `{ty}`; write it as in `let [u, v] = edges[i]`"
            );
            return Err(LineError::new(offset, message));
        }
        for (position, name) in names.iter().enumerate() {
            let position = Form::Number((position as i64).into()).into_node(offset);
            let item = Form::Subscript(Box::new([row.clone(), position])).into_node(offset);
            let is_same_at_every_index = false;
            self.add_definition(name, item, is_same_at_every_index)?;
        }
        let length = Form::Field(Box::new(row.clone()), "length".to_owned()).into_node(offset);
        let name_count = Form::Number((names.len() as i64).into()).into_node(offset);
        self.add_rules(context, &equality(length, name_count))
    }

    /// Defines a name. The name `_` defines nothing, so that `let [u, _] = …` can skip an item.
    fn add_definition(
        &mut self,
        syntax: &Syntax,
        value: Syntax,
        is_same_at_every_index: bool,
    ) -> Resolved<()> {
        let Form::Name(name) = &syntax.form else {
            let message = "`let` needs a new name, or a list of new names; write it as in `let n = nums.length`";
            return Err(LineError::new(syntax.offset, message));
        };
        if self.is_name_taken(name) {
            let message =
                format!("there is already a `{name}`; compare with `==`, or choose another name");
            return Err(LineError::new(syntax.offset, message));
        }
        if name != "_" {
            self.definitions.push(Definition {
                name: name.clone(),
                value,
                is_same_at_every_index,
            });
        }
        Ok(())
    }

    fn is_name_taken(&self, name: &str) -> bool {
        for root in self.named_roots() {
            let param = &self.roots[root].name;
            // `maxSize` and `max_size` are one name, but `N` and `n` are two.
            if param == name || (param.len() > 1 && same_identifier(param, name)) {
                return true;
            }
        }
        self.definitions
            .iter()
            .any(|definition| definition.name == name)
    }

    fn add_stated_rule(
        &mut self,
        source: &Arc<RuleSource>,
        requirement: Requirement,
    ) -> Result<(), String> {
        self.add_rule(Rule {
            source: source.clone(),
            indices: Vec::new(),
            requirement,
            is_implied: false,
        })
    }

    /// Adds a rule that follows from another rule. It guides the input generator, but is never checked.
    pub(super) fn add_implied_rule(
        &mut self,
        source: &Arc<RuleSource>,
        requirement: Requirement,
    ) -> Result<(), String> {
        self.add_rule(Rule {
            source: source.clone(),
            indices: Vec::new(),
            requirement,
            is_implied: true,
        })
    }

    /// Finds the indices of a rule, and stores it with the rules that it implies.
    /// Fails if it is clear without a search that no input can meet all rules.
    fn add_rule(&mut self, mut rule: Rule) -> Result<(), String> {
        if self.rules.len() == MAX_RULES {
            return Err(format!(
                "a problem can have at most {MAX_RULES} rules; \
                 cover many items with an index such as `a[i]`, or write a validator"
            ));
        }
        if let Some(condition) = rule.condition()
            && let Some(faster) = self.rewrite_without_pairs(condition)
        {
            rule.requirement = faster;
        }
        self.bind_indices(&mut rule)?;
        if self.is_constant_and_false(&rule) {
            return Err("this rule is never true; correct it".to_owned());
        }
        let implied = self.implied_requirements(&rule);
        let source = rule.source.clone();

        let id = self.rules.push(rule);
        self.narrowings.extend(self.narrowings_of(id));
        self.narrow_stored_intervals()?;
        self.check_for_contradictions(id)?;

        for requirement in implied {
            self.add_implied_rule(&source, requirement)?;
        }
        Ok(())
    }

    /// Returns whether the rule is like `2 < 1`, which is false for every input.
    fn is_constant_and_false(&self, rule: &Rule) -> bool {
        let is_constant = rule
            .subexpressions()
            .iter()
            .all(|expr| expr.to_constant().is_some());
        let cache = EvalCache::default();
        is_constant
            && Evaluator::for_complete_input(self, &[], &cache)
                .find_violation(rule)
                .is_some()
    }
}

fn equality(left: Syntax, right: Syntax) -> Syntax {
    let offset = left.offset;
    Form::Compare(Relation::Equal, Box::new([left, right])).into_node(offset)
}
