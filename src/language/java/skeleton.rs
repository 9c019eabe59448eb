//! The Java code that `verdikt scaffold` writes. Such a *skeleton* throws an exception where the
//! user's code goes.

use crate::language::skeleton::{
    FunctionRequest, ProgramRequest, ProgramTexts, Skeletons, StreamTexts, param_names, unreserved,
};
use crate::model::{Function, Type};
use crate::words::indent;

/// The keywords, and the methods of `Object` that a class cannot declare again.
const RESERVED_WORDS: &str = "_ abstract assert boolean break byte case catch char class const \
    continue default do double else enum extends false final finally float for goto if implements \
    import instanceof int interface long native new null package private protected public return \
    short static strictfp super switch synchronized this throw throws transient true try void \
    volatile while getClass notify notifyAll wait";

const PROGRAMS: ProgramTexts = ProgramTexts {
    solution: r#"import java.io.*;
import java.util.*;

public class Main {
    static void solve(BufferedReader input, PrintWriter output) throws IOException {
        throw new UnsupportedOperationException();
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(@INPUT@);
        PrintWriter output = new PrintWriter(@OUTPUT@);
        solve(input, output);
        output.flush();
    }
}
"#,
    checker: r#"import java.io.*;
import java.util.*;

public class Checker {
    static void reject(String reason) {
        System.err.println(reason);
        System.exit(@REJECTED@);
    }

    static void check(Scanner input, Scanner output, Scanner answer) {
        throw new UnsupportedOperationException();
    }

    static Scanner open(String path) throws IOException {
        return new Scanner(new FileInputStream(path), "UTF-8").useLocale(Locale.ROOT);
    }

    public static void main(String[] arguments) throws IOException {
        check(open(@INPUT_PATH@), open(@OUTPUT_PATH@), open(@ANSWER_PATH@));
        System.exit(@ACCEPTED@);
    }
}
"#,
    validator: r#"import java.util.*;

public class Validator {
    static void reject(String reason) {
        System.err.println(reason);
        System.exit(@REJECTED@);
    }

    static void validate(Scanner input) {
        throw new UnsupportedOperationException();
    }

    public static void main(String[] arguments) {
        validate(new Scanner(System.in, "UTF-8").useLocale(Locale.ROOT));
        System.exit(@ACCEPTED@);
    }
}
"#,
    generator: r#"import java.util.*;

public class Generator {
    static void generate(SplittableRandom random, int size) {
        throw new UnsupportedOperationException();
    }

    public static void main(String[] arguments) {
        long seed = Long.parseLong(arguments[0]);
        generate(new SplittableRandom(seed), Integer.parseInt(arguments[1]));
    }
}
"#,
    input: StreamTexts {
        standard: "new InputStreamReader(System.in)",
        file: r#"new FileReader("@NAME@")"#,
    },
    output: StreamTexts {
        standard: "System.out",
        file: r#""@NAME@""#,
    },
    // Java's arguments do not start with the name of the program.
    argument: |number| format!("arguments[{}]", number - 1),
};

pub struct JavaSkeletons;

impl Skeletons for JavaSkeletons {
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
        let members = indent(&definitions.join("\n"), 4);
        Some(format!("class {class} {{\n{members}}}\n"))
    }

    fn identifier(&self, name: &str) -> String {
        unreserved(name, RESERVED_WORDS)
    }
}

/// Returns the definition of a method. `start` is its return type, if it has one, and its name.
fn definition(request: &FunctionRequest, start: &str, function: &Function) -> String {
    let mut params = Vec::new();
    for (param, name) in function
        .params
        .iter()
        .zip(param_names(function, &JavaSkeletons))
    {
        params.push(format!("{} {name}", type_name(request, &param.ty)));
    }
    let params = params.join(", ");
    format!("public {start}({params}) {{\n    throw new UnsupportedOperationException();\n}}\n")
}

fn type_name(request: &FunctionRequest, ty: &Type) -> String {
    match ty {
        Type::Integer => "int".to_owned(),
        Type::Long => "long".to_owned(),
        Type::Double => "double".to_owned(),
        Type::Boolean => "boolean".to_owned(),
        Type::String => "String".to_owned(),
        Type::Character => "char".to_owned(),
        Type::Void => "void".to_owned(),
        Type::NestedInteger | Type::Node(_) => request.name_of(ty),
        // LeetCode always has a `List` here. For other items, it has an array more often than not.
        Type::List(element) if **element == Type::NestedInteger => "List<NestedInteger>".to_owned(),
        Type::List(element) => format!("{}[]", type_name(request, element)),
        Type::Tuple(_) => "Object[]".to_owned(),
    }
}
