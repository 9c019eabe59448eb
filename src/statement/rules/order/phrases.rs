//! Finds the English and Chinese phrases that leave an order free, such as "in any order", and what
//! each is said of.
//!
//! In "you may return the answer in any order", the phrase is said of "the answer". In "you may
//! remove the stones in any order", it is about the task and frees nothing.
//!
//! A phrase *frees* an order if it allows any order.

regex!(IN_ANY_ORDER = r"(?i)\bin (any|(an |any )?arbitrary|no particular|whatever) order(ing)?\b");
regex!(
    DOES_NOT_MATTER = concat!(
        r"(?i)^(.*\border\b.*?),? ((does|do)( not|n['’]t) matter|(is|are)( not|n['’]t) important",
        r"|(is|are) (irrelevant|unimportant|arbitrary))( either)?\W*$|\bneither (.*\border\b.*) matters?\W*$"
    )
);
regex!(CHINESE_ANY_ORDER = r"(任意|任何|随意)的?(排列)?(顺序|次序)");
regex!(
    CHINESE_DOES_NOT_MATTER = concat!(
        r"([^，,；（(]*(?:顺序|次序))(?:并|都|均|也|是|可以是?)*(?:不限|任意|随意|不重要|无关紧要|无所谓|不[作做]要求|没有要求)",
        r"|(?:不|无需|无须)(?:用|需要|必)?(?:考虑|限|要求|在意)([^，,；]*(?:顺序|次序))"
    )
);
// After one of these verbs, "in any order" may say how the task is done.
regex!(
    ACTION = concat!(
        r"(?i)\b(remov|delet|eras|appl[yi]|perform|process|execut|visit|travers|pick|tak(e|ing)|choos|chose|select|us(e|ing)\b",
        r"|insert|add(s|ed|ing)?\b|append|plac(e|ing)|put|complet|finish|swap|match|contain|consist|concatenat|join|merg",
        r"|form(s|ed|ing)?\b|(re)?arrang|permut(e|ing)|shuffl|mov(e|ing)|play|buy|eat|collect|burst|cut|spell|writ|read|do(ne|ing)?\b)",
        r"|\b(after|before|when|whenever|while|if|once|until|unless|then|assuming|given that|by \w+ing|to \w+ (them|it|the|all))\b",
        r"|\b(can|may|could|must|is|are|be|appears?|occurs?|comes?|\w+ed|\w+ing( them| it)?)\W*$",
        r"|操作|删除|移除|执行|访问|遍历|选择|选取|连接|拼接|串联|处理|完成|使用|插入|添加|交换|合并|放置|重新排列|包含|出现"
    )
);

/// A phrase that allows something to be in any order.
pub struct FreeOrderPhrase {
    /// The words that say what may be in any order.
    pub subject: String,
    /// Whether the sentence itself shows that it is about the answer, and not about the input or
    /// the task.
    pub is_about_answer: bool,
}

impl FreeOrderPhrase {
    /// Makes a phrase whose verb, such as "return", shows that it is about the answer.
    fn of_answer(subject: &str) -> Self {
        Self {
            subject: subject.to_owned(),
            is_about_answer: true,
        }
    }

    /// Makes a phrase that is about the answer only if its subject says so.
    fn of_subject(subject: &str) -> Self {
        let is_about_answer =
            mentions_answer(subject) && !ACTION.is_match(without_returned(subject));
        Self {
            subject: subject.to_owned(),
            is_about_answer,
        }
    }
}

/// Returns whether the words speak of the answer, the output or the result.
pub fn mentions_answer(words: &str) -> bool {
    regex!(
        MENTIONS_ANSWER = r"(?i)\b(return(s|ed)?|(the|your) (final )?(answers?|outputs?|results?))\b|返回|答案|输出|结果"
    );
    MENTIONS_ANSWER.is_match(words)
}

/// Returns whether the sentence has a phrase that frees an order, whatever that is said of.
pub fn speaks_of_free_order(sentence: &str) -> bool {
    [
        &IN_ANY_ORDER,
        &DOES_NOT_MATTER,
        &CHINESE_ANY_ORDER,
        &CHINESE_DOES_NOT_MATTER,
    ]
    .iter()
    .any(|phrase| phrase.is_match(sentence))
}

/// Returns the phrase that frees an order, or `None` if the sentence has none, or limits or denies
/// it.
pub fn find_free_order(sentence: &str) -> Option<FreeOrderPhrase> {
    if frees_only_ties(sentence) {
        return None;
    }
    let kinds = [
        in_any_order,
        does_not_matter,
        chinese_any_order,
        chinese_does_not_matter,
    ];
    kinds.iter().find_map(|read| read(sentence))
}

/// Recognises "return equal ones in any order", which leaves the other items in their places.
/// "In a tie, return all of them in any order" is about the whole answer, and is not recognised.
fn frees_only_ties(sentence: &str) -> bool {
    regex!(
        TIE = concat!(
            r"(?i)\b(ties?|tied)\b|^\W*(if|when|for|among)\b[^,]*\b(same|equal)\b",
            r"|\b(same|equal)\b[^,]* (can|may) be\b|\border (of|among|between)\b[^,]*\b(same|equal)\b",
            r"|(如果|若|当|对于)[^，]*(相同|相等|并列)|(相同|相等|并列)的[^，]*(可以|顺序)"
        )
    );
    regex!(RETURN_ALL = r"(?i)\breturn all\b|返回[^，]*(所有|全部)");
    TIE.is_match(sentence) && !RETURN_ALL.is_match(sentence)
}

