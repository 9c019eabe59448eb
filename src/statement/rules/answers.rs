//! Reads what a statement says about the answer: that its order is free or fixed, that any of
//! several answers is right, or that it must be a copy of the input.
//!
//! These facts decide how an answer is compared. They are not rules on the input. So they are found
//! by patterns in the text, and not by the grammar.
//!
//! The *story* is the part of a statement that describes the task.

use super::order::{allowed_order, order_matters};
use crate::model::{Function, Order, Type};
use crate::statement::prose::sentences;
use crate::statement::reading::Answers;

regex!(
    MENTIONS_ANSWER =
        r"(?i)\b(return|answer|output|result|accepted|correct|print)|返回|答案|输出|结果"
);
// The answer is itself an order, and any that meets a condition will do.
regex!(
    CONDITIONAL_ORDER = concat!(
        r"(?i)\b(return|output|print)\b.*\bany order,? (that|which|as long)",
        r"|返回.*满足.*(任意|任何)顺序|(任意|任何)顺序返回.*只要"
    )
);
// No comparison ignores the order of the parts of a string, so such a problem has several right
// answers.
regex!(
    STRING_IN_ANY_ORDER =
        r"(?i)\b(return|output)\b.*(,|answer|them) in any order|(返回|答案|结果).*顺序(不限|任意)"
);
// This matches "return any of them" and "any valid answer will be accepted".
regex!(
    ANY_ANSWER = concat!(
        r"(?i)\b(return|output|print)\b:? (the \w+ of )?any\b( order)?|choose any (one )?answer|选择任意一个作为答案|\bany\b[^,]*(will be|is|are) (accepted|considered correct)",
        r"|返回(其中|满足.{1,12})?的?(任意|任一|任何)(的?顺序|次序|两)?|(任意|任一|任何).{0,12}(即可|都可以|均可|都会被|都被视为|都将被)"
    )
);
// These phrases have "any" but give no choice of answer. They allow any spelling of the one right
// answer, as "in any case" does, or they forbid something, as "do not print any" does.
regex!(
    NO_CHOICE_OF_ANSWER = concat!(
        r"(?i)\bany (letter )?(case|register)\b|\bany (number of |extra |leading |trailing )+(spaces|zero|digits)",
        r"|(not|n't|never) (return|output|print) any\b|不(需?要|能|必)?返回任何|无需返回任何|大小写"
    )
);
regex!(
    RANDOM = r"(?i)\b(returns?|picks?|generates?) an? (\w+ )?random\b|\brandomly (pick|return|output|shuffle)|随机(返回|选[择取]|生成|输出)|返回.{0,8}随机"
);
// An example's explanation may say that "[2, 1] is also a valid answer".
regex!(
    ALSO_RIGHT = r"(?i)\b(also (be )?(an? )?|another )(valid|correct|accept\w+) (answer|output|solution)|also (be )?accepted|同样是符合题意的答案|也是.{0,6}(正确|有效)的?答案"
);
// After "return any", these words show that it is about an order, a tolerance, or the best of many
// candidates.
regex!(
    OTHER_USE_OF_ANY =
        r"(?i)any order|error|within|误差|顺序|次序|任[意何]两|最[大小长短多少]|数[目量]"
);
regex!(COPY = r"(?i)deep[ -](copy|clone)|深度?(拷贝|复制)");
regex!(SEVERAL = r"(?i)multiple|several|more than one|多[个种组]|不止一");

impl Answers {
    /// Reads a class's statement. Its methods have answers of many types, so this only asks whether
    /// one is random.
    pub fn of_class(sentences: &[&str]) -> Self {
        Self {
            are_several: sentences.iter().any(|sentence| RANDOM.is_match(sentence)),
            ..Self::default()
        }
    }

    /// Reads a function's statement. `example_lines` are the lines of its examples, with their
    /// explanations.
    pub fn of_function(story: &[&str], example_lines: &[String], function: &Function) -> Self {
        let ty = function.answer_type();
        let story: Vec<String> = story.iter().copied().map(without_marks).collect();
        let mut are_several = allows_several(&story, ty);
        let order_matters = matches!(ty, Type::List(_)) && !are_several && order_matters(&story);
        let is_copy = function.takes_and_returns_nodes()
            && story.iter().any(|sentence| COPY.is_match(sentence));

        // Some statements allow any order only where they explain an example.
        let mut story_and_examples = story;
        story_and_examples.extend(
            example_lines
                .iter()
                .flat_map(|line| sentences(line))
                .map(without_marks),
        );
        let order = if order_matters {
            Order::Exact
        } else {
            allowed_order(&story_and_examples, ty)
        };

        // An example may remark that something is "also a valid answer". That shows several answers
        // only for an answer with parts in a fixed order. For a number, the remark is about another
        // way to reach it. For a list in any order, it is about another order.
        let has_parts = matches!(ty, Type::List(_) | Type::String | Type::Node(_));
        if has_parts && order == Order::Exact && !order_matters {
            are_several |= example_lines.iter().any(|line| ALSO_RIGHT.is_match(line));
        }
        Self {
            order,
            are_several,
            order_matters,
            is_copy,
        }
    }

    /// Reads a whole program's statement. `output_description` is what it says under the heading
    /// `Output`.
    pub fn of_program(output_description: &str) -> Self {
        let sentences: Vec<String> = sentences(output_description)
            .into_iter()
            .map(without_marks)
            .collect();
        // A program's output has no type. It is passed as an integer, because `allows_several` has
        // no special case for that type.
        Self {
            are_several: allows_several(&sentences, &Type::Integer),
            ..Self::default()
        }
    }
}

/// Removes the marks of code and emphasis, and the spaces that Chinese text has around them.
fn without_marks(sentence: &str) -> String {
    let is_chinese = sentence.contains(|character| ('一'..='鿿').contains(&character));
    if is_chinese {
        sentence.replace(['`', '*', ' '], "")
    } else {
        sentence.replace(['`', '*'], "")
    }
}

/// Returns whether some sentence lets the solution choose among answers of the type `ty`.
fn allows_several(sentences: &[String], ty: &Type) -> bool {
    let allows_choice = |sentence: &String| match ty {
        Type::Boolean => false,
        Type::List(_) if CONDITIONAL_ORDER.is_match(sentence) => true,
        Type::String if STRING_IN_ANY_ORDER.is_match(sentence) => true,
        _ => allows_any_answer(sentence),
    };
    sentences
        .iter()
        .filter(|sentence| MENTIONS_ANSWER.is_match(sentence))
        .any(allows_choice)
}

/// Recognises "return any of them", and rules out "in any order" and "in any letter case".
fn allows_any_answer(sentence: &str) -> bool {
    let Some(found) = ANY_ANSWER.find(sentence) else {
        return false;
    };
    let is_about_order = found.as_str().ends_with("order") || found.as_str().contains('序');
    if is_about_order || NO_CHOICE_OF_ANSWER.is_match(sentence) {
        return false;
    }
    SEVERAL.is_match(sentence) || !OTHER_USE_OF_ANY.is_match(&sentence[found.start()..])
}
