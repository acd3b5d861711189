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
    let mut request = flags.into_request()?;
    request.session_id = context.viewpoint.session_id.clone();
    request.cwd = Some(context.path(request.cwd.as_deref().unwrap_or(".")));
    request.include = context.paths(&request.include).unwrap_or_default();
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
                escape(&context.reader.place)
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
