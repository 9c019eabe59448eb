//! Which functions of a Java, C++ or Python file answer to those of `problem.json`.

use super::outline::{Callable, Outline};
use super::{Built, Job};
use crate::model::{Function, Interface, Language, Type};
use crate::words::{count, quoted_list, same_identifier};

const SOLUTION: &str = "Solution";

pub struct Plan<'a> {
    /// The class to make an object of. A free function has none.
    pub owner: Option<&'a str>,
    /// A class problem's.
    pub constructor: Option<Binding<'a>>,
    /// The one function, or a class problem's methods.
    pub calls: Vec<Binding<'a>>,
}

pub struct Binding<'a> {
    pub declared: &'a Function,
    /// Nothing if it is inherited or implicit, and so taken on trust.
    pub found: Option<&'a Callable>,
    pub is_overloaded: bool,
}

impl<'a> Plan<'a> {
    /// Rejects a file that lacks something. A whole program has no plan.
    pub fn of(outline: &'a Outline, job: &Job<'a>) -> Built<Option<Self>> {
        let plan = match job.interface {
            Interface::Function(function) => Self::for_function(outline, function),
            Interface::Class(class) => Self::for_class(outline, &class.constructor, &class.methods),
            Interface::Stdio => return Ok(None),
        };
        plan.map(Some).map_err(|reason| job.rejection(&reason))
    }

    fn for_function(outline: &'a Outline, function: &'a Function) -> Result<Self, String> {
        let named = outline.functions.iter().map(|callable| &callable.declaration);
        let named =
            named.filter(|found| !found.is_constructor && same_identifier(&found.name, &function.name));
        let mut owners: Vec<_> = named.map(|found| found.owner.as_deref()).collect();
        owners.dedup();
        let is_inherited = outline.class(SOLUTION).is_some_and(|class| class.inherits);
        let owner = match owners[..] {
            _ if owners.contains(&Some(SOLUTION)) => Some(SOLUTION),
            _ if owners.contains(&None) => None,
            [only] if !is_inherited => only,
            _ => Some(SOLUTION),
        };
        Ok(Self { owner, constructor: None, calls: vec![Binding::find(outline, owner, function, false)?] })
    }

    fn for_class(
        outline: &'a Outline,
        constructor: &'a Function,
        methods: &'a [Function],
    ) -> Result<Self, String> {
        let name = &constructor.name;
        let class = outline.class(name);
        let class = class.or_else(|| outline.classes.iter().find(|class| same_identifier(class.name, name)));
        let owner =
            class.ok_or_else(|| format!("there is no `class {name}`; add it, or correct problem.json"))?;
        let owner = Some(owner.name);
        let calls = methods.iter().map(|method| Binding::find(outline, owner, method, false));
        Ok(Self {
            owner,
            constructor: Some(Binding::find(outline, owner, constructor, true)?),
            calls: calls.collect::<Result<_, _>>()?,
        })
    }

    /// The plan as the Java and Python drivers take it, after the owner's name: `class`, or the
    /// position of an in-place answer, or `-1`; then four words for each function.
    pub fn words(&self) -> Vec<String> {
        let manner = match &self.constructor {
            Some(_) => "class".to_owned(),
            None => self.calls[0].in_place().to_string(),
        };
        let describe = |binding: &Binding| {
            let Function { name, params, returns, .. } = binding.declared;
            let params = Type::Tuple(params.iter().map(|param| param.ty.clone()).collect());
            [name.clone(), binding.name().to_owned(), shape(&params), shape(returns)]
        };
        [manner].into_iter().chain(self.constructor.iter().chain(&self.calls).flat_map(describe)).collect()
    }
}

