//! The functions that verdikt calls in the *helpers* of a function or class problem: its checker,
//! its validator and its generator.
//!
//! If the solution is a class, an input is two lists: the names of the *operations* (calls of the
//! constructor or a method), and their arguments. The arguments and the results have mixed types, so
//! a helper gets each of them as a JSON text.

use super::Interface;
use crate::model::{FileRole, Function, Param, Type};

impl Interface {
    /// Returns the function that a helper with this role must have, or `None` for a solution.
    pub fn helper_function(&self, role: FileRole) -> Option<Function> {
        match role {
            FileRole::Solution | FileRole::Reference => None,
            FileRole::Checker => Some(self.checker_function()),
            FileRole::Validator => Some(self.validator_function()),
            FileRole::Generator => Some(self.generator_function()),
        }
    }

    /// Returns `check(input..., expected, actual) -> boolean`.
    pub fn checker_function(&self) -> Function {
        let answer_type = match self.function() {
            Some(function) => function.answer_type().clone(),
            None => Type::String.list_of(),
        };
        let mut params = self.input_params();
        params.push(Param::new("expected", answer_type.clone()));
        params.push(Param::new("actual", answer_type));
        Function::new("check", params, Type::Boolean)
    }

    /// Returns `validate(input...) -> boolean`.
    pub fn validator_function(&self) -> Function {
        Function::new("validate", self.input_params(), Type::Boolean)
    }

    /// Returns `generate(seed, size)`, whose result is the input's only value, or a tuple of them all.
    pub fn generator_function(&self) -> Function {
        let params = vec![
            Param::new("seed", Type::Long),
            Param::new("size", Type::Integer),
        ];
        let input_params = self.input_params().into_iter();
        let mut types: Vec<Type> = input_params.map(|param| param.ty).collect();
        let returns = if types.len() == 1 {
            types.remove(0)
        } else {
            Type::Tuple(types)
        };
        Function::new("generate", params, returns)
    }

    /// Returns the parameters through which a helper receives a case's input.
    pub fn input_params(&self) -> Vec<Param> {
        if let Some(function) = self.function() {
            return function.params.clone();
        }
        let names = self.input_names().into_iter();
        names
            .map(|name| Param::new(name, Type::String.list_of()))
            .collect()
    }
}
