//! Which functions of a file answer to those of `problem.json`.

use super::declaration::{Declaration, DeclaredClass};
use super::{BuildError, Built, Job};
use crate::error::Error;
use crate::model::{
    ADAPTER, ANY_NODE, Class, Function, NODE_TYPES, NodeType, Signature, Type, Value,
};
use crate::words::{count, has_word, quoted_list, same_identifier};

const SOLUTION: &str = "Solution";

/// What a file has to offer.
pub struct Offer<'a> {
    pub classes: &'a [DeclaredClass<'a>],
    pub functions: &'a [Declaration],
    /// Whether a parameter of the first type can take an argument of the second.
    pub can_hold: fn(&Type, &Type) -> bool,
    /// A function's name and its owner's, as the language declares them.
    pub spell: fn(&str, &str) -> [String; 2],
}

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
    pub found: Option<&'a Declaration>,
    pub is_overloaded: bool,
}

impl<'a> Offer<'a> {
    pub fn new(classes: &'a [DeclaredClass<'a>], functions: &'a [Declaration]) -> Self {
        Self {
            classes,
            functions,
            can_hold,
            spell: |name, owner| [name.to_owned(), format!("class {owner}")],
        }
    }

    /// Rejects a file that lacks something. `adapter` is what the job's adapter offers, which comes first.
    pub fn plan(&self, adapter: Option<Self>, job: &Job<'a>) -> Built<Plan<'a>> {
        let (owner, signature) = (Some(ADAPTER), &job.interface.signature);
        let supplied = Vec::from_iter(adapter.iter().flat_map(Offer::public_names));
        // In some languages the solution's own would quietly take its place.
        if let Some(name) = self.public_names().find(|name| supplied.contains(name)) {
            return Err(job.rejection(&format!(
                "the problem's adapter supplies `{name}`; remove it here"
            )));
        }
        match adapter.filter(|it| it.functions.iter().any(|it| it.owner.as_deref() == owner)) {
            Some(adapter) => adapter
                .members(owner, signature)
                .map_err(|reason| misfit(owner, job, &reason)),
            None => {
                let rejection = |reason| job.rejection(&job.source.misfit(job.interface, reason));
                self.for_signature(signature).map_err(rejection)
            }
        }
    }

    /// Of its classes and its free functions.
    fn public_names(&self) -> impl Iterator<Item = &'a str> {
        let free = self
            .functions
            .iter()
            .filter(|it| it.owner.is_none() && !it.uses.is_empty());
        let names = self
            .classes
            .iter()
            .map(|class| class.name)
            .chain(free.map(|it| &*it.name));
        names.filter(|name| !name.starts_with('_') && *name != "main")
    }

    pub fn for_signature(&self, signature: &'a Signature) -> Result<Plan<'a>, String> {
        match signature {
            Signature::Function(function) => self.for_function(&function.name, signature),
            Signature::Class(class) => {
                self.members(Some(self.class_named(&class.constructor.name)?), signature)
            }
        }
    }

    fn inherits(&self, owner: Option<&str>) -> bool {
        self.classes
            .iter()
            .any(|class| Some(class.name) == owner && class.inherits)
    }

    fn for_function(&self, name: &str, signature: &'a Signature) -> Result<Plan<'a>, String> {
        let is_named =
            |found: &&Declaration| !found.is_constructor && same_identifier(&found.name, name);
        let mut owners: Vec<_> = self
            .functions
            .iter()
            .filter(is_named)
            .map(|found| found.owner.as_deref())
            .collect();
        owners.dedup();
        let plan = |owner| self.members(owner, signature);
        match owners[..] {
            // A free helper often shares its name with the method that calls it.
            _ if owners.contains(&Some(SOLUTION)) => {
                plan(Some(SOLUTION)).or_else(|reason| plan(None).or(Err(reason)))
            }
            _ if owners.contains(&None) => plan(None),
            [only] if !self.inherits(Some(SOLUTION)) => plan(only),
            _ => plan(Some(SOLUTION)),
        }
    }

    fn class_named(&self, name: &str) -> Result<&'a str, String> {
        let owners = self
            .functions
            .iter()
            .filter_map(|function| function.owner.as_deref());
        let owners = self.classes.iter().map(|class| class.name).chain(owners);
        let owner = owners
            .filter(|owner| same_identifier(owner, name))
            .min_by_key(|owner| *owner != name);
        let [_, class] = (self.spell)("", name);
        owner.ok_or_else(|| format!("there is no `{class}`; add it, or correct problem.json"))
    }

    fn members(
        &self,
        owner: Option<&'a str>,
        signature: &'a Signature,
    ) -> Result<Plan<'a>, String> {
        let (constructor, called) = match signature {
            Signature::Function(function) => (None, std::slice::from_ref(function)),
            Signature::Class(Class {
                constructor,
                methods,
            }) => (Some(constructor), &methods[..]),
        };
        let constructor = constructor
            .map(|it| self.bind(owner, it, true))
            .transpose()?;
        let calls = called
            .iter()
            .map(|it| self.bind(owner, it, false))
            .collect::<Result<_, _>>()?;
        Ok(Plan {
            owner,
            constructor,
            calls,
        })
    }

    fn bind(
        &self,
        owner: Option<&str>,
        declared: &'a Function,
        is_constructor: bool,
    ) -> Result<Binding<'a>, String> {
        let is_member = |found: &&Declaration| {
            found.owner.as_deref() == owner && found.is_constructor == is_constructor
        };
        let members = self.functions.iter().filter(is_member);
        let is_named =
            |found: &&Declaration| is_constructor || same_identifier(&found.name, &declared.name);
        let named: Vec<_> = members.clone().filter(is_named).collect();
        let merit = |found: &&Declaration| {
            let known_types = found.params.iter().filter(|param| param.ty.is_ok()).count();
            let (fits, takes) = (
                self.check(found, declared).is_ok(),
                found.takes(declared.params.len()),
            );
            (
                fits,
                takes,
                found.name == declared.name,
                found.is_public,
                known_types,
            )
        };
        let found = named.iter().copied().max_by_key(merit);
        if let Some(found) = found {
            self.check(found, declared)?;
        } else if !is_constructor && !self.inherits(owner) {
            let others = quoted_list(members.map(|member| &member.name));
            let others = if others.is_empty() {
                others
            } else {
                format!(" (it has {others})")
            };
            let [name, owner] = (self.spell)(&declared.name, owner.unwrap_or(SOLUTION));
            return Err(format!(
                "there is no `{name}` in `{owner}`{others}; add it, or correct problem.json"
            ));
        }
        Ok(Binding {
            declared,
            found,
            is_overloaded: named.len() > 1,
        })
    }

    /// Whether it can be called so. What it returns is not checked: a wrong type there is a wrong answer.
    fn check(&self, found: &Declaration, declared: &Function) -> Result<(), String> {
        let name = &found.name;
        if !found.takes(declared.params.len()) {
            let takes = count(found.params.len(), "parameter");
            let given = quoted_list(declared.param_names());
            let given = if given.is_empty() { "none" } else { &given };
            return Err(format!(
                "`{name}` takes {takes}, but is called with {given}; correct the function, or problem.json"
            ));
        }
        for (declared, found) in declared.params.iter().zip(&found.params) {
            if let Some(ty) = found
                .ty
                .as_ref()
                .ok()
                .filter(|ty| !(self.can_hold)(ty, &declared.ty))
            {
                return Err(clash(
                    &format!("`{name}` takes `{}` as", found.name),
                    ty,
                    &declared.ty,
                ));
            }
        }
        Ok(())
    }
}

