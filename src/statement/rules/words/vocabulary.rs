//! The words that the grammar knows, and how English, Chinese and Japanese say each of them.
//!
//! A phrase is looked up without its spaces, its hyphens, "the" and 的, and the longest phrase wins.
//! A plural, or the `s` of a verb, needs no entry of its own. To teach the grammar another way to
//! say a word, add it to the word's row.
//!
//! A *token* is one name, number, quoted text or sign of a sentence.

use std::collections::HashMap;
use std::sync::LazyLock;

use self::Word::*;
use crate::constraints::Relation::{self, AtLeast, AtMost, Equal, Greater, Less};
use crate::constraints::syntax::Syntax;

/// A unit of meaning in a sentence. For a variant with no comment, the tables below show the
/// phrases that it stands for.
#[rustfmt::skip]
#[derive(Debug, Clone, PartialEq)]
pub enum Word {
    /// A name, a literal or a formula, in the statement's own names.
    Term(Syntax),
    /// Terms in brackets, such as `[1, n]`.
    List(Vec<Syntax>),
    /// A sign that is not part of a formula.
    Sign(char),
    /// A relation, as a sign or in words: `<=`, "at most".
    Compares(Relation),
    /// A kind of character, as the inside of a regular expression's `[...]`: `a-z` for "lowercase".
    CharacterClass(&'static str),
    /// Text that means nothing to the grammar.
    Unknown,
    Article,

    // These words join clauses.
    And, Comma, Or, Colon, If, For, Where, Except,
    /// A word that follows its condition, as 时, ならば and `⇒` do. English "if" and "when" come before
    /// their condition, and are both `If`.
    AfterCondition,
    /// The end of a clause. Unlike a comma, it cannot be part of a list.
    ClauseEnd,

    // These words say what a rule is about.
    Each, Items, Characters, Strings, Words, Tuples, Row, Collection, Grid, Nodes, Tree, BinaryTree, LinkedList, Graph,
    Edges, Length, Count, NodeCount, Sum, TotalLength, Calls, Separately,

    // These words say something about the subject of a rule.
    Is, Not, In, Exists, Consists, May, Range, To, OneOf, Multiple, Divides, Even, Odd, Positive, NonNegative, NonEmpty,
    Unique, Different, Repeated, Sorted, Ascending, Descending, Strictly, Permutation, SameLength, Binary, Square,
    SearchTree, Simple, Connected, Acyclic, Cycles, SelfLoops, Reach, Directed, LeadingZeros, OuterSpaces, SingleSpaces,

    // These words show which parts of the task's description are about the input.
    Guarantee, Given, Denoting,
    /// "You are given", which introduces the input.
    YouAreGiven,
    /// A verb such as "return", which starts the description of the task.
    TaskVerb,
    /// A property that restricts the input, but that no rule can state, such as "balanced".
    Restriction,

    // The grammar never sees these words, because the code in `idioms.rs` and `runs.rs` removes or
    // replaces them.
    Filler, Dots, Either, Otherwise, RepeatedEdges, Satisfying, Over, Tests, IsGivenAtEnd, NotNecessarily,
    /// A number in words.
    Amount(i64),
    /// A relation that follows its number, as Japanese 以下 ("or less") does.
    AfterNumber(Relation),
}

/// Each row has a word, its English phrases and its Chinese phrases. A `|` separates two phrases.
#[rustfmt::skip]
const ENGLISH_AND_CHINESE: &[(Word, &str, &str)] = &[
    (Filler, "of|only|both|either|also|will|would|must|always|inclusive|inclusively|English|it|that|which|its|their\
        |this|these|following|0-indexed|1-indexed|2D|order|pairwise|mutually|initially|original|just|then|by|with\
        |made|total|in total|altogether|overall|method|function|operation|for each node|respectively|note|note that\
        |notice that|possible|special|undirected|weighted|rooted|singly|non-empty array|do|does|here|already|some\
        |at least once|represented by|directly or indirectly|them|actually|passed|chronological order|as input|whose",
        "中|里|内|上|都|均|仅|只|只能|仅仅|也|会|将|已|已经|按|按照|以|英文|英语|其|该|这|这些|它|它们|一定|必须|总是|始终\
        |组成|成立|相连|共计|所|两种|三种|四种|五种|一位|若干|若干位|之中|字母表中|在单个测试用例中|每个测试用例|单个测试用例|顺序|两两|彼此|之间都|总共|总计|一共|共|合计|方法|函数|操作|被|个|位|则|那么|满足|注意|请注意|二维|无向|带权\
        |加权|下标从0开始|下标从1开始|同样|特殊|以下|其中之一|取|全部|全|来说|初始|进行"),
    (Article, "a|an|one|single|another", "一个|一棵|一种|一条|一组|一些|一张|一颗"),
    (Amount(2), "two", "两|两个|两棵|二"), (Amount(3), "three", "三|三个"), (Amount(4), "four", "四|四个"),
    (Amount(0), "zero", "零"),
    (And, "and|as well as|plus|but", "和|与|及|以及|且|并且|而且|并|还有|同时|其中所有"),
    (Or, "or|and/or|nor", "或|或者|或是|和/或"), (Either, "", "要么"), (Otherwise, "", "就是"),
    (If, "if|when", "如果|若|当"), (For, "for", "对于|对"), (AfterCondition, "", "时"), (Where, "where", "其中"),
    (Satisfying, "satisfying|satisfy|satisfies", ""),
    (Over, "over|across|contained in|included in", ""),
    (Tests, "test|test case|case|input file|test file", ""),
    (Except, "except|except for|other than", "除了|除"),

    (Each, "all|each|every|any|any other|every other|any another", "每对|所有对|任何其他|任意其他|所有|每个|每一个|每|任意|任何|各个|每一|每条|每棵"),
    (Items, "value|element|integer|number|item|cell|entry|id|label", "值|元素|整数|数|数值|取值|单元格|格子|编号"),
    (Characters, "character|char", "字符|算符|运算符"), (Strings, "strings", ""), (Words, "word", "单词"),
    (Tuples, "pair|tuple|point|entries|triplet|coordinate|interval|position", "对都|数对|点对|元组|点|坐标|坐标对|区间对|位置"),
    (Row, "row", "行"),
    (Collection, "array|string|input|list|sequence|nested list", "数组|字符串|输入|列表|序列|嵌套列表"),
    (Grid, "grid|matrix|matrices|board", "矩阵|网格|网格图"),
    (Nodes, "node|vertex|vertices|city|cities|intersection", "节点|结点|顶点|城市|路口"),
    (Tree, "tree|valid tree|valid undirected tree", "树|有效树|合法树|有效无向树"),
    (BinaryTree, "binary tree|n-ary tree", "二叉树|n叉树"), (LinkedList, "linked list", "链表|单链表"),
    (Graph, "graph", "图"), (Edges, "edge|road|connection|highway|flight", "边|道路|连接|路|航班|公路"),
    (Length, "length|size", "长度|大小|长"),
    (Count, "number of|total number of|count of", "数目|数量|个数|总数|总数目|总次数"),
    (NodeCount, "node count", "包含节点数目|节点数|结点数|节点数目|结点数目|节点数量|结点数量"),
    (Sum, "sum|total sum|sum over", "总和|之和"), (TotalLength, "total length|combined length", "总长度|总长"),
    (Calls, "call|called|calls to|calls in total to|calls will be made to|calls will be made for|made to|made for\
        |times|invoked", "调用|次|次数|执行|操作数|操作次数|总操作次数"),
    (Separately, "separately|each method|each function", "各|分别|每种方法|每个方法|每个函数"),

    (Is, "is|are|be|represent|represents as|form|can only be", "是|为|表示|形成|构成|构成了|能被|可以被|只能是|代表"),
    (Not, "no|not|never|don't|doesn't|won't|cannot|without|non|neither", "不|没|无|非|未|未经|不会|不能"),
    (In, "in|inside|among|lie in|lies in|belong to|from", "在|于|位于|属于|处于|从|来自"),
    (Exists, "there is|there are|there will be|there exist|there be|there|exist|appear|occur|present", "存在|出现|出现过|至少出现一次"),
    (Consists, "consist|consisting|contain|containing|has|have|having|composed|comprised|made up|include",
        "由|包|包含|含|含有|有|包括|具有"),
    (NotNecessarily, "not necessarily|may not|may or may not", "不一定"),
    (May, "may|might|can|could", "可能|可以"),
    (Range, "range|within|between|ranging|connecting", "范围|之间|介于|区间|闭区间"), (To, "to|through", "到|至"),
    (OneOf, "one of|set", "之一|集合"),
    (Compares(AtMost), "at most|less than or equal to|less than or equal|smaller than or equal to|smaller than or equal\
        |no more than|up to", "最多|至多|小于等于|小于或等于|小于或者等于"),
    (Compares(AtLeast), "at least|greater than or equal to|greater than or equal", "至少|最少|大于等于|大于或等于"),
    (Compares(Less), "less than|smaller than|fewer than|strictly less than", "小于|少于|严格小于"),
    (Compares(Greater), "exceed|greater than|more than|larger than|strictly greater than", "大于|超过|多于|严格大于"),
    (Compares(Equal), "equal|equal to|equals to|exactly", "等于|恰好|正好|恰|有且只有|有且仅有|只有一个|仅有一个|恰有"),
    (Multiple, "multiple of|divisible by", "倍数|整除|整数倍"), (Divides, "divides|divisor of|factor of", "因数|约数"),
    (Even, "even", "偶数"), (Odd, "odd", "奇数"), (Positive, "positive", "正"), (NonNegative, "non-negative", "非负"),
    (NonEmpty, "non-empty|not empty", "非空|不为空"),
    (Unique, "unique|distinct|different from each other",
        "互不相同|各不相同|不相同|不同|唯一|独一无二|互异|互不相等|各不相等|互不重复|独特"),
    (Different, "different", ""),
    (Repeated, "duplicate|duplicated|repeated|repeating|multiple|parallel", "重复|重|多重|多条"),
    (RepeatedEdges, "multi-edge|double edge", ""),
    (Sorted, "sorted|ordered", "有序|排序|排好序|顺序排列"),
    (Ascending, "ascending|increasing|non-decreasing|monotonically increasing",
        "升序|递增|非递减|非降序|单调递增|从小到大|不递减|非严格递增|不下降"),
    (Descending, "descending|decreasing|non-increasing", "降序|递减|非递增|非升序|单调递减|从大到小"),
    (Strictly, "strictly", "严格"), (Permutation, "permutation", "排列|全排列"),
    (SameLength, "same length|equal length|same size|equal size", "长度相同|长度相等|相同长度|等长|长度都相同|长度都相等|长度一样"),
    (Binary, "binary", "二进制|二元"), (Square, "square matrix|square grid", "方阵|正方形矩阵"),
    (SearchTree, "binary search tree|valid binary search tree|BST|valid BST", "二叉搜索树|有效二叉搜索树|二叉查找树|合法二叉搜索树"),
    (Simple, "simple", ""),
    (Connected, "connected", "连通|联通"), (Acyclic, "acyclic|DAG", "无环"), (Cycles, "cycle", "环"),
    (Directed, "directed|unidirectional|one-way", "有向|单向"),
    (SelfLoops, "self-loop|self-edge", "自环"),
    (Reach, "reach|reached|reachable|you can reach", "到达|你可以到达"),
    (LeadingZeros, "leading zero|leading zeroes|leading 0|leading zero(s)", "前导零|前导0|前置零|前置0"),
    (OuterSpaces, "leading or trailing space|leading and trailing space", "前导或尾随空格|前导或者尾随空格|前导和尾随空格\
        |前导空格或尾随空格|前导或后缀空格|开头或结尾空格|首尾空格|前缀或尾随空格|前导或后置空格|前导空格和尾随空格"),
    (SingleSpaces, "separated by a single space|separated by single space|separated by exactly one space\
        |separated by one space", "单个空格分隔|之间都由单个空格分隔|单个空格隔开|一个空格隔开|一个空格分隔|单个空格分开|用单个空格分隔|用一个空格隔开\
        |用单个空格隔开|间用单个空格分隔|间均由单个空格分隔|由单个空格分隔|之间用单个空格分隔|之间由单个空格隔开|由单个空格隔开"),

    (CharacterClass("a-z"), "lowercase|small letter", "小写"), (CharacterClass("A-Z"), "uppercase|capital", "大写"),
    (CharacterClass("a-zA-Z"), "letter|alphabet|alphabetic", "字母|大小写"), (CharacterClass("0-9"), "digit", "数字|数位|阿拉伯数字"),
    (CharacterClass("a-zA-Z0-9"), "alphanumeric", ""), (CharacterClass(" "), "space|blank space|whitespace", "空格"),
    (CharacterClass(" -~"), "printable ASCII|printable", "可打印ASCII|ASCII码表中可打印|可打印"),
    (CharacterClass("()"), "parentheses|parenthesis|round bracket", "括号|圆括号|小括号"),
    (CharacterClass("\\[\\]"), "square bracket", "方括号|中括号"), (CharacterClass(","), "comma", "逗号"),
    (CharacterClass("."), "dot|period", "句点|点号"), (CharacterClass("\\-"), "dash|dashes|hyphen|minus|negative sign", "破折号|连字符|减号|负号"),
    (CharacterClass("_"), "underscore", "下划线"), (CharacterClass("*"), "star|asterisk", "星号"), (CharacterClass("/"), "slash", "斜杠"),
    (CharacterClass("+"), "plus sign", "加号"), (CharacterClass("?"), "question mark", "问号"),

    (Guarantee, "guaranteed|guaranteed to|it is guaranteed|it guaranteed|you are guaranteed|you may assume|you can assume\
        |you may safely assume|input is generated|inputs are generated|input will be generated|tests are generated\
        |test cases are generated|test cases will be generated|test data are generated|test data is generated\
        |test cases are given such that|test cases are given so that|test cases are designed",
        "保证|题目保证|题目数据保证|数据保证|输入保证|输入数据保证|测试用例保证|用例保证|测试数据保证|题目数据确保|你可以假设|可以假设\
        |你可以假定|你可以认为|生成输入|输入生成|生成测试用例|测试用例生成|生成输入满足|题目测试用例保证|题目所给测试用例"),
    (Filler, "such that|so that|in a way that|in such a way that", "使得|确保"),
    (YouAreGiven, "you are given|you're given|you are also given|we are given|you have|we have", "给你|现有|另给你|再给你|给定一个"),
    (Given, "given", "给定|给出"),
    (TaskVerb, "return|find|determine|check|compute|calculate|count|convert|construct|write|implement|design|you need|you want\
        |your task|your goal|you can|you must|you should|you are asked|you have to|sort|rearrange|split|remove|delete",
        "返回|请|删除|生成一个|需要|找出|找到|判断|计算|统计|求|你需要|你可以|设计|实现|编写|你任务|将其"),
    (Denoting, "representing|denoting|denote|indicating|indicate|meaning|mean|describing|describe", "意味着|描述"),
    (Restriction, "complete binary tree|perfect binary tree|full binary tree|non-overlapping|disjoint|rotated|mountain array\
        |valid|balanced|palindromic string|palindrome|subset of|anagram|exactly one cycle|convex|roman numeral|prime",
        "完全二叉树|完美二叉树|满二叉树|不重叠|无重叠|非重叠|互不重叠|不相交|旋转后|山脉数组|有效|合法|回文|子集|异位词|罗马数字|质数"),
    // These phrases are listed so that their parts, which would mislead, are not read.
    (Unknown, "connected by|connected to|connected with|connected component|binary representation|binary number|binary form\
        |other",
        "连通分量|连通块|二进制表示|正方形|重新|重量|权重|时间|环形|图像|行程|长方形\
        |需保证|要保证|能保证|以保证|来保证|必须保证|重新排列|路径"),
];

/// Japanese has a table of its own, because it gives some Chinese characters other meanings: 和 is
/// "sum", not "and".
#[rustfmt::skip]
const JAPANESE: &[(Word, &str)] = &[
    (Filler, "の|の,|である|です|となる|であり|それぞれ|いずれも|ともに|のみ|いずれか|どちらか|半角|互いに|で与えられる|無向"),
    (Is, "は|は,"),
    (And, "かつ|および|及び|と"),
    (Or, "または|もしくは|か"),
    (AfterCondition, "ならば|なら|のとき"),
    (Satisfying, "を満たす"),
    (Over, "について|に対する|における|において|に対して|に含まれる"),
    (Tests, "テストケース|1つの入力|一つの入力|ひとつの入力|入力ファイル|1つの入力ファイル|1個の入力"),
    (AfterNumber(AtLeast), "以上|以上,"),
    (AfterNumber(AtMost), "以下|を超えない"),

    (Each, "すべて|全て|各"),
    (Items, "値|数|数値|整数|整数値|要素"),
    (Characters, "文字"),
    (Collection, "入力|入力中|文字列|数列|整数列"),
    (Length, "長さ|長さが"),
    (Sum, "総和|合計|和"),
    (Graph, "グラフ"),
    (Tree, "木"),

    (Consists, "からなる|から成る|からなります|で構成される|からなる,|から成る,|で構成される,"),
    (Multiple, "倍数"),
    (Even, "偶数"),
    (Odd, "奇数"),
    (Unique, "異なる|相異なる"),
    (Permutation, "順列|並び替え|並べ替え"),
    (Simple, "単純|単純な"),
    (NotNecessarily, "とは限らない|とは限りません"),
    (Connected, "連結|連結な"),
    (Directed, "有向|一方通行"),
    (CharacterClass("a-z"), "英小文字|小文字のアルファベット"),
    (CharacterClass("A-Z"), "英大文字|大文字のアルファベット"),
    (CharacterClass("0-9"), "数字"),

    (Guarantee, "保証|ことが保証される|ことが保証されます|ことが保証されている"),
    (Given, "与えられる|入力される|入力で与えられる|入力として与えられる|入力に含まれる"),
    (IsGivenAtEnd, "が与えられます|が与えられる"),
];

/// No phrase in the tables has more tokens than this.
pub const MAX_PHRASE_TOKENS: usize = 18;

/// The phrases that one sentence may have: the English ones, and either the Chinese or the Japanese
/// ones.
#[derive(Default)]
pub struct Vocabulary {
    words: HashMap<String, &'static Word>,
}

impl Vocabulary {
    /// Returns the vocabulary for the sentence's language. Only Japanese has hiragana.
    pub fn for_sentence(sentence: &str) -> &'static Self {
        static WITH_CHINESE: LazyLock<Vocabulary> = LazyLock::new(|| {
            let mut vocabulary = Vocabulary::default();
            for (word, english, chinese) in ENGLISH_AND_CHINESE {
                vocabulary.add(word, english);
                vocabulary.add(word, chinese);
            }
            vocabulary
        });
        static WITH_JAPANESE: LazyLock<Vocabulary> = LazyLock::new(|| {
            let mut vocabulary = Vocabulary::default();
            for (word, english, _) in ENGLISH_AND_CHINESE {
                vocabulary.add(word, english);
            }
            for (word, japanese) in JAPANESE {
                vocabulary.add(word, japanese);
            }
            vocabulary
        });