impl<'a> Binding<'a> {
    fn find(
        outline: &'a Outline,
        owner: Option<&str>,
        declared: &'a Function,
        is_constructor: bool,
    ) -> Result<Self, String> {
        let members = outline.functions.iter().filter(|member| {
            member.declaration.owner.as_deref() == owner
                && member.declaration.is_constructor == is_constructor
        });
        let is_named =
            |member: &&Callable| is_constructor || same_identifier(&member.declaration.name, &declared.name);
        let named: Vec<_> = members.clone().filter(is_named).collect();
        let objection = |callable: &Callable| objection(callable, declared, outline.language);
        let best = named.iter().copied().max_by_key(|callable| {
            let found = &callable.declaration;
            let known_types = found.params.iter().filter(|param| param.ty.is_ok()).count();
            let takes = callable.takes(declared.params.len());
            (objection(callable).is_none(), takes, found.name == declared.name, found.is_public, known_types)
        });
        let inherits = owner.and_then(|owner| outline.class(owner)).is_some_and(|class| class.inherits);
        match best {
            Some(found) => match objection(found) {
                Some(objection) => Err(objection),
                None => Ok(Self { declared, found: Some(found), is_overloaded: named.len() > 1 }),
            },
            None if is_constructor || (inherits && is_identifier(&declared.name)) => {
                Ok(Self { declared, found: None, is_overloaded: false })
            }
            None => {
                let others = quoted_list(members.map(|member| &member.declaration.name));
                let others = if others.is_empty() { others } else { format!(" (it has {others})") };
                let (name, owner) = (&declared.name, owner.unwrap_or(SOLUTION));
                Err(format!(
                    "there is no `{name}` in `class {owner}`{others}; add it, or correct problem.json"
                ))
            }
        }
    }

    /// As the file spells it.
    pub fn name(&self) -> &str {
        self.found.map_or(&self.declared.name, |found| &found.declaration.name)
    }

    /// The position of the argument that is the answer, or -1.
    pub fn in_place(&self) -> isize {
        self.declared.in_place.map_or(-1, |in_place| in_place.param as isize)
    }
}

/// Why it cannot be called so. What it returns is not checked: a wrong type there is a wrong answer.
fn objection(callable: &Callable, declared: &Function, language: Language) -> Option<String> {
    let name = &callable.declaration.name;
    if !callable.takes(declared.params.len()) {
        let given = quoted_list(declared.params.iter().map(|param| &param.name));
        return Some(format!(
            "`{name}` takes {}, but is called with {}; correct the function, or problem.json",
            count(callable.declaration.params.len(), "parameter"),
            if given.is_empty() { "none" } else { &given },
        ));
    }
    // Python's hints bind nothing.
    let params = declared.params.iter().zip(&callable.declaration.params);
    params.filter(|_| language != Language::Python).find_map(|(declared, found)| {
        let ty = found.ty.as_ref().ok().filter(|ty| !can_hold(ty, &declared.ty))?;
        Some(format!(
            "`{name}` takes `{}` as `{ty}`, where problem.json makes it `{}`; correct one of them",
            found.name, declared.ty
        ))
    })
}

/// The drivers check each value that might not fit, such as a `long` for an `int`.
fn can_hold(parameter: &Type, argument: &Type) -> bool {
    match (parameter, argument) {
        (Type::Integer | Type::Long | Type::Double, Type::Integer | Type::Long)
        | (Type::String | Type::Character, Type::String | Type::Character) => true,
        (Type::List(parameter), Type::List(argument)) => can_hold(parameter, argument),
        _ => parameter == argument,
    }
}

fn is_identifier(name: &str) -> bool {
    name.chars().all(|character| character.is_alphanumeric() || character == '_')
}

/// A type as the drivers read it: a letter, `[` and a shape for a list, or shapes in parentheses.
pub fn shape(ty: &Type) -> String {
    match ty {
        Type::Integer | Type::Long => "i".to_owned(),
        Type::Double => "d".to_owned(),
        Type::Boolean => "b".to_owned(),
        Type::String => "s".to_owned(),
        Type::Character => "c".to_owned(),
        Type::Void => "v".to_owned(),
        Type::Tree => "T".to_owned(),
        Type::LinkedList => "L".to_owned(),
        Type::Nested => "N".to_owned(),
        Type::List(element) => format!("[{}", shape(element)),
        Type::Tuple(parts) => format!("({})", parts.iter().map(shape).collect::<String>()),
    }
}