/// The first of a source's functions that an input calls, if its text shows one.
pub fn entry<'a>(
    functions: &'a [Declaration],
    job: &Job<'a>,
    input: &[Value],
) -> Option<&'a Declaration> {
    if job.is_whole_program() {
        return functions.iter().find(|function| function.name == "main");
    }
    if let Some(called) = job
        .adapter()
        .and_then(|adapter| functions.iter().find(|it| it.is_called_by(adapter)))
    {
        return Some(called);
    }
    let plan = Offer {
        can_hold: |_, _| true,
        ..Offer::new(&[], functions)
    }
    .plan(None, job)
    .ok()?;
    let Some(class) = job.interface.class() else {
        return plan.calls[0].found;
    };
    let bindings = || plan.constructor.iter().chain(&plan.calls);
    class.calls(input).find_map(|(called, _)| {
        bindings()
            .find(|binding| binding.declared.name == called.name)?
            .found
    })
}

/// The owner's functions cannot be called as `problem.json` says. An adapter's fault is no verdict.
pub fn misfit(owner: Option<&str>, job: &Job, reason: &str) -> BuildError {
    match job.adapter().filter(|_| owner == Some(ADAPTER)) {
        Some(adapter) => Error::at(&adapter.path, reason).into(),
        None => job.rejection(reason),
    }
}

