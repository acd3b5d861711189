//! Masks the day of a run and no other, so that a changed date in a file or an assertion is still a difference.

use std::borrow::Cow;
use std::sync::LazyLock;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use regex::{Captures, Regex};

use super::pattern;

const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = format!("(?:{})[a-z]*", MONTHS.join("|"));
    let forms = [
        r"(?<y1>\d{4})[-/](?<m1>\d\d?)[-/](?<d1>\d\d?)".to_owned(),
        r"(?<m2>\d\d?)/(?<d2>\d\d?)/(?<y2>\d{4})".to_owned(),
        format!(r"(?<m3>{month}) +(?<d3>\d\d?),? (?<y3>\d{{4}})"),
        format!(r"(?<d4>\d\d?) (?<m4>{month}) (?<y4>\d{{4}})"),
    ];
    let time = r"(?:T|,? )\d\d?[:_]\d\d(?:[:_]\d\d(?:[.,_]\d+)?)?(?:Z| [AP]M| ?[+-]\d\d:?\d\d| UTC| GMT)?";
    pattern(&format!(
        r"(?:\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?(?:{})(?:{time})?",
        forms.join("|")
    ))
});

/// The days that some time zone calls "today" at one of the given moments.
#[derive(Clone, PartialEq)]
pub struct Days(Vec<Date>);

impl Days {
    pub fn around(moments: &[Timestamp]) -> Self {
        let days = moments.iter().map(|moment| TimeZone::UTC.to_datetime(*moment).date());
        let mut days: Vec<Date> = days
            .flat_map(|day| [-1, 0, 1].map(|by| day.saturating_add(by.days())))
            .collect();
        days.sort();
        days.dedup();
        Self(days)
    }

    /// Masks these days, each with its time of day.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !self.0.iter().any(|day| text.contains(&day.year().to_string())) {
            return Cow::Borrowed(text);
        }
        DATE.replace_all(text, |found: &Captures| {
            match (1..=4).find_map(|form| date_in(found, form)) {
                Some(day) if self.0.contains(&day) => "⟦today⟧".to_owned(),
                _ => found[0].to_owned(),
            }
        })
    }
}

fn date_in(found: &Captures, form: u8) -> Option<Date> {
    let field = |letter: char| found.name(&format!("{letter}{form}")).map(|field| field.as_str());
    let month = field('m')?;
    let by_name = MONTHS
        .iter()
        .position(|name| month.starts_with(name))
        .map(|index| index as i8 + 1);
    Date::new(
        field('y')?.parse().ok()?,
        by_name.or(month.parse().ok())?,
        field('d')?.parse().ok()?,
    )
    .ok()
}
