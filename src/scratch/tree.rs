use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::files::{ensure_folder, is_absent, link, remove_tree, walk};
use super::lending::Loan;
use super::sandbox::{Confine, Sandbox};
use super::{node, python};
use crate::cancel::Cancel;
use crate::ecosystem;
use crate::error::{IoContext, Result};
use crate::fs::{create_private_dir, real_path};
use crate::process::end_marked;

/// Every process started in a scratch folder inherits this variable, whose value is that folder.
pub(super) const MARKER: &str = "RETAKE_SCRATCH";
/// Not hidden, since test binaries and their temporary files lie in it.
pub const OWN_FOLDER: &str = "_retake";
/// A folder with more entries is a place such as /tmp, and not one of related projects.
const MOST_NEIGHBOURS: usize = 1000;

#[derive(Debug)]
pub struct Scratch {
    /// All that a sandboxed command may write: the tree, and caches and reports beside it.
    pub root: PathBuf,
    /// Where the project's files go. It bears the name of the project's folder.
    pub tree: PathBuf,
    pub project: PathBuf,
    pub sandbox: Option<Sandbox>,
    /// Where copies of installed packages wait between trees.
    pub shelf: PathBuf,
    pub(super) loans: Vec<Loan>,
    pub(super) local_packages: Vec<node::LocalPackage>,
    pub(super) python_environments: Vec<PathBuf>,
    /// A virtual environment outside the project, and our copy of it.
    pub(super) outside_environment: Option<(PathBuf, PathBuf)>,
}

impl Scratch {
    /// Creates `root`, which must be new and lie outside `project`, with an empty tree in it.
    pub fn create(root: &Path, project: &Path, confine: Option<&Confine>) -> Result<Self> {
        let (root, project) = (real_path(root)?, real_path(project)?);
        let name = project
            .file_name()
            .filter(|&name| name != OWN_FOLDER && name != "node_modules");
        let tree = root.join(name.unwrap_or(OsStr::new("project")));
        create_private_dir(&tree)?;
        let sandbox = confine.map(|confine| confine(&root)).transpose()?;
        let scratch = Self {
            shelf: root.join(OWN_FOLDER).join("shelf"),
            root,
            tree,
            project,
            sandbox,
            loans: Vec::new(),
            local_packages: Vec::new(),
            python_environments: Vec::new(),
            outside_environment: None,
        };
        scratch.write_helper(node::GUARD_NAME, node::GUARD)?;
        scratch.write_helper(python::GUARD_NAME, python::GUARD)?;
        Ok(scratch)
    }

    /// A path beside the tree, for a helper or a cache.
    pub fn own(&self, name: &str) -> PathBuf {
        self.root.join(OWN_FOLDER).join(name)
    }

    /// Call it before any command has run here, since one could leave a link in the way.
    pub fn write_helper(&self, name: &str, text: &str) -> Result<()> {
        let path = self.own(name);
        create_private_dir(&path.with_file_name(""))?;
        fs::write(&path, text).at("write", &path)
    }