pub fn clash(what: &str, found: &Type, declared: &Type) -> String {
    format!("{what} `{found}`, where problem.json makes it `{declared}`; correct one of them")
}

impl Plan<'_> {
    /// The node type that the file means by `Node`, if it may mean one. Of several, it is the least usual.
    pub fn any_node(&self) -> Option<&'static NodeType> {
        let bindings = || self.constructor.iter().chain(&self.calls);
        let is_used = |node| bindings().any(|binding| binding.declared.mentions(&Type::Node(node)));
        let node = NODE_TYPES.iter().rfind(|node| is_used(node))?;
        let types = || {
            bindings()
                .filter_map(|binding| binding.found)
                .flat_map(Declaration::types)
        };
        let is_spelt = types().any(|ty| {
            ty.as_ref()
                .is_ok_and(|ty| *ty.innermost() == Type::Node(node))
        });
        let is_unsaid = !node.is_usual() && !is_spelt;
        (is_unsaid || types().any(|ty| ty.as_ref().is_err_and(|it| has_word(it, ANY_NODE))))
            .then_some(node)
    }

    /// The plan as an interpreter's driver takes it: the node types; `class`, or the position of an in-place
    /// answer, or `-1`; then four words for each function.
    pub fn words(&self) -> Vec<String> {
        let mut node_types = String::new();
        for node in NODE_TYPES {
            node_types += &format!("{} {}", node.name, node.values().join(" "));
            for link in node.links {
                node_types += if link.is_list() { " +" } else { " *" };
                node_types += link.name;
            }
            node_types.push(';');
        }
        let manner = if self.constructor.is_some() {
            "class".to_owned()
        } else {
            self.calls[0].in_place().to_string()
        };
        let mut words = vec![node_types, manner];
        for binding in self.constructor.iter().chain(&self.calls) {
            let Function {
                name,
                params,
                returns,
                ..
            } = binding.declared;
            let params = Type::Tuple(params.iter().map(|param| param.ty.clone()).collect());
            words.extend([
                name.clone(),
                binding.name().to_owned(),
                shape(&params),
                shape(returns),
            ]);
        }
        words
    }
}

impl Binding<'_> {
    /// As the file spells it.
    pub fn name(&self) -> &str {
        self.found.map_or(&self.declared.name, |found| &found.name)
    }

    /// The position of the argument that is the answer, or -1.
    pub fn in_place(&self) -> isize {
        self.declared
            .in_place
            .map_or(-1, |in_place| in_place.param as isize)
    }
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

/// A type as the drivers read it: a letter, a node type's row as a digit, `[` and a shape for a list, or shapes
/// in parentheses.
pub fn shape(ty: &Type) -> String {
    let letter = match ty {
        Type::List(element) => return format!("[{}", shape(element)),
        Type::Tuple(parts) => return format!("({})", parts.iter().map(shape).collect::<String>()),
        Type::Node(node) => char::from(b'0' + node.row() as u8),
        Type::Integer | Type::Long => 'i',
        Type::Double => 'd',
        Type::Boolean => 'b',
        Type::String => 's',
        Type::Character => 'c',
        Type::Void => 'v',
        Type::Nested => 'N',
    };
    letter.to_string()
}
