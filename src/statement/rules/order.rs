//! Reads what a statement says about the order of an answer that is a list.
//!
//! A comparison that is too loose accepts a wrong solution, and nobody notices. One that is too
//! strict gives a `WA` with a hint on how to allow any order. So the order counts as free only
//! where a sentence plainly says so of the answer itself. "Remove them in any order" is about the
//! task, and "return all the ..." says nothing about order.
//!
//! A sentence *frees* an order if it allows any order. In a list of lists, the *outer* order is
//! that of the lists, and the *inner* order is that of the values in each list.

mod phrases;
#[cfg(test)]
mod tests;

use self::phrases::{find_free_order, mentions_answer, speaks_of_free_order};
use crate::model::{Order, Type};

// These words point inside the answer's items, as in "the values of each row".
regex!(
    INSIDE_ITEMS = concat!(
        r"(?i)\b(within|inside|in|of) (each|every)\b|^\W*each\b|\b(within|inside) (an?|any|one|them)\b",
        r"|\b(within|inside|in) (the|these|those|both) (two |inner )?(sub-?)?(lists|arrays|groups|rows|pairs|words|strings)\b",
        r"|\binner\b|\btheir (elements|members|values|items|contents|letters|characters)\b",
        r"|(每|各)[^，]{0,10}(中|内|里|的)|[组表层]内|内部"
    )
);
/// These are the words that statements use for the inner lists of an answer.
const INNER_LIST: &str = "(?:sub-?)?(?:list|array|group|set|combination|triplet|triple|quadruplet|tuple|pair|row|level|edge|component)";
const CHINESE_INNER_LIST: &str = "(?:列表|数组|子集|集合|组合|元组|分组|组|层|行|数对)";
// "Of each" is left out, because "the start and the end of each group" frees nothing inside the
// pair.
regex!(
    INSIDE_INNER_LISTS = &format!(
        r"(?i)\b(?:within|inside|in) (?:each|every|an?|any) (?:inner )?({INNER_LIST})\b|\btheir (?:elements|members)\b|(?:每|各).{{0,3}}?({CHINESE_INNER_LIST})(?:中|内|里)|组内"
    )
);

/// Which orders one sentence leaves free.
#[derive(Debug, Default, Clone, Copy)]
struct FreeOrders {
    /// Whether the items of the answer may be in any order.
    outer: bool,
    /// Whether the values inside each item may be in any order.
    inner: bool,
}

/// Returns the loosest comparison that the sentences plainly allow for an answer of the type `ty`.
pub fn allowed_order(sentences: &[String], ty: &Type) -> Order {
    let Type::List(item) = ty else {
        return Order::Exact;
    };
    // This is the position of the latest sentence that frees the order of the answer's items.
    let mut outer_freed_by = None;
    let mut is_inner_free = false;
    for (position, sentence) in sentences.iter().enumerate() {
        let Some(phrase) = find_free_order(sentence) else {
            continue;
        };
        let free = free_orders_in(&phrase.subject, item);
        if free.outer && phrase.is_about_answer {
            outer_freed_by = Some(position);
        }
        // "The values in each group may be in any order too" continues the sentence before it.
        let continues_outer = outer_freed_by.is_some_and(|earlier| position <= earlier + 1);
        if free.inner && (phrase.is_about_answer || continues_outer) {
            is_inner_free = true;
        }
    }
    let is_outer_fixed = || {
        sentences
            .iter()
            .any(|sentence| prescribes_outer_order(sentence, item))
    };
    let is_outer_free = outer_freed_by.is_some();
    if !is_outer_free || is_outer_fixed() {
        return Order::Exact;
    }
    // `UnorderedDeep` frees the order at every level of nesting, but the phrases that we read speak
    // only of the outer and the inner order. So it is used only for exactly two levels.
    let has_two_levels = matches!(&**item, Type::List(inner) if inner.element().is_none());
    let asks_for_some_order = sentences.iter().any(|sentence| asks_for_order(sentence));
    if has_two_levels && (is_inner_free || calls_items_unordered(sentences)) && !asks_for_some_order
    {
        Order::UnorderedDeep
    } else {
        Order::Unordered
    }
}

/// Returns whether the statement asks for one order and allows no other, so that a `WA` need not
/// suggest `unordered`.
pub fn order_matters(sentences: &[String]) -> bool {
    let may_free_an_order = sentences
        .iter()
        .any(|sentence| speaks_of_free_order(sentence));
    !may_free_an_order && sentences.iter().any(|sentence| asks_for_order(sentence))
}

