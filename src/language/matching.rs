//! Matches the functions in a source file to the signature in `problem.json`.
//!
//! The result is a [`CallPlan`], or a message that says what the file lacks. Names match in any
//! naming style, so `two_sum` implements `twoSum`.
//!
//! If the problem asks for a function, the function is looked for in these places, in order:
//!
//! 1. the class `Solution`;
//! 2. the top level of the file;
//! 3. another class, if that is the only class with such a function.
//!
//! A problem can also have an *adapter*, which is a source file that belongs to the problem,
//! written once for each language. If the adapter has a class called `Adapter`, the signature is
//! matched to that class instead, and the adapter's code calls the solution.
//!
//! In this file, a `required` function is one that `problem.json` describes, and a `declared`
//! function is one in the source. A function's `owner` is its class, or `None` for a *free*
//! function, which is outside any class.

use super::call_plan::{CallPlan, FunctionBinding, mismatch_error};
use super::declaration::{Declaration, DeclaredClass};
use super::error::BuildResult;
use super::request::BuildRequest;
use crate::model::{ADAPTER_CLASS, Class, Function, Signature, Type, Value};
use crate::words::{count, quoted_list, same_identifier};

/// The class in which LeetCode puts the function to implement.
const SOLUTION_CLASS: &str = "Solution";

/// The declarations of one source file, with its language's rules for matching them.
pub struct SignatureMatcher<'a> {
    pub classes: &'a [DeclaredClass<'a>],
    pub functions: &'a [Declaration],
    /// Returns whether a parameter of the first type accepts an argument of the second type.
    pub accepts_type: fn(&Type, &Type) -> bool,
    /// Writes a function's name for a message, such as `fn two_sum` in Rust.
    pub describe_function: fn(&str) -> String,
    /// The keyword that declares a class's methods, for messages: `class` or `impl`.
    pub class_keyword: &'static str,
}

/// Ranks the functions that have the right name. The function with the greatest rank is called.
/// The fields are compared in order, so the first is the most important.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct OverloadRank {
    /// Whether both the number and the types of the parameters are right.
    accepts_arguments: bool,
    accepts_argument_count: bool,
    has_exact_name: bool,
    is_public: bool,
    /// The number of parameters whose types verdikt knows.
    known_type_count: usize,
}

