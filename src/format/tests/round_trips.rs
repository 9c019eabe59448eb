//! A text is read into the right values, and the values are written back as the same text.

use super::parse;
use crate::format::Format;
use crate::model::Value;

struct FormatExample {
    format: &'static str,
    text: &'static str,
    /// Each variable with the value that it has in the text.
    values: &'static str,
}

const EXAMPLES: [FormatExample; 22] = [
    FormatExample {
        format: "n m / s_x s_{y} A_{max}",
        text: "1 2\n3 4 5\n",
        values: "n=1 m=2 s_x=3 s_y=4 A_max=5",
    },
    FormatExample {
        format: "n / a_1 a_2 … a_{n-1} a_n",
        text: "3\n4 5 6\n",
        values: "n=3 a=[4,5,6]",
    },
    FormatExample {
        format: "n / a_1 ... a_n / k",
        text: "0\n\n7\n",
        values: "n=0 a=[] k=7",
    },
    FormatExample {
        format: "n / a_0 ... a_{2^n-1}",
        text: "1\n8 9\n",
        values: "n=1 a=[8,9]",
    },
    FormatExample {
        format: "n / x_1 y_1 ... x_{2n} y_{2n}",
        text: "1\n1 2 3 4\n",
        values: "n=1 x=[1,3] y=[2,4]",
    },
    FormatExample {
        format: "n / p_2 / p_3 / : / : / p_i / ⋮ / p_n",
        text: "3\n1\n2\n",
        values: "n=3 p=[1,2]",
    },
    FormatExample {
        format: "n / u_1 v_1 / ... / u_{n-1} v_{n-1}",
        text: "3\n1 2\n2 3\n",
        values: "n=3 u=[1,2] v=[2,3]",
    },
    FormatExample {
        format: "x_1 y_1 / x_2 y_2 / s_0",
        text: "1 2\n3 4\n5\n",
        values: "x=[1,3] y=[2,4] s_0=5",
    },
    FormatExample {
        format: "n_1 n_2 / a_1 ... a_{n_1+n_2}",
        text: "1 1\n5 6\n",
        values: "n_1=1 n_2=1 a=[5,6]",
    },
    FormatExample {
        format: "h w / a_{1,1} ... a_{1,w} / ... / a_{h,1} ... a_{h,w}",
        text: "2 1\n5\n6\n",
        values: "h=2 w=1 a=[[5],[6]]",
    },
    FormatExample {
        format: "h w / a_{1,1} ... a_{w,1} / ... / a_{1,h} ... a_{w,h}",
        text: "2 1\n5\n6\n",
        values: "h=2 w=1 a=[[5,6]]",
    },
    FormatExample {
        format: "n / a_{1,1} ... a_{1,n} / a_{2,1} ... a_{2,n}",
        text: "1\n5\n6\n",
        values: "n=1 a=[[5],[6]]",
    },
    FormatExample {
        format: "n / k_1 a_{1,1} ... a_{1,k_1} / ... / k_n a_{n,1} ... a_{n,k_n}",
        text: "2\n0\n2 7 8\n",
        values: "n=2 k=[0,2] a=[[],[7,8]]",
    },
    FormatExample {
        format: "n / k_1 / x_{1,1} / ... / x_{1,k_1} / ... / k_n / x_{n,1} / ... / x_{n,k_n}",
        text: "2\n1\n7\n2\n8\n9\n",
        values: "n=2 k=[1,2] x=[[7],[8,9]]",
    },
    FormatExample {
        format: "n / a_{1,1} / a_{2,1} a_{2,2} / ... / a_{n,1} ... a_{n,n}",
        text: "2\n1\n2 3\n",
        values: "n=2 a=[[1],[2,3]]",
    },
    FormatExample {
        format: "n / d_{1,2} ... d_{1,n} / ... / d_{n-1,n}",
        text: "3\n1 2\n3\n",
        values: "n=3 d=[[1,2],[3]]",
    },
    FormatExample {
        format: "h w / c_{1,1}c_{1,2} ... c_{1,w} / ... / c_{h,1}c_{h,2} ... c_{h,w}",
        text: "2 2\n.#\n01\n",
        values: r#"h=2 w=2 c=[".#","01"]"#,
    },
    FormatExample {
        format: "n / s_1...s_n / t_1t_2t_3",
        text: "2\n10\nabc\n",
        values: r#"n=2 s="10" t="abc""#,
    },
    FormatExample {
        format: "s / a_1 ... a_{|s|}",
        text: "10\n1 2\n",
        values: r#"s="10" a=[1,2]"#,
    },
    FormatExample {
        format: "y/m hh:mm p",
        text: "2020/1 9:05 0.5\n",
        values: r#"y=2020 m=1 hh=9 mm="05" p=0.5"#,
    },
    FormatExample {
        format: "q / query_1 / ... / query_q / 1 x | 2 l x | 3",
        text: "3\n2 4 5\n3\n1 6\n",
        values: "q=3 query=[2,3,1] x=[5,null,6] l=[4,null,null]",
    },
    FormatExample {
        format: "q / e_1 / ... / e_q / e = + k b_1 ... b_k | ?",
        text: "2\n?\n+ 2 5 6\n",
        values: r#"q=2 e=["?","+"] k=[null,2] b=[null,[5,6]]"#,
    },
];