    /// Gives the tree the project's installed dependencies, and names them. Call it again after rewriting the tree.
    pub fn supply(&mut self, cancel: &Cancel) -> Result<Vec<String>> {
        let mut folders = vec![self.tree.clone()];
        let (mut packages, mut has_python, mut has_javascript) = (Vec::new(), false, false);
        walk(&self.tree, |entry| {
            has_javascript |= ecosystem::is_javascript(&entry.file_name().to_string_lossy());
            has_python |= entry.path().extension().is_some_and(|extension| extension == "py");
            if entry.file_name() == "__init__.py" {
                packages.extend(entry.path().parent().map(Path::to_owned));
            }
            if ecosystem::is_manifest(&entry.file_name().to_string_lossy()) {
                folders.extend(entry.path().parent().map(Path::to_owned));
            }
        });
        folders.sort();
        folders.dedup();

        let mut supplied = Vec::new();
        self.python_environments.clear();
        let mut ignored: Vec<_> = packages
            .iter()
            .map(|package| package.join(python::VERSION_FILE))
            .collect();
        for folder in &folders {
            let original = self.original(folder);
            for language in ecosystem::LANGUAGES {
                let Some(name) = language.installed_in else { continue };
                // Other languages keep source in a folder called `vendor`.
                let is_installed = name == "node_modules" || folder.join(language.manifests[0]).exists();
                if is_installed && original.join(name).is_dir() {
                    self.lend(&original.join(name), &folder.join(name), cancel)?;
                    supplied.push(folder.join(name));
                }
            }
            for name in python::environments_in(&original) {
                python::supply(self, &original.join(&name), &folder.join(&name), cancel)?;
                self.python_environments.push(folder.join(&name));
                supplied.push(folder.join(name));
            }
            if folder.join("Cargo.toml").is_file() {
                // Libraries often ignore it, and without it an offline build may choose versions that are not on disk.
                ignored.push(folder.join("Cargo.lock"));
                self.show_cargo_outputs(folder)?;
            }
        }
        self.local_packages = node::local_packages(&folders);
        if has_python {
            let mut originals = folders.iter().map(|folder| self.original(folder));
            if let Some(outside) = originals.find_map(|folder| python::outside_environment(&self.project, &folder)) {
                let copy = self.own("venv");
                python::supply(self, &outside, &copy, cancel)?;
                self.outside_environment = Some((outside, copy));
            }
        }
        for copy in ignored {
            let file = self.original(&copy);
            if is_absent(&copy) && fs::symlink_metadata(&file).is_ok_and(|found| found.is_file()) {
                fs::copy(&file, &copy).at("copy", &file)?;
                supplied.push(copy);
            }
        }
        let mut names: Vec<_> = supplied
            .iter()
            .map(|path| path.strip_prefix(&self.tree).unwrap_or(path).display().to_string())
            .collect();

        // Node also looks above the project, and the root stands in for all that lies there.
        let above = self
            .project
            .ancestors()
            .skip(1)
            .map(|folder| folder.join("node_modules"));
        if let Some(above) = above
            .into_iter()
            .find(|folder| folder.is_dir())
            .filter(|_| has_javascript)
        {
            self.lend(&above, &self.root.join("node_modules"), cancel)?;
            names.push("../node_modules".into());
        }
        Ok(names)
    }

    fn original(&self, path: &Path) -> PathBuf {
        self.project
            .join(path.strip_prefix(&self.tree).expect("the walk stays in the tree"))
            .components()
            .collect()
    }

    /// Scripts look for what Cargo built in `target`, beside the outermost manifest.
    fn show_cargo_outputs(&self, folder: &Path) -> Result<()> {
        let mut above = folder
            .ancestors()
            .skip(1)
            .take_while(|above| above.starts_with(&self.tree));
        let target = folder.join("target");
        if above.any(|above| above.join("Cargo.toml").exists()) || !ensure_folder(&target)? {
            return Ok(());
        }
        let mut missing = ["debug", "release"]
            .into_iter()
            .filter(|profile| is_absent(&target.join(profile)));
        missing.try_for_each(|profile| link(&self.own("target").join(profile), &target.join(profile)))
    }

    /// The place in the tree that stands for a path in the project.
    pub fn path_in_copy(&self, path: &Path) -> Option<PathBuf> {
        let relative = path.strip_prefix(&self.project).ok()?;
        relative
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
            .then(|| self.tree.join(relative))
    }

    /// Copies a link so that whatever it reached in the project, it reaches in the tree.
    pub fn copy_link(&self, from: &Path, to: &Path) -> Result<()> {
        let written = fs::read_link(from).at("read the link", from)?;
        // A relative link to a neighbour is right as it stands, and Python finds its environment by such links.
        if written.is_relative() && written.components().count() == 1 && written != Path::new("..") {
            return link(&written, to);
        }
        let target = real_path(from).unwrap_or(written);
        link(&self.path_in_copy(&target).unwrap_or(target), to)
    }
}

/// Puts links to the folders beside `original` into `folder`, so that relative paths out of a tree still resolve.
pub fn link_neighbours(original: &Path, folder: &Path) -> Result<()> {
    let Some(Ok(listing)) = original.parent().map(fs::read_dir) else {
        return Ok(());
    };
    let neighbours: Vec<_> = listing.flatten().take(MOST_NEIGHBOURS + 1).collect();
    if neighbours.len() > MOST_NEIGHBOURS {
        return Ok(());
    }
    for entry in neighbours {
        let (name, path) = (entry.file_name(), entry.path());
        let is_ours_to_supply = name.to_string_lossy().starts_with('.') || name == "node_modules" || path == original;
        if !is_ours_to_supply && path.is_dir() && !folder.starts_with(&path) && is_absent(&folder.join(&name)) {
            link(&path, &folder.join(name))?;
        }
    }
    Ok(())
}

/// Ends whatever still runs from the scratch folder `root`, even after its owner died, and removes the folder.
pub fn discard(root: &Path) -> Result<()> {
    end_marked(MARKER, root.as_os_str());
    remove_tree(root)
}
