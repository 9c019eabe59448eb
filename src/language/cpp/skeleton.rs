//! The C++ code that `verdikt scaffold` writes. Such a *skeleton* throws an exception where the
//! user's code goes.

use crate::language::skeleton::{
    FunctionRequest, ProgramRequest, ProgramTexts, Skeletons, StreamTexts, param_names, unreserved,
};
use crate::model::{Function, Type};
use crate::words::indent;

/// The keywords, the types that a skeleton uses, and the macros that a name is likely to meet.
const RESERVED_WORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case \
    catch char class compl concept const const_cast consteval constexpr constinit continue \
    decltype default delete do double dynamic_cast else enum explicit export extern false float \
    for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator \
    or or_eq private protected public register reinterpret_cast requires return short signed \
    sizeof static static_assert static_cast struct switch template this thread_local throw true \
    try typedef typeid typename typeof union unsigned using virtual void volatile while xor xor_eq \
    string tuple vector EOF NULL assert errno linux unix";

const PROGRAMS: ProgramTexts = ProgramTexts {
    solution: r#"#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
@INPUT@@OUTPUT@
    throw logic_error("not implemented");
}
"#,
    checker: r#"#include <bits/stdc++.h>
using namespace std;

[[noreturn]] void reject(const string& reason) {
    cerr << reason << endl;
    exit(@REJECTED@);
}

void check(istream& input, istream& output, istream& answer) {
    throw logic_error("not implemented");
}

int main(int argc, char** argv) {
    ifstream input(@INPUT_PATH@), output(@OUTPUT_PATH@), answer(@ANSWER_PATH@);
    check(input, output, answer);
    return @ACCEPTED@;
}
"#,
    validator: r#"#include <bits/stdc++.h>
using namespace std;

[[noreturn]] void reject(const string& reason) {
    cerr << reason << endl;
    exit(@REJECTED@);
}

void validate(istream& input) {
    throw logic_error("not implemented");
}

int main() {
    validate(cin);
    return @ACCEPTED@;
}
"#,
    generator: r#"#include <bits/stdc++.h>
using namespace std;

void generate(mt19937_64& random, int size) {
    throw logic_error("not implemented");
}

int main(int argc, char** argv) {
    mt19937_64 random(stoull(argv[1]));
    generate(random, stoi(argv[2]));
}
"#,
    input: StreamTexts {
        standard: "",
        file: "    freopen(\"@NAME@\", \"r\", stdin);\n",
    },
    output: StreamTexts {
        standard: "",
        file: "    freopen(\"@NAME@\", \"w\", stdout);\n",
    },
    argument: |number| format!("argv[{number}]"),
};

pub struct CppSkeletons;

impl Skeletons for CppSkeletons {
    fn program(&self, request: &ProgramRequest) -> Result<String, String> {
        Ok(PROGRAMS.fill(request))
    }

    fn functions(&self, request: &FunctionRequest) -> Option<String> {
        let class = request.class_name();
        let mut definitions = Vec::new();
        if let Some(constructor) = request.constructor() {
            definitions.push(definition(request, class, constructor));
        }
        for function in request.functions() {
            let returns = type_name(request, &function.returns);
            let name = self.identifier(&function.name);
            definitions.push(definition(request, &format!("{returns} {name}"), function));
        }
        let definitions = definitions.join("\n");
        if !request.role.is_solution() {
            return Some(definitions);
        }
        let members = indent(&definitions, 4);
        Some(format!("class {class} {{\npublic:\n{members}}};\n"))
    }

    fn identifier(&self, name: &str) -> String {
        unreserved(name, RESERVED_WORDS)
    }
}

/// Returns the definition of a function. `start` is all that comes before the parameters.
fn definition(request: &FunctionRequest, start: &str, function: &Function) -> String {
    let mut params = Vec::new();
    for (index, name) in param_names(function, &CppSkeletons).iter().enumerate() {
        let ty = &function.params[index].ty;
        let is_answer = function
            .in_place
            .is_some_and(|in_place| in_place.param == index);
        // LeetCode passes every list by reference. A parameter that holds the answer needs a
        // reference too, unless it is a pointer to a node, such as a `TreeNode*`.
        let is_reference = matches!(ty, Type::List(_)) || (is_answer && ty.node().is_none());
        let ampersand = if is_reference { "&" } else { "" };
        params.push(format!("{}{ampersand} {name}", type_name(request, ty)));
    }
    let params = params.join(", ");
    format!("{start}({params}) {{\n    throw logic_error(\"not implemented\");\n}}\n")
}

fn type_name(request: &FunctionRequest, ty: &Type) -> String {
    match ty {
        Type::Integer => "int".to_owned(),
        Type::Long => "long long".to_owned(),
        Type::Double => "double".to_owned(),
        Type::Boolean => "bool".to_owned(),
        Type::String => "string".to_owned(),
        Type::Character => "char".to_owned(),
        Type::Void => "void".to_owned(),
        Type::NestedInteger => request.name_of(ty),
        Type::Node(_) => format!("{}*", request.name_of(ty)),
        Type::List(element) => format!("vector<{}>", type_name(request, element)),
        Type::Tuple(parts) => {
            let parts: Vec<String> = parts.iter().map(|ty| type_name(request, ty)).collect();
            format!("tuple<{}>", parts.join(", "))
        }
    }
}