impl<'a> SignatureMatcher<'a> {
    /// Creates a matcher with the rules of Java and C++.
    pub fn new(classes: &'a [DeclaredClass<'a>], functions: &'a [Declaration]) -> Self {
        Self {
            classes,
            functions,
            accepts_type: is_convertible,
            describe_function: str::to_owned,
            class_keyword: "class",
        }
    }

    /// Makes the matcher accept parameters of any type.
    pub fn ignoring_types(self) -> Self {
        Self {
            accepts_type: |_, _| true,
            ..self
        }
    }

    /// Plans the calls for a build. `adapter` is the matcher for the problem's adapter, if the
    /// problem has one in this language.
    pub fn plan(
        &self,
        adapter: Option<Self>,
        request: &BuildRequest<'a>,
    ) -> BuildResult<CallPlan<'a>> {
        let signature = &request.interface.signature;
        if let Some(adapter) = adapter {
            self.check_no_shared_names(&adapter, request)?;
            if adapter.has_functions_in(ADAPTER_CLASS) {
                return adapter
                    .match_members(Some(ADAPTER_CLASS), signature)
                    .map_err(|message| mismatch_error(Some(ADAPTER_CLASS), request, &message));
            }
        }
        self.match_signature(signature).map_err(|message| {
            let message = request.source.add_adapter_hint(request.interface, message);
            request.compile_error(&message)
        })
    }

    /// Checks that the solution defines no name that the adapter defines too. In some languages,
    /// the solution's definition would replace the adapter's without any error.
    fn check_no_shared_names(&self, adapter: &Self, request: &BuildRequest) -> BuildResult<()> {
        let adapter_names = adapter.top_level_names();
        for name in self.top_level_names() {
            if adapter_names.contains(&name) {
                return Err(request.compile_error(&format!(
                    "the problem's adapter already defines `{name}`; \
                     remove `{name}` from the solution"
                )));
            }
        }
        Ok(())
    }

    /// Returns the names of the classes, and of the free functions that have code in their bodies.
    /// `main` and private names, which start with `_`, are left out.
    fn top_level_names(&self) -> Vec<&'a str> {
        let mut names: Vec<&str> = self.classes.iter().map(|class| class.name).collect();
        for function in self.functions {
            if function.owner.is_none() && !function.names_used.is_empty() {
                names.push(&function.name);
            }
        }
        names.retain(|name| !name.starts_with('_') && *name != "main");
        names
    }

    fn has_functions_in(&self, class: &str) -> bool {
        self.functions
            .iter()
            .any(|function| function.owner.as_deref() == Some(class))
    }

    /// Returns whether the class `owner` may have members that the file does not show.
    fn inherits(&self, owner: Option<&str>) -> bool {
        self.classes
            .iter()
            .any(|class| Some(class.name) == owner && class.inherits)
    }

    /// Matches the file's own functions to `signature`. The error says what is missing or
    /// different.
    pub fn match_signature(&self, signature: &'a Signature) -> Result<CallPlan<'a>, String> {
        match signature {
            Signature::Function(function) => self.match_function(&function.name, signature),
            Signature::Class(class) => {
                let owner = self.find_class(&class.constructor.name)?;
                self.match_members(Some(owner), signature)
            }
        }
    }

    /// Finds the function for a problem that asks for one. It looks in `Solution`, then at the top
    /// level, and then in other classes.
    fn match_function(&self, name: &str, signature: &'a Signature) -> Result<CallPlan<'a>, String> {
        let mut owners: Vec<Option<&str>> = self
            .functions
            .iter()
            .filter(|function| !function.is_constructor && same_identifier(&function.name, name))
            .map(|function| function.owner.as_deref())
            .collect();
        owners.dedup();

        if owners.contains(&Some(SOLUTION_CLASS)) {
            // A method often calls a free function of the same name, which is only its helper. So
            // the free function is used only if the method does not match.
            let as_method = self.match_members(Some(SOLUTION_CLASS), signature);
            if as_method.is_err()
                && let Ok(plan) = self.match_members(None, signature)
            {
                return Ok(plan);
            }
            return as_method;
        }
        if owners.contains(&None) {
            return self.match_members(None, signature);
        }
        // If just one other class has the function, that class is used. But if `Solution` has a
        // base class, the other class may be that base, so the function is then called through
        // `Solution`.
        if let [only_owner] = owners[..]
            && !self.inherits(Some(SOLUTION_CLASS))
        {
            return self.match_members(only_owner, signature);
        }
        self.match_members(Some(SOLUTION_CLASS), signature)
    }

    /// Returns a class's name as the file spells it. An exact match is preferred.
    fn find_class(&self, required_name: &str) -> Result<&'a str, String> {
        let class_names = self.classes.iter().map(|class| class.name);
        // Rust has no classes, so its types are known only as the owners of functions.
        let owner_names = self
            .functions
            .iter()
            .filter_map(|function| function.owner.as_deref());
        let matching_names: Vec<&str> = class_names
            .chain(owner_names)
            .filter(|name| same_identifier(name, required_name))
            .collect();

        let exact_name = matching_names.iter().find(|name| **name == required_name);
        match exact_name.or(matching_names.first()) {
            Some(name) => Ok(name),
            None => Err(format!(
                "there is no `{} {required_name}` in this file; add it, or correct problem.json",
                self.class_keyword
            )),
        }
    }

    /// Matches `signature` to the methods of the class `owner`, or to the free functions if `owner`
    /// is `None`.
    fn match_members(
        &self,
        owner: Option<&'a str>,
        signature: &'a Signature,
    ) -> Result<CallPlan<'a>, String> {
        let mut plan = CallPlan {
            owner,
            constructor: None,
            functions: Vec::new(),
        };
        match signature {
            Signature::Function(function) => {
                plan.functions.push(self.bind_function(owner, function)?);
            }
            Signature::Class(class) => {
                plan.constructor = Some(self.bind_constructor(owner, &class.constructor)?);
                for method in &class.methods {
                    plan.functions.push(self.bind_function(owner, method)?);
                }
            }
        }
        Ok(plan)
    }

    /// Finds a class's constructor. A class that declares none is accepted, because most languages
    /// give it a default constructor.
    fn bind_constructor(
        &self,
        owner: Option<&str>,
        required: &'a Function,
    ) -> Result<FunctionBinding<'a>, String> {
        let constructors: Vec<_> = self
            .functions
            .iter()
            .filter(|function| function.is_constructor && function.owner.as_deref() == owner)
            .collect();
        self.bind_best_overload(&constructors, required)
    }

    fn bind_function(
        &self,
        owner: Option<&str>,
        required: &'a Function,
    ) -> Result<FunctionBinding<'a>, String> {
        let members: Vec<_> = self
            .functions
            .iter()
            .filter(|function| !function.is_constructor && function.owner.as_deref() == owner)
            .collect();
        let mut overloads = members.clone();
        overloads.retain(|function| same_identifier(&function.name, &required.name));
        if overloads.is_empty() && !self.inherits(owner) {
            return Err(self.missing_function_message(owner, required, &members));
        }
        self.bind_best_overload(&overloads, required)
    }

    fn missing_function_message(
        &self,
        owner: Option<&str>,
        required: &Function,
        members: &[&Declaration],
    ) -> String {
        let mut message = format!(
            "there is no `{}` in `{} {}`",
            (self.describe_function)(&required.name),
            self.class_keyword,
            owner.unwrap_or(SOLUTION_CLASS)
        );
        if !members.is_empty() {
            let names = quoted_list(members.iter().map(|member| &member.name));
            message += &format!(" (it has {names})");
        }
        message + "; add the function, or correct problem.json"
    }

    /// Chooses the best of `overloads`, and checks its parameters. If the list is empty, the
    /// binding has no declared function.
    fn bind_best_overload(
        &self,
        overloads: &[&'a Declaration],
        required: &'a Function,
    ) -> Result<FunctionBinding<'a>, String> {
        let best = overloads
            .iter()
            .copied()
            .max_by_key(|overload| self.rank(overload, required));
        if let Some(declared) = best {
            self.check_params(declared, required)?;
        }
        Ok(FunctionBinding {
            required,
            declared: best,
            is_overloaded: overloads.len() > 1,
        })
    }

    fn rank(&self, declared: &Declaration, required: &Function) -> OverloadRank {
        OverloadRank {
            accepts_arguments: self.check_params(declared, required).is_ok(),
            accepts_argument_count: declared.accepts_argument_count(required.params.len()),
            has_exact_name: declared.name == required.name,
            is_public: declared.is_public,
            known_type_count: declared
                .params
                .iter()
                .filter(|param| param.has_known_type())
                .count(),
        }
    }

    /// Checks that a function accepts the problem's arguments. The return type is not checked here,
    /// because a result of the wrong type is judged as a wrong answer.
    fn check_params(&self, declared: &Declaration, required: &Function) -> Result<(), String> {
        let name = &declared.name;
        if !declared.accepts_argument_count(required.params.len()) {
            let param_count = count(declared.params.len(), "parameter");
            let arguments = if required.params.is_empty() {
                "no arguments".to_owned()
            } else {
                quoted_list(required.param_names())
            };
            return Err(format!(
                "`{name}` takes {param_count}, but problem.json calls it with {arguments}; \
                 correct the function or problem.json"
            ));
        }
        for (declared_param, problem_param) in declared.params.iter().zip(&required.params) {
            if let Ok(declared_type) = &declared_param.ty
                && !(self.accepts_type)(declared_type, &problem_param.ty)
            {
                return Err(format!(
                    "`{name}` takes `{}` as `{declared_type}`, but problem.json says `{}`; \
                     correct the function or problem.json",
                    declared_param.name, problem_param.ty
                ));
            }
        }
        Ok(())
    }
}

