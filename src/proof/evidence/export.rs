use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use regex::bytes::Regex;
use serde_json::Value;

use super::verify::Evidence;
use super::{GIT_FILES, MANIFEST, Manifest, STATEMENT, VERSION, statement};
use crate::cancel::Cancel;
use crate::error::{Code, Error, IoContext, Result};
use crate::fs::real_path;
use crate::json::Digest;
use crate::proof::markdown;
use crate::proof::plan::PATCHES;
use crate::proof::report::Report;
use crate::proof::request::Request;
use crate::proof::store::{ProofLocation, ProofStore, Run, RunStatus, State};
use crate::proof::warnings::seems_secret;

use crate::scratch::remove_tree;
use crate::terminal;

impl Evidence {
    /// The real path of a folder that is absent, is empty, or holds nothing but earlier evidence.
    pub fn destination(folder: &Path) -> Result<PathBuf> {
        let folder = real_path(folder)?;
        let is_free = !folder.exists() || fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_none());
        if is_free || Self::read(&folder).is_ok() {
            return Ok(folder);
        }
        let message = format!(
            "{} holds other files, which evidence would replace; name a new or empty folder",
            folder.display()
        );
        Err(Error::new(Code::InvalidArgument, message))
    }
}

/// Writes a finished run to `folder`, whole or not at all.
pub fn export(place: &ProofLocation, run_id: &str, folder: &Path, allow_secrets: bool, cancel: &Cancel) -> Result<()> {
    let folder = Evidence::destination(folder)?;
    let store = ProofStore::open(place, cancel)?;
    let run = store.run(run_id)?;
    let state = store.load(&run)?;
    if state.status != RunStatus::Finished {
        return Err(Error::new(
            Code::NotFound,
            format!("the run {run_id} has no report; run it again"),
        ));
    }
    let mut files = BTreeMap::new();
    for name in PATCHES {
        files.insert(name.to_owned(), run.read(&state, name)?);
    }
    // A run of the first release did not note this itself.
    let finder = Request::default().secret_finder()?;
    if !allow_secrets && (state.holds_secret || files.values().any(|patch| seems_secret(patch, &finder))) {
        let message = format!(
            "a patch seems to hold a secret, so nothing was exported. If it does not: retake repro export {run_id} --out DIR --allow-secrets"
        );
        return Err(Error::new(Code::SecretInPatch, message));
    }

    let places = Places::of(&store, &run, &state);
    let report = places.portable_report(run.report(&state)?)?;
    for log in report.executions.iter().map(|done| &done.log) {
        files.insert(log.clone(), places.replace(&run.read(&state, log)?));
    }
    files.insert("report.json".into(), json_file(&report));
    files.insert("report.md".into(), markdown::render(&report).into_bytes());
    let digests = |files: &BTreeMap<String, Vec<u8>>| {
        files
            .iter()
            .map(|(name, bytes)| (name.clone(), Digest::of(bytes).to_string()))
            .collect()
    };
    files.insert(STATEMENT.into(), json_file(&statement(&report, &digests(&files))));
    files.insert(
        MANIFEST.into(),
        json_file(&Manifest {
            version: VERSION,
            files: digests(&files),
        }),
    );
    files.extend(GIT_FILES.map(|(name, text)| (name.into(), text.into())));
    write_whole(&folder, &files)
}

fn json_file(value: &impl serde::Serialize) -> Vec<u8> {
    format!("{}\n", terminal::json(value)).into_bytes()
}

fn write_whole(folder: &Path, files: &BTreeMap<String, Vec<u8>>) -> Result<()> {
    let parent = folder.with_file_name("");
    fs::create_dir_all(&parent).at("create the folder", &parent)?;
    let staging = tempfile::tempdir_in(&parent).at("write in", &parent)?;
    let draft = staging.path().join("evidence");
    for (name, bytes) in files {
        let path = draft.join(name);
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, bytes))
            .at("write", &path)?;
    }
    remove_tree(folder)?;
    fs::rename(&draft, folder).at("create the folder", folder)
}

/// The author's folders, and what stands for each.
struct Places {
    checkout: PathBuf,
    replacements: Vec<(Regex, &'static str)>,
}

impl Places {
    fn of(store: &ProofStore, run: &Run, state: &State) -> Self {
        let literal = |path: &Path| regex::escape(&path.to_string_lossy());
        let trees = literal(&state.trees_folder.as_ref().map_or(run.work(), Into::into));
        let checkout = store.repository.top.clone();
        let name = literal(Path::new(checkout.file_name().unwrap_or_default()));
        let mut patterns = vec![
            (format!(r"{trees}[/\\][0-9a-f]+[/\\]{name}"), "."),
            (format!(r"{trees}([/\\][0-9a-f]+)?"), ".."),
            (literal(&run.folder), "<run>"),
            (literal(&checkout), "<checkout>"),
        ];
        let home = std::env::home_dir().filter(|home| home.parent().is_some());
        patterns.extend(home.map(|home| (format!(r"{}(?-u:\b)", literal(&home)), "~")));
        let compiled = patterns
            .into_iter()
            .filter_map(|(pattern, stand_in)| Some((Regex::new(&pattern).ok()?, stand_in)));
        Self {
            checkout,
            replacements: compiled.collect(),
        }
    }

    fn replace(&self, bytes: &[u8]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        for (pattern, stand_in) in &self.replacements {
            bytes = pattern.replace_all(&bytes, stand_in.as_bytes()).into_owned();
        }
        bytes
    }

    fn portable_report(&self, mut report: Report) -> Result<Report> {
        let up: PathBuf = Path::new(&report.cwd)
            .iter()
            .map(|name| if name == "." { "." } else { ".." })
            .collect();
        let checkout = self.checkout.to_string_lossy();
        for argv in [
            &mut report.command,
            &mut report.setup_command,
            &mut report.regression_command,
        ] {
            for word in argv.iter_mut() {
                *word = word.replace(&*checkout, &up.to_string_lossy());
            }
            // Elsewhere, the program is wherever PATH has it.
            if let Some(program) = argv.first_mut().filter(|program| Path::new(program).is_absolute()) {
                *program = Path::new(program)
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned();
            }
        }
        report.run_dir = ".".into();
        report.hashes.insert(
            "command".into(),
            Digest::of(serde_json::json!(report.command).to_string()).to_string(),
        );
        let mut value = serde_json::json!(report);
        self.replace_in(&mut value);
        Report::parse(value.to_string().as_bytes())
    }

    fn replace_in(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = String::from_utf8_lossy(&self.replace(text.as_bytes())).into_owned(),
            Value::Array(items) => items.iter_mut().for_each(|item| self.replace_in(item)),
            Value::Object(members) => members.values_mut().for_each(|member| self.replace_in(member)),
            _ => {}
        }
    }
}