/// Decides which level of the answer a sentence frees.
///
/// `subject` is what the sentence says may be in any order, and `item` is the type of the answer's
/// items.
fn free_orders_in(subject: &str, item: &Type) -> FreeOrders {
    regex!(AND = r"(?i),? (?:and|nor|or|as well as) |以及|和|与|及");
    // The items of a nested answer are lists, so "the indices" can only be what is inside them.
    regex!(
        SINGLE_VALUES = concat!(
            r"(?i)^\W*(note that )?(the|all|all the) (integers|numbers|values|elements|ind(ices|exes)|ids|labels)( of .*)?\W*$",
            r"|(整数|数字|下标|编号|元素|值)(可以?)?(按照?|以)?$|分别"
        )
    );
    regex!(
        TWO_ORDERS = &format!(
            r"(?i)order of the {INNER_LIST}s\W*$|^{CHINESE_INNER_LIST}的顺序$|元组的顺序$"
        )
    );
    // These words refer to only a part of the answer, as in "the largest first, and the remaining
    // values in any order".
    regex!(
        ONLY_A_PART = concat!(
            r"(?i)\b(the (remaining|rest|others?)|followed by|and then|first,? (and|then))\b",
            r"|^\W*the [\w-]+ (elements|values|numbers|integers|items)\W*$|其余|剩余|剩下|其他|其它"
        )
    );
    if ONLY_A_PART.is_match(subject) {
        return FreeOrders::default();
    }
    let is_nested = matches!(item, Type::List(_));
    if !is_nested && *item != Type::String {
        return FreeOrders {
            outer: true,
            inner: false,
        };
    }
    let parts: Vec<&str> = AND.split(subject).collect();
    let first = parts[0];
    let last = parts[parts.len() - 1];
    let inner_list = if is_nested {
        INSIDE_INNER_LISTS.captures(subject)
    } else {
        None
    };
    let Some(inner_list) = inner_list else {
        if INSIDE_ITEMS.is_match(subject) || is_nested && SINGLE_VALUES.is_match(subject) {
            return FreeOrders::default();
        }
        // "The order of the output and the order of the triplets" mentions two different orders.
        let mentions_two_orders =
            parts.len() == 2 && mentions_answer(first) && TWO_ORDERS.is_match(last);
        return FreeOrders {
            outer: true,
            inner: is_nested && mentions_two_orders,
        };
    };
    // "The groups and the values in each group" mentions the outer list first. "The x and y in each
    // pair" does not.
    // `noun` is the word for an inner list, such as "group", in English or else in Chinese.
    let noun = inner_list
        .get(1)
        .or(inner_list.get(2))
        .map_or("", |noun| noun.as_str());
    let first_is_outer = parts.len() > 1 && !INSIDE_INNER_LISTS.is_match(first);
    FreeOrders {
        outer: first_is_outer && (first.contains(noun) || mentions_answer(first)),
        inner: true,
    }
}

/// Recognises "the combinations are unordered", which frees the order inside each item.
fn calls_items_unordered(sentences: &[String]) -> bool {
    regex!(
        UNORDERED = r"(?i)\b(combinations|subsets|groups|triplets) are unordered|(组合|子集|分组|三元组)是无序的"
    );
    sentences
        .iter()
        .any(|sentence| UNORDERED.is_match(sentence))
}

/// Returns whether the sentence says at which position some item of the answer must be, whatever
/// another sentence allows.
fn prescribes_outer_order(sentence: &str, item: &Type) -> bool {
    regex!(
        BY_POSITION = concat!(
            r"(?i)\b(answer|ans|result|res|output)\[[01]\] ?(is|are|should|contains|=|是|为|表示)",
            r"|\b(answer|ans|result|res|output)\[[ij]\] ?(is|should|contains|=|是|为|表示).*(\b[ij]\^?-?th\b|第[ij]|\w\[[ij]\])"
        )
    );
    regex!(EACH = r"(?i)\b(each|every)\b|每|各");
    let is_about_inner_lists = matches!(item, Type::List(_)) && EACH.is_match(sentence);
    BY_POSITION.is_match(sentence) || asks_for_order(sentence) && !is_about_inner_lists
}

/// Recognises "return the answer sorted in ascending order", and other requests for one order.
fn asks_for_order(sentence: &str) -> bool {
    regex!(
        ASKED = concat!(
            r"(?i)\b(return(s|ed)?|answers?|outputs?|results?)\b.*(",
            r"\b(sorted|ordered|ranked) (in|by|from|according|lexico|alpha)|\b(sorted|ordered)\W*$",
            r"|\b(be|as an?|return (the|an?)) sorted\b",
            r"|\b(\w+creasing|\w+scending|sorted|lexicographic\w*|alphabetical|same|original|reversed?|given) order\b",
            r"|\bin (the )?order (of|in which|that|they)\b|\border traversal)",
            r"|\breturn (the|an?) sorted\b|(^|, |\b(and|to|then|should|must) )sort ",
            r"|(返回|答案|结果|输出).*(升序|降序|递增顺序|递减顺序|字典序排|从[小大高低]到[小大高低]|排序后|排好序|[按照].{0,12}排序|(相同|原来|原始|出现)的?顺序)",
            r"|(升序|降序|递增顺序|递减顺序|字典序|从[小大高低]到[小大高低]|排序后|(相同|原来|原始|出现)的?顺序)[^，]*返回"
        )
    );
    // 任意顺序排序 means "in any order", although it has the word for sorting.
    ASKED.is_match(&sentence.replace("任意顺序排序", ""))
}