/// Returns whether a Java or C++ parameter accepts an argument of the given type.
///
/// An `int` parameter accepts a `long` argument, and a `char` parameter accepts a string. That is
/// safe, because verdikt checks at run time that each value fits.
fn is_convertible(parameter: &Type, argument: &Type) -> bool {
    match (parameter, argument) {
        (Type::Integer | Type::Long | Type::Double, Type::Integer | Type::Long) => true,
        (Type::String | Type::Character, Type::String | Type::Character) => true,
        (Type::List(parameter), Type::List(argument)) => is_convertible(parameter, argument),
        _ => parameter == argument,
    }
}

/// Returns the first of a source's `functions` that runs for `input`, so that a debugger can stop
/// there. Returns `None` if the source text does not show such a function.
pub fn first_called_function<'a>(
    functions: &'a [Declaration],
    request: &BuildRequest<'a>,
    input: &[Value],
) -> Option<&'a Declaration> {
    if request.is_whole_program() {
        return functions.iter().find(|function| function.name == "main");
    }
    if let Some(adapter) = request.adapter()
        && let Some(called) = functions
            .iter()
            .find(|function| function.is_called_by(adapter))
    {
        return Some(called);
    }
    // Only the functions are known here, so the list of classes is empty.
    let matcher = SignatureMatcher::new(&[], functions).ignoring_types();
    let plan = matcher.plan(None, request).ok()?;
    match request.interface.class() {
        Some(class) => first_called_method(&plan, class, input),
        None => plan.functions[0].declared,
    }
}

/// Returns the first constructor or method that `input` calls and that the source text shows.
fn first_called_method<'a>(
    plan: &CallPlan<'a>,
    class: &Class,
    input: &[Value],
) -> Option<&'a Declaration> {
    for (called, _arguments) in class.calls(input) {
        let binding = plan
            .bindings()
            .find(|binding| binding.required.name == called.name);
        if let Some(binding) = binding
            && let Some(declared) = binding.declared
        {
            return Some(declared);
        }
    }
    None
}