        if sentence.contains(|character| ('ぁ'..='ん').contains(&character)) {
            &WITH_JAPANESE
        } else {
            &WITH_CHINESE
        }
    }

    fn add(&mut self, word: &'static Word, phrases: &str) {
        for phrase in phrases.split('|').filter(|phrase| !phrase.is_empty()) {
            self.words
                .insert(phrase.to_lowercase().replace([' ', '-'], ""), word);
        }
    }

    /// Returns the word for a phrase that is in lower case and has nothing between its words.
    pub fn word_for(&self, key: &str) -> Option<&'static Word> {
        if let Some(word) = self.words.get(key) {
            return Some(word);
        }
        // The `s` of a short word such as "as" or "its" is no plural.
        match key.strip_suffix('s') {
            Some(singular) if singular.len() > 2 => self.words.get(singular).copied(),
            _ => None,
        }
    }
}

/// Returns the words that are not among the `unwanted` ones.
pub fn without(words: &[Word], unwanted: &[Word]) -> Vec<Word> {
    words
        .iter()
        .filter(|word| !unwanted.contains(word))
        .cloned()
        .collect()
}

/// Returns whether any of the `wanted` words is among the words.
pub fn has_any(words: &[Word], wanted: &[Word]) -> bool {
    words.iter().any(|word| wanted.contains(word))
}

/// Returns the names, literals and formulas among the words.
pub fn terms(words: &[Word]) -> impl Iterator<Item = &Syntax> {
    words.iter().filter_map(|word| match word {
        Term(term) => Some(term),
        _ => None,
    })
}
