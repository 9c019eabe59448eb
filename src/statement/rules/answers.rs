//! What a statement says of its answer: that its order is free or fixed, that any of several will do, or that
//! it is a copy.

use super::order::{allowed_order, order_matters};
use crate::model::{Function, Order, Type};
use crate::statement::sections::sentences;

#[derive(Debug, Default, PartialEq)]
pub struct Answers {
    pub order: Order,
    pub are_several: bool,
    pub order_matters: bool,
    pub is_copy: bool,
}

regex!(ANSWER = r"(?i)\b(return|answer|output|result|accepted|correct|print)|返回|答案|输出|结果");
// The answer is itself an order, and any that meets a condition will do.
regex!(
    CONDITIONAL_ORDER = concat!(
        r"(?i)\b(return|output|print)\b.*\bany order,? (that|which|as long)",
        r"|返回.*满足.*(任意|任何)顺序|(任意|任何)顺序返回.*只要"
    )
);
regex!(
    LOOSE_STRING =
        r"(?i)\b(return|output)\b.*(,|answer|them) in any order|(返回|答案|结果).*顺序(不限|任意)"
);
regex!(
    ANY_ANSWER = concat!(
        r"(?i)\b(return|output|print)\b:? (the \w+ of )?any\b( order)?|choose any (one )?answer|选择任意一个作为答案|\bany\b[^,]*(will be|is|are) (accepted|considered correct)",
        r"|返回(其中|满足.{1,12})?的?(任意|任一|任何)(的?顺序|次序|两)?|(任意|任一|任何).{0,12}(即可|都可以|均可|都会被|都被视为|都将被)"
    )
);
// These allow any spelling of the one right answer, or forbid something.
regex!(
    NO_CHOICE_OF_ANSWER = concat!(
        r"(?i)\bany (letter )?(case|register)\b|\bany (number of |extra |leading |trailing )+(spaces|zero|digits)",
        r"|(not|n't|never) (return|output|print) any\b|不(需?要|能|必)?返回任何|无需返回任何|大小写"
    )
);
regex!(
    RANDOM = r"(?i)\b(returns?|picks?|generates?) an? (\w+ )?random\b|\brandomly (pick|return|output|shuffle)|随机(返回|选[择取]|生成|输出)|返回.{0,8}随机"
);
regex!(
    ALSO_RIGHT = r"(?i)\b(also (be )?(an? )?|another )(valid|correct|accept\w+) (answer|output|solution)|also (be )?accepted|同样是符合题意的答案|也是.{0,6}(正确|有效)的?答案"
);
regex!(
    TIE_BREAK = r"(?i)any order|error|within|误差|顺序|次序|任[意何]两|最[大小长短多少]|数[目量]"
);
regex!(COPY = r"(?i)deep[ -](copy|clone)|深度?(拷贝|复制)");
regex!(SEVERAL = r"(?i)multiple|several|more than one|多[个种组]|不止一");

impl Answers {
    /// Its methods have answers of many types, so all that is read is whether one is left to chance.
    pub fn of_class(sentences: &[&str]) -> Self {
        Self {
            are_several: sentences.iter().any(|sentence| RANDOM.is_match(sentence)),
            ..Self::default()
        }
    }

    /// `remarks` are the examples' lines.
    pub fn of_function(story: &[&str], remarks: &[String], function: &Function) -> Self {
        let ty = function.answer_type();
        let story: Vec<String> = story.iter().copied().map(plain).collect();
        let mut are_several = allows_several(&story, ty);
        let order_matters = matches!(ty, Type::List(_)) && !are_several && order_matters(&story);
        let is_copy =
            function.passes_nodes() && story.iter().any(|sentence| COPY.is_match(sentence));

        // Some statements free the order only where they explain an example.
        let mut with_remarks = story;
        with_remarks.extend(remarks.iter().flat_map(|line| sentences(line)).map(plain));
        let order = if order_matters {
            Order::Exact
        } else {
            allowed_order(&with_remarks, ty)
        };

        // Beside a number, "also a valid answer" is about how it comes about. Beside a list in any order, it is
        // about another order.
        let has_parts = matches!(ty, Type::List(_) | Type::String | Type::Node(_));
        if has_parts && order == Order::Exact && !order_matters {
            are_several |= remarks.iter().any(|line| ALSO_RIGHT.is_match(line));
        }
        Self {
            order,
            are_several,
            order_matters,
            is_copy,
        }
    }

    /// `output_rules` is what a contest's statement says under `Output`.
    pub fn of_program(output_rules: &str) -> Self {
        let sentences = Vec::from_iter(sentences(output_rules).into_iter().map(plain));
        Self {
            are_several: allows_several(&sentences, &Type::Integer),
            ..Self::default()
        }
    }
}

/// Removes the marks of code and emphasis, and the spaces that Chinese text has around them.
fn plain(sentence: &str) -> String {
    let is_chinese = sentence.contains(|c| ('一'..='鿿').contains(&c));
    if is_chinese {
        sentence.replace(['`', '*', ' '], "")
    } else {
        sentence.replace(['`', '*'], "")
    }
}

fn allows_several(sentences: &[String], ty: &Type) -> bool {
    let allows_choice = |sentence: &String| match ty {
        Type::Boolean => false,
        Type::List(_) if CONDITIONAL_ORDER.is_match(sentence) => true,
        Type::String if LOOSE_STRING.is_match(sentence) => true,
        _ => allows_any_answer(sentence),
    };
    sentences
        .iter()
        .filter(|sentence| ANSWER.is_match(sentence))
        .any(allows_choice)
}

fn allows_any_answer(sentence: &str) -> bool {
    let Some(found) = ANY_ANSWER.find(sentence) else {
        return false;
    };
    let is_of_order = found.as_str().ends_with("order") || found.as_str().contains('序');
    if is_of_order || NO_CHOICE_OF_ANSWER.is_match(sentence) {
        return false;
    }
    SEVERAL.is_match(sentence) || !TIE_BREAK.is_match(&sentence[found.start()..])
}
