"""Loaded by every Python process of a scratch tree.

It points editable installs at the tree, and notes modules that came from the original project all the same.
"""
import atexit
import os
import site
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec, spec_from_file_location

HERE = os.path.dirname(os.path.abspath(__file__))
PROJECT, TREE, NOTES = (os.environ.get(name) for name in ("RETAKE_PROJECT", "RETAKE_TREE", "RETAKE_OUTSIDE_FILES"))
PREFIXES = {os.path.realpath(prefix) for prefix in (sys.prefix, sys.base_prefix)}


def within(path, folder):
    return os.path.normcase(path + os.sep).startswith(os.path.normcase(folder + os.sep))


def path_in_copy(path):
    """The place in the tree of a source path of the project, or None for any other path."""
    real = os.path.realpath(path)
    if not within(real, PROJECT) or "site-packages" in real[len(PROJECT):].split(os.sep):
        return None
    if any(within(real, prefix) for prefix in PREFIXES if not within(PROJECT, prefix)):
        return None
    return TREE + real[len(PROJECT):]


class EditableFinder:
    """Redirects what an installer's import hook, or its folder of links, finds in the project."""

    def __init__(self, link_folders):
        self.link_folders = link_folders
        self.searching = set()

    def find_spec(self, name, path=None, target=None):
        if name in self.searching:
            return None
        self.searching.add(name)
        if path is not None and not getattr(sys.modules.get(name.rpartition(".")[0]), "__file__", None):
            # A namespace package has no file to redirect, only the folders in which its modules are looked for.
            path = [os.path.isabs(folder) and path_in_copy(folder) or folder for folder in path]
        try:
            for finder in sys.meta_path[sys.meta_path.index(self) + 1:]:
                spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
                if spec is not None:
                    return self.redirect(spec, finder)
            return None
        finally:
            self.searching.discard(name)

    def redirect(self, spec, finder):
        if not spec.has_location:
            return spec
        if finder is PathFinder and not any(within(spec.origin, folder) for folder in self.link_folders):
            return spec
        own = path_in_copy(spec.origin)
        if own is None:
            return spec
        if not os.path.exists(own):
            raise ModuleNotFoundError("No module named %r" % spec.name, name=spec.name)
        return spec_from_file_location(spec.name, own)


def note_outside_files():
    files = set()
    for module in list(sys.modules.values()):
        try:
            # Plain attribute access would load a lazy module.
            files.add(object.__getattribute__(module, "__dict__").get("__file__"))
        except (AttributeError, TypeError):
            pass
    outside_files = [os.path.realpath(file) for file in files if isinstance(file, str) and path_in_copy(file)]
    if outside_files and os.path.isdir(os.path.dirname(NOTES)):
        with open(NOTES, "ab") as notes:
            notes.write(b"".join(os.fsencode(outside_file) + b"\n" for outside_file in outside_files))


def install():
    installed_by_setup = os.path.join(os.path.dirname(HERE), "python-packages")
    if os.path.isdir(installed_by_setup):
        sys.path.insert(0, installed_by_setup)
        site.addsitedir(installed_by_setup)
    link_folders = []
    for index, entry in enumerate(sys.path):
        own = path_in_copy(entry) if os.path.isabs(entry) else None
        if own and os.path.exists(own):
            sys.path[index] = own
        elif own:
            link_folders.append(entry)
    sys.meta_path.insert(0, EditableFinder(link_folders))
    atexit.register(note_outside_files)


def run_hooks():
    """A proof leaves one for each runner in this folder."""
    folder = os.environ.get("RETAKE_HOOKS", "")
    for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else []:
        if name.endswith(".py"):
            spec = spec_from_file_location("retake_" + name[:-3], os.path.join(folder, name))
            spec.loader.exec_module(module_from_spec(spec))


def run_shadowed():
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if os.path.abspath(entry) != HERE])
    if spec is not None and not os.path.dirname(spec.origin or "").endswith(os.path.join("_retake", "python")):
        spec.loader.exec_module(module_from_spec(spec))


if PROJECT and TREE and NOTES:
    install()
    run_hooks()
run_shadowed()
