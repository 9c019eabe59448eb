//! A number that may not fit in 64 bits is a string of digits.

/// 10^19 is the first power of ten that does not fit.
const MIN_POWER: u32 = 19;

/// What `1 <= N < 10^100` says.
pub struct Huge<'a> {
    /// Such as `N` and `A_i`.
    pub values: Vec<&'a str>,
    /// Whether `lines` state all of it.
    pub is_whole: bool,
    allows_zero: bool,
    power: u32,
    allows_power: bool,
}

impl<'a> Huge<'a> {
    pub fn of(rule: &'a str) -> Option<Self> {
        regex!(
            RANGE =
                r"^(?:(\d+) ?(<=?) ?)?([A-Za-z][\w, <=]*?) ?(<=?) ?10 ?\^ ?[{(]?(\d{2,7})[})]?\.?$"
        );
        let range = RANGE.captures(rule)?;
        let part = |at| range.get(at).map_or("", |part| part.as_str());
        let least = part(1)
            .parse::<u64>()
            .ok()
            .map(|bound| bound.saturating_add((part(2) == "<").into()));
        Some(Self {
            values: part(3)
                .split([' ', ',', '<', '='])
                .filter(|value| !value.is_empty())
                .collect(),
            is_whole: least.is_none_or(|least| least <= 1) && !part(3).contains(['<', '=']),
            allows_zero: least.is_none_or(|least| least == 0),
            power: part(5).parse().ok().filter(|&power| power >= MIN_POWER)?,
            allows_power: part(4) == "<=",
        })
    }

    pub fn lines(&self) -> Vec<String> {
        let (power, longest) = (self.power, self.power + u32::from(self.allows_power));
        let digits = if self.allows_zero {
            "(0|[1-9][0-9]*)"
        } else {
            "[1-9][0-9]*"
        };
        let of_value = |value| {
            let only_power = format!(r#"|{value}| <= {power} or {value} matches "^10*$""#);
            [
                format!("1 <= |{value}| <= {longest}"),
                format!(r#"{value} matches "^{digits}$""#),
            ]
            .into_iter()
            .chain(self.allows_power.then_some(only_power))
        };
        self.values.iter().flat_map(of_value).collect()
    }
}
