//! One side of a proof: a worktree in a scratch folder, with the project's dependencies.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::plan::Plan;
use super::request::Request;

use super::store::Run;
use crate::cancel::Cancel;
use crate::ecosystem;
use crate::error::{IoContext, Result};
use crate::fs::resolve_inside;
use crate::git::{Entry, Objects, Repository, Worktree, to_path};
use crate::scratch::{Confine, Scratch, copy_missing, link_neighbours};

/// It lists ignored files that a new worktree needs, in the manner of `.gitignore`.
const INCLUDE_LIST: &str = ".worktreeinclude";

/// What all the steps of one run share.
#[derive(Clone, Copy)]
pub struct ProofContext<'a> {
    pub repository: &'a Repository,
    pub objects: &'a Objects,
    pub run: &'a Run,
    pub request: &'a Request,
    pub plan: &'a Plan,
    /// The folder that holds the sides.
    pub trees_folder: &'a Path,
    /// Where to keep packages and built crates for the next proof.
    pub cache: &'a Path,
    pub cancel: &'a Cancel,
}

type Stamp = Option<(u64, SystemTime, (i64, i64))>;

pub struct Side {
    pub scratch: Scratch,
    pub hook_shield: String,
    worktree: Worktree,
    stamps: Vec<(PathBuf, Stamp)>,
    pub supplied: Vec<String>,
    pub empty_submodules: Vec<PathBuf>,
}

impl Side {
    pub fn create(context: ProofContext, side: usize, base: &str, confine: Option<&Confine>) -> Result<Self> {
        // A name such as `before` would let a test tell the sides apart by its own path.
        let root = context
            .trees_folder
            .join(&uuid::Uuid::new_v4().simple().to_string()[..6]);
        let mut scratch = Scratch::create(&root, &context.repository.top, confine)?;
        scratch.shelf = context.cache.join(format!("packages-{side}"));
        link_neighbours(&scratch.project, &scratch.root)?;
        let worktree = Worktree::add(
            context.repository,
            context.objects,
            &scratch.tree,
            base,
            &context.run.id,
        )?;
        Ok(Self {
            hook_shield: worktree.hook_shield(&scratch.own(""))?,
            scratch,
            worktree,
            stamps: Vec::new(),
            supplied: Vec::new(),
            empty_submodules: Vec::new(),
        })
    }

    /// Fills the empty worktree.
    pub fn populate(&mut self, context: ProofContext, tree: &str, listed: &[String]) -> Result<()> {
        let ProofContext {
            repository,
            objects,
            request,
            plan,
            cancel,
            ..
        } = context;
        let entries = self.switch(context, tree)?;
        self.empty_submodules = self
            .worktree
            .fill_submodules(&repository.top, objects, &entries, cancel)?;
        for path in &request.include {
            self.include(context, Path::new(path))?;
        }
        self.supplied = self.scratch.supply(cancel)?;
        for path in listed.iter().chain(&plan.bulky) {
            // A link that leads out of the project is passed over, since nobody named it in this run.
            if !self.supplied.contains(path) && resolve_inside(&repository.top, Path::new(path)).is_ok() {
                self.include(context, Path::new(path))?;
                self.supplied.push(path.clone());
            }
        }
        self.withhold_fix(context.plan)?;
        self.supplied.extend(request.include.iter().cloned());
        Ok(())
    }

    /// A file that the fix adds may look like one that an installer wrote, as `_version.py` does.
    fn withhold_fix(&mut self, plan: &Plan) -> Result<()> {
        let is_added = |name: &mut String| {
            plan.fixes()
                .any(|file| file.change.old.is_none() && Path::new(&file.name) == Path::new(name))
        };
        for name in self.supplied.extract_if(.., is_added) {
            let path = self.scratch.tree.join(name);
            fs::remove_file(&path).at("remove", &path)?;
        }
        Ok(())
    }

    pub fn switch(&mut self, context: ProofContext, tree: &str) -> Result<Vec<(Vec<u8>, Entry)>> {
        self.worktree.check_out(tree)?;
        let entries = context.objects.entries(tree)?;
        let files = entries.iter().filter(|(_, entry)| !entry.is_submodule());
        let paths = files.map(|(path, _)| self.scratch.tree.join(to_path(path)));
        self.stamps = paths.map(|path| (path.clone(), stamp(&path))).collect();
        Ok(entries)
    }

    fn include(
        &self,
        ProofContext {
            repository,
            plan,
            cancel,
            ..
        }: ProofContext,
        path: &Path,
    ) -> Result<()> {
        let from = resolve_inside(&repository.top, path)?;
        let to = resolve_inside(&self.scratch.tree, path)?;
        fs::create_dir_all(to.with_file_name("")).at("create the folder for", &to)?;
        let changed = plan
            .files
            .iter()
            .map(|file| self.scratch.tree.join(to_path(&file.change.path)));
        let absent: Vec<_> = changed
            .filter(|file| file.starts_with(&to) && stamp(file).is_none())
            .collect();
        copy_missing(&from, &to, cancel, &|link, at| {
            resolve_inside(&repository.top, link)?;
            self.scratch.copy_link(link, at)
        })?;
        // A file that the fix adds must not reach the other side this way.
        for file in absent
            .iter()
            .filter(|file| resolve_inside(&to, &file.with_file_name("")).is_ok() || **file == to)
        {
            let _ = fs::remove_file(file);
        }
        Ok(())
    }

    /// The project's files that a command has changed. Git is asked only if their times say that it must be.
    pub fn modified(&self) -> Result<Vec<String>> {
        if self.stamps.iter().all(|(path, was)| stamp(path) == *was) {
            return Ok(Vec::new());
        }
        let names = self
            .worktree
            .modified()?
            .into_iter()
            .map(|path| path.display().to_string());
        Ok(names
            .filter(|name| !ecosystem::all(|language| language.rewritten).any(|end| name.ends_with(end)))
            .collect())
    }
}

/// The ignored files and folders that the committed list names.
pub fn listed_includes(
    ProofContext {
        repository,
        objects,
        run,
        ..
    }: ProofContext,
) -> Result<Vec<String>> {
    let rules = objects.blobs(&[format!("HEAD:{INCLUDE_LIST}")], 1 << 20)?.concat();
    if rules.is_empty() {
        return Ok(Vec::new());
    }
    let file = run.work().join(INCLUDE_LIST);
    fs::write(&file, rules).at("write", &file)?;
    let mut option = std::ffi::OsString::from("--exclude-from=");
    option.push(file);
    let ignored = repository.ignored()?;
    let mut listed = repository.untracked_matching(&option)?;
    listed.retain(|path| ignored.iter().any(|other| Path::new(path).starts_with(other)));
    Ok(listed
        .iter()
        .map(|path| path.trim_end_matches('/').to_owned())
        .collect())
}

fn stamp(path: &Path) -> Stamp {
    let found = fs::symlink_metadata(path).ok()?;
    #[cfg(unix)]
    let changed = (
        std::os::unix::fs::MetadataExt::ctime(&found),
        std::os::unix::fs::MetadataExt::ctime_nsec(&found),
    );
    #[cfg(not(unix))]
    let changed = (0, 0);
    Some((found.len(), found.modified().ok()?, changed))
}