/// Reads "return X in any order", "X can be returned in any order" and "X may be in any order".
fn in_any_order(sentence: &str) -> Option<FreeOrderPhrase> {
    regex!(
        CLAUSE_END = r"(?i)^( you (like|want|wish|choose|prefer)| too| as well)? *($|[.,;:!()]|(and|or|without) )"
    );
    regex!(
        CONDITION = r"(?i)\b((as|so) long as|provided|such that|so that|except|unless|but|subject to)\b|^\W*(that|which|if)\b"
    );
    regex!(PASSIVE = r"(?i)^(.*?),? (can|may|could) (also )?be (returned|output|printed) $");
    regex!(
        BEING =
            r"(?i)^(.*?),? (can|may|could) (also )?(be|appear|come|be (given|listed|arranged)) $"
    );
    regex!(ACTIVE = r"(?i)^(.*)\b(?:return|(?:^|can |may |and |, )(?:output|print))\b(.*?)[ ,(]*$");
    regex!(NEGATION = r"(?i)(not|n['’]t|never) $");
    regex!(
        LIST_OF = r"(?i)\b(list|array|vector)( \w+)? (containing|consisting of|that contains|which contains)"
    );
    let phrase = IN_ANY_ORDER.find(sentence)?;
    let before = &sentence[..phrase.start()];
    let after = &sentence[phrase.end()..];
    // "Not in any order" denies the freedom, and "unlike part I, where ..." grants it to another
    // problem.
    regex!(DENIAL = r"(?i)\b(unlike|whereas|no longer|instead of)\b|\b(not|never) $");
    if !CLAUSE_END.is_match(after) || CONDITION.is_match(after) || DENIAL.is_match(before) {
        return None;
    }
    if let Some(passive) = PASSIVE.captures(before) {
        return Some(FreeOrderPhrase::of_answer(&passive[1]));
    }
    if let Some(being) = BEING.captures(before) {
        // In "return the sums, where the terms may be in any order", only the last clause has the
        // subject.
        regex!(CLAUSE_START = r"(?i)[;:(]|\b(where|that|which|if|when|return)\b");
        return CLAUSE_START
            .split(&being[1])
            .last()
            .map(FreeOrderPhrase::of_subject);
    }
    let active = ACTIVE.captures(before)?;
    let object = &active[2];
    // "A list containing" is reworded, so that `ACTION` does not take "containing" for part of the
    // task.
    if NEGATION.is_match(&active[1]) || ACTION.is_match(&LIST_OF.replace(object, "list of")) {
        return None;
    }
    Some(FreeOrderPhrase::of_answer(object))
}

/// Reads "the order of X does not matter".
fn does_not_matter(sentence: &str) -> Option<FreeOrderPhrase> {
    regex!(CLAUSE_START = r"(?i)[;:(]|\b(where|since|because|as)\b|, (and|but) ");
    let found = DOES_NOT_MATTER.captures(sentence)?;
    let words = found.get(1).or(found.get(found.len() - 1))?.as_str();
    let clause = CLAUSE_START.split(words).last()?;
    // The subject starts at "the order". Otherwise, the "return" in "return the count, the order of
    // the dice does not matter" would make the phrase seem to be about the answer.
    regex!(ORDER = r"(?i)(\bthe (output|answer|result|return)('s)? )?\border\b");
    Some(FreeOrderPhrase::of_subject(
        &clause[ORDER.find(clause)?.start()..],
    ))
}

/// Reads 按任意顺序返回, "return in any order".
fn chinese_any_order(sentence: &str) -> Option<FreeOrderPhrase> {
    regex!(RETURN = r"^(?:来|进行|排列并|排列后)?(?:返回|输出|给出|组织)([^；。]*)");
    regex!(CLAUSE_END = r"^(排列|排序|的)?(即可|均可|都可以)?($|[，,；。）)])");
    regex!(CONDITION = r"只要|但是?|前提|除非|除了|使得");
    regex!(
        NEGATION_OR_CONDITION = r"(不能|不可以?|不得|不允许)(按照?|以|用)?$|(满足|符合)[^，]*的$"
    );
    let phrase = CHINESE_ANY_ORDER.find(sentence)?;
    let before = &sentence[..phrase.start()];
    let after = &sentence[phrase.end()..];
    if NEGATION_OR_CONDITION.is_match(before) || CONDITION.is_match(after) {
        return None;
    }
    if let Some(returned) = RETURN.captures(after) {
        let clause = before.rsplit(['，', ',', '；']).next().unwrap_or_default();
        return Some(FreeOrderPhrase::of_answer(&format!(
            "{clause}{}",
            &returned[1]
        )));
    }
    // 返回任意顺序, "return any order", asks for an order as the answer, and any one will do.
    regex!(IS_THE_ANSWER = r"(返回|输出)(其中)?$");
    if CLAUSE_END.is_match(after) && !IS_THE_ANSWER.is_match(before) {
        return Some(FreeOrderPhrase::of_subject(before));
    }
    None
}

/// Reads 顺序不限, "the order does not matter".
fn chinese_does_not_matter(sentence: &str) -> Option<FreeOrderPhrase> {
    let found = CHINESE_DOES_NOT_MATTER.captures(sentence)?;
    let subject = found.get(1).or(found.get(2))?;
    // With no subject, the phrase is said of what comes before it in the sentence.
    if ["顺序", "次序"].contains(&subject.as_str()) {
        return Some(FreeOrderPhrase::of_subject(&sentence[..subject.start()]));
    }
    Some(FreeOrderPhrase::of_subject(subject.as_str()))
}

/// Removes the end of "the order in which they are returned", so that it is not taken for a verb of
/// the task.
fn without_returned(subject: &str) -> &str {
    regex!(RETURNED = r"(?i)( (is|are))? returned( in)?\W*$");
    match RETURNED.find(subject) {
        Some(verb) => &subject[..verb.start()],
        None => subject,
    }
}
