//! `retake checkpoint bisect`.

use super::{Answer, Context};
use crate::bisect::{self, Conclusion, Flags};
use crate::cancel::Cancel;
use crate::cli::console::StatusLine;
use crate::error::Result;
use crate::present::bisect::{Contents, describe_bisect};
use crate::terminal::escape;
use crate::wording::{Audience, short_id};

pub(super) fn run(context: &Context, flags: Flags, cancel: &Cancel) -> Result<Answer> {
    let request = flags.into_request()?;
    let progress = StatusLine::start();
    let report = bisect::bisect(
        &context.workspace,
        &request,
        None,
        &|status| progress.show(status),
        cancel,
    )?;
    drop(progress);
    context.report(&report, |report| {
        let exact = if report.needs_exact { " --exact" } else { "" };
        let restore = report.last_good.iter().map(|id| {
            format!(
                "\nor here: retake checkpoint restore {}{exact}{}",
                short_id(id),
                escape(&context.place)
            )
        });
        describe_bisect(report, Contents::DiffLines(usize::MAX), Audience::Terminal) + &restore.collect::<String>()
    })?;
    Ok(if report.verdict == Conclusion::Found {
        Answer::Yes
    } else {
        Answer::No
    })
}