fn read_first_test(format: &Format, text: &str) -> Vec<Value> {
    format.read(text).unwrap().remove(0).values
}

#[test]
fn a_text_becomes_values_and_the_same_text_again() {
    for example in EXAMPLES {
        let lines = example.format;
        let mut format = parse(lines).expect(lines);
        format.infer_types(&[example.text]).expect(lines);

        let values = read_first_test(&format, example.text);
        let named_values: Vec<String> = format
            .variables
            .iter()
            .zip(&values)
            .map(|(variable, value)| format!("{}={value}", variable.name))
            .collect();
        assert_eq!(named_values.join(" "), example.values);
        assert_eq!(format.write(&[&values]).as_deref(), Some(example.text));

        let with_extra_space = format!("\r\n {}\n", example.text.replace('\n', " \r\n\r\n"));
        assert_eq!(read_first_test(&format, &with_extra_space), values);
        assert!(
            format.strict_read_error(&with_extra_space).is_none(),
            "{lines}"
        );
    }
}

#[test]
fn each_type_is_the_narrowest_that_fits_every_sample() {
    let samples = ["1 1 1 1 1 1", "-2 2.5 007 99999999999999999999 x inf"];
    let types = parse("a b c d e f").unwrap().infer_types(&samples).unwrap();
    let types: Vec<String> = types
        .iter()
        .map(|(name, ty)| format!("{name}:{ty}"))
        .collect();
    assert_eq!(
        types.join(" "),
        "b:double c:string d:string e:string f:string"
    );
}

/// Replaces up to two bytes of a text with a piece that means something in a format.
fn damage(text: &str, random: &mut fastrand::Rng) -> String {
    const PIECES: [&str; 15] = [
        "_",
        "{",
        "}",
        "...",
        " / ",
        "|",
        "=",
        "n",
        "1",
        "-",
        ",",
        " ",
        "é",
        "9999999999999999999",
        "^",
    ];
    let start = text.floor_char_boundary(random.usize(..=text.len()));
    let end = text.ceil_char_boundary((start + random.usize(..3)).min(text.len()));
    let piece = PIECES[random.usize(..PIECES.len())];
    format!("{}{piece}{}", &text[..start], &text[end..])
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn no_edit_of_a_format_or_its_text_causes_a_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut texts_read = 0;
    for example in EXAMPLES.iter().cycle().take(10_000) {
        let mut format = match parse(&damage(example.format, &mut random)) {
            Ok(format) => format,
            Err(_) => parse(example.format).unwrap(),
        };
        let text = damage(example.text, &mut random);
        if format.infer_types(&[&text]).is_ok() {
            let values = read_first_test(&format, &text);
            let written = format.write(&[&values]).unwrap();
            assert_eq!(read_first_test(&format, &written), values);
            texts_read += 1;
        }
    }
    assert!(texts_read > 500, "{texts_read}");
}
