//! Tests of what is read about the order of an answer.

use crate::model::Order;
use crate::statement::reading::Answers;
use crate::statement::rules::tests::{function, reading};

fn answers(returns: &str, statement: &str) -> Answers {
    reading(&function("k: integer", returns), statement).answers
}

#[track_caller]
fn assert_order(returns: &str, order: Order, statements: &[&str]) {
    let misread: Vec<&&str> = statements
        .iter()
        .filter(|text| answers(returns, text).order != order)
        .collect();
    assert!(
        misread.is_empty(),
        "these are not read as {order:?}: {misread:#?}"
    );
}

#[test]
fn an_answer_that_is_plainly_free_is_unordered() {
    let statements = [
        "Return the winners in any order.",
        "Given a sorted list, find the winners. You can return them in **any order**.",
        "Return an array containing the highest roll in each round (in any order).",
        "Return all the rolls that are lucky, in any order you like.",
        "Return the winners in any order, or an empty list if there is none.",
        "If there is a tie, return all of the winners in any order.",
        "The winners may be returned in any order.",
        "The answer can be in any order.",
        "The judge runs this:\nsort(winners);\nYou may return the winners in any order.",
        "The order of the output does not matter.",
        "The order in which the winners are returned is not important.",
        "Find the winners.\nExample 1:\nExplanation: There are two. The output order doesn't matter.",
        "你可以按 任意顺序 返回获胜者。",
        "答案可以按任何顺序排列。",
        "返回所有获胜者的编号，顺序不限。",
        "不考虑答案的顺序。",
    ];
    assert_order("integer[]", Order::Unordered, &statements);
}

#[test]
fn silence_about_order_keeps_the_comparison_exact() {
    let statements = [
        "Return all the elements reversed.",
        "Find all the lucky rolls.",
        "返回所有幸运的点数。",
    ];
    assert_order("integer[]", Order::Exact, &statements);
    assert!(
        statements
            .iter()
            .all(|statement| !answers("integer[]", statement).order_matters)
    );
}

#[test]
fn a_free_order_of_one_part_or_one_that_is_denied_keeps_the_comparison_exact() {
    let statements = [
        "Move the zeros to the end. The non-zero elements can be returned in any order.",
        "Return the largest element first; the remaining elements may be returned in any order.",
        "Return the maximum followed by the other elements in any order.",
        "Return the winner, and then the losers in any order.",
        "Return the largest element first, and the others in any order.",
        "Return the even elements followed by the odd elements, in any order.",
        "Return the list reversed (not in any order).",
        "Unlike part I, where you could return the answer in any order, here it must be reversed.",
        "先返回最大值，其余元素可以按任意顺序返回。",
    ];
    assert_order("integer[]", Order::Exact, &statements);
}

#[test]
fn a_free_order_of_something_else_keeps_the_comparison_exact() {
    let statements = [
        "Return the cards that are left after you remove them in any order.",
        "You may remove them in any order, and must return what is left.",
        "Return the best score of each player, who rolls the dice and adds them in any order.",
        "Return the words that contain the letters of k in any order.",
        "Return the sums, where the terms may be in any order.",
        "The rolls can be in any order. Return their running sums.",
        "The order of the rolls does not matter. Return the scores.",
        "Return the count for each query, as the order of the dice does not matter.",
        "The order in which you answer the queries does not matter.",
        "你可以按任意顺序删除它们，返回剩下的卡片。",
        "返回按任意顺序执行操作后的数组。",
        "返回每次操作的得分，操作的顺序不重要。",
        "卡片可以按任意顺序排列。返回每张卡片的得分。",
    ];
    assert_order("integer[]", Order::Exact, &statements);
}

#[test]
fn an_order_that_is_only_partly_free_keeps_the_comparison_exact() {
    let statements = [
        "You may not return the winners in any order.",
        "Return the jobs in any order that meets the deadlines.",
        "Return the jobs in any order, as long as the urgent ones come first.",
        "Return the players from best to worst. Ties may be returned in any order.",
        "Rank the players. If two have the same score, return them in any order.",
        "Return the players sorted by score. If several lists fit, return them in any order.",
        "按得分从高到低返回选手。如果得分相同，可以按任意顺序返回。",
        "可以按任意顺序返回任务，只要紧急的排在前面。",
    ];
    assert_order("integer[]", Order::Exact, &statements);
    let only_inner = [
        "Return the values within each level in any order.",
        "Return the start and the end of each group in any order.",
        "Return the x and y in each pair in any order.",
        "Return two lists. The numbers in the lists may be returned in any order.",
        "Here answer[0] is the winners and answer[1] is the losers. You may return them in any order.",
        "Find the heavy edges and the light edges. You can return the indices of the edges in any order.",
        "可以按任意顺序返回两类边的下标。",
        "每一层中的元素可以按任意顺序返回。",
    ];
    assert_order("integer[][]", Order::Exact, &only_inner);
    assert_order(
        "string[]",
        Order::Exact,
        &["The letters in each word may be returned in any order."],
    );
}

#[test]
fn the_inner_order_is_kept_unless_it_is_freed_too() {
    let outer = [
        "Return the groups [start, end] in any order.",
        "Return all fair subsets, in any order.",
        "The ends in each edge can be in any order. Find the bridges. Return the paths in any order.",
        "Return each group with its members in ascending order. The groups may be returned in any order.",
        "可以按任意顺序返回所有分组 [start, end] 。",
    ];
    assert_order("integer[][]", Order::Unordered, &outer);
    let both = [
        "Neither the order of the answer nor the order within a triplet matters.",
        "The order of the output and the order of the triplets do not matter.",
        "You may return the groups, and the values within each group, in any order.",
        "Return the groups in any order. The values in each group may be in any order too.",
        "Return the teams in any order. The order inside a group does not matter.",
        "答案的顺序和每个三元组内的顺序都不重要。",
        "可以按任意顺序返回答案。每个分组中的元素也可以按任意顺序排列。",
    ];
    assert_order("integer[][]", Order::UnorderedDeep, &both);
    assert_order("integer[][][]", Order::Unordered, &both);
}

#[test]
fn a_sorted_input_does_not_hide_the_remedy_for_a_wrong_order() {
    assert!(!answers("integer[]", "Return all the peaks of the sorted rolls.").order_matters);
    assert!(!answers("integer[]", "Return the dice that are out of order.").order_matters);
    assert!(answers("integer[]", "Return the peaks, sorted by height.").order_matters);
    assert!(answers("integer[]", "按升序返回所有峰值。").order_matters);
}
