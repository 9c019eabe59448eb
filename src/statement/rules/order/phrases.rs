//! The English and Chinese phrases that leave an order free, and what each is said of.

use super::NAMES_ANSWER;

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

/// Something that a sentence allows to be in any order.
pub struct Freed {
    /// The words that name it.
    pub subject: String,
    /// The sentence itself shows that it is speaking of the answer, and not of the input or the task.
    pub is_of_answer: bool,
}

impl Freed {
    fn of_answer(subject: &str) -> Self {
        Self {
            subject: subject.to_owned(),
            is_of_answer: true,
        }
    }

    /// It is about the answer only if the subject says so.
    fn of_subject(subject: &str) -> Self {
        let is_of_answer =
            NAMES_ANSWER.is_match(subject) && !ACTION.is_match(without_returned(subject));
        Self {
            subject: subject.to_owned(),
            is_of_answer,
        }
    }
}

/// Whether the sentence has such a phrase at all, whatever it is said of.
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

pub fn freed_by(sentence: &str) -> Option<Freed> {
    if frees_only_ties(sentence) {
        return None;
    }
    in_any_order(sentence)
        .or_else(|| does_not_matter(sentence))
        .or_else(|| chinese_any_order(sentence))
        .or_else(|| chinese_does_not_matter(sentence))
}

/// "Return equal ones in any order" leaves the others in their places. "In a tie, return all of them" does not.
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

fn in_any_order(sentence: &str) -> Option<Freed> {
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
    let (before, after) = (&sentence[..phrase.start()], &sentence[phrase.end()..]);
    // "Not in any order" denies the freedom, and "unlike part I, where ..." grants it to another problem.
    regex!(DENIAL = r"(?i)\b(unlike|whereas|no longer|instead of)\b|\b(not|never) $");
    if !CLAUSE_END.is_match(after) || CONDITION.is_match(after) || DENIAL.is_match(before) {
        return None;
    }
    if let Some(passive) = PASSIVE.captures(before) {
        return Some(Freed::of_answer(&passive[1]));
    }
    if let Some(being) = BEING.captures(before) {
        // In "return the sums, where the terms may be in any order", only the last clause has the subject.
        regex!(CLAUSE_START = r"(?i)[;:(]|\b(where|that|which|if|when|return)\b");
        return CLAUSE_START.split(&being[1]).last().map(Freed::of_subject);
    }
    let active = ACTIVE.captures(before)?;
    let object = &active[2];
    if NEGATION.is_match(&active[1]) || ACTION.is_match(&LIST_OF.replace(object, "list of")) {
        return None;
    }
    Some(Freed::of_answer(object))
}

fn does_not_matter(sentence: &str) -> Option<Freed> {
    regex!(CLAUSE_START = r"(?i)[;:(]|\b(where|since|because|as)\b|, (and|but) ");
    let said = DOES_NOT_MATTER.captures(sentence)?;
    let words = said.get(1).or(said.get(said.len() - 1))?.as_str();
    let clause = CLAUSE_START.split(words).last()?;
    // In "return the count, the order of the dice does not matter", the answer is named before the order is.
    regex!(ORDER = r"(?i)(\bthe (output|answer|result|return)('s)? )?\border\b");
    Some(Freed::of_subject(&clause[ORDER.find(clause)?.start()..]))
}

fn chinese_any_order(sentence: &str) -> Option<Freed> {
    regex!(RETURN = r"^(?:来|进行|排列并|排列后)?(?:返回|输出|给出|组织)([^；。]*)");
    regex!(CLAUSE_END = r"^(排列|排序|的)?(即可|均可|都可以)?($|[，,；。）)])");
    regex!(CONDITION = r"只要|但是?|前提|除非|除了|使得");
    regex!(
        NEGATION_OR_CONDITION = r"(不能|不可以?|不得|不允许)(按照?|以|用)?$|(满足|符合)[^，]*的$"
    );
    let phrase = CHINESE_ANY_ORDER.find(sentence)?;
    let (before, after) = (&sentence[..phrase.start()], &sentence[phrase.end()..]);
    if NEGATION_OR_CONDITION.is_match(before) || CONDITION.is_match(after) {
        return None;
    }
    if let Some(returned) = RETURN.captures(after) {
        let clause = before.rsplit(['，', ',', '；']).next().unwrap_or_default();
        return Some(Freed::of_answer(&format!("{clause}{}", &returned[1])));
    }
    // "返回任意顺序" asks for an order as the answer, and any one will do.
    regex!(IS_THE_ANSWER = r"(返回|输出)(其中)?$");
    if CLAUSE_END.is_match(after) && !IS_THE_ANSWER.is_match(before) {
        return Some(Freed::of_subject(before));
    }
    None
}

fn chinese_does_not_matter(sentence: &str) -> Option<Freed> {
    let said = CHINESE_DOES_NOT_MATTER.captures(sentence)?;
    let subject = said.get(1).or(said.get(2))?;
    // A bare "顺序不限" is said of what comes before it in the sentence.
    if ["顺序", "次序"].contains(&subject.as_str()) {
        return Some(Freed::of_subject(&sentence[..subject.start()]));
    }
    Some(Freed::of_subject(subject.as_str()))
}

/// "The order in which they are returned" ends with a verb, but not with one of the task's.
fn without_returned(subject: &str) -> &str {
    regex!(RETURNED = r"(?i)( (is|are))? returned( in)?\W*$");
    RETURNED
        .find(subject)
        .map_or(subject, |verb| &subject[..verb.start()])
}
