//! Writes `plugin/core/wire.ts`: the types of all that crosses the binding, and the defaults.

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;

use serde_json::json;
use ts_rs::{Config, TS, TypeVisitor};

use super::{
    Operation, WorkspaceLocation, checkpoint_operations, proof_operations, replay_operations, text_operations,
};
use crate::cassette::run;
use crate::error::Code;
use crate::{bisect, checkpoint, doctor, proof, redact};

const PREAMBLE: &str = "// Generated from the Rust core by \"npm run build\". Do not edit it.

/** A field that is left out has its default. */
export type Defaulted<Fields> = { [Name in keyof Fields]?: Readonly<Fields[Name]> | undefined }
";

pub(super) struct Declarations {
    config: Config,
    by_name: BTreeMap<String, (TypeId, String)>,
}

impl Declarations {
    /// Declares `T` and all that it refers to, and gives its name.
    pub(super) fn add<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    /// For a type that takes a default for each missing field, which ts-rs does not see.
    fn add_defaulted<T: TS + Default + 'static>(&mut self) {
        let name = self.add::<T>();
        let text = format!(
            "{}export type {name} = Defaulted<{}>",
            T::docs().unwrap_or_default(),
            T::inline(&self.config)
        );
        self.by_name.insert(name, (TypeId::of::<T>(), text));
    }

    fn table<Context>(&mut self, name: &str, operations: Vec<Operation<Context>>) -> String {
        let mut text = format!("export type {name} = {{\n");
        for operation in operations {
            let [request, reply] = (operation.declare)(self);
            text += &format!("{}: {{ request: {request}; reply: {reply} }}\n", operation.name);
        }
        text + "}"
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let is_named = T::output_path().is_some();
        if is_named {
            let name = T::ident(&self.config);
            if let Some((known, _)) = self.by_name.get(&name) {
                assert_eq!(
                    *known,
                    TypeId::of::<T>(),
                    "{} needs another name than {name}",
                    type_name::<T>()
                );
                return;
            }
            let text = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.by_name.insert(name, (TypeId::of::<T>(), text));
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

pub fn typescript() -> String {
    let mut all = Declarations {
        config: Config::new().with_large_int("number"),
        by_name: BTreeMap::new(),
    };
    let mut parts = vec![
        PREAMBLE.to_owned(),
        format!("export const DEFAULTS = {:#} as const", defaults()),
        all.table("CheckpointOperations", checkpoint_operations()),
        all.table("ProofOperations", proof_operations()),
        all.table("ReplayOperations", replay_operations()),
        all.table("TextOperations", text_operations()),
    ];

    // What crosses outside the tables: locations, errors, and files that another process reads.
    all.add::<WorkspaceLocation>();
    all.add::<proof::ProofLocation>();
    all.add::<run::Machine>();
    all.add::<run::Outcome>();
    all.add::<doctor::Probed>();
    all.add::<Code>();
    all.add::<checkpoint::Missing>();
    all.add::<checkpoint::Ambiguous>();
    all.add::<checkpoint::RestoreFailure>();

    all.add_defaulted::<bisect::Request>();
    all.add_defaulted::<checkpoint::CaptureRequest>();
    all.add_defaulted::<checkpoint::DiffOptions>();
    all.add_defaulted::<checkpoint::GuardOptions>();
    all.add_defaulted::<checkpoint::LogRequest>();
    all.add_defaulted::<checkpoint::Selection>();
    all.add_defaulted::<checkpoint::Settings>();
    all.add_defaulted::<proof::Query>();
    all.add_defaulted::<proof::Request>();
    all.add_defaulted::<redact::Options>();
    all.add_defaulted::<run::Settings>();

    parts.extend(all.by_name.into_values().map(|(_, text)| text));
    parts.join("\n\n")
}

fn defaults() -> serde_json::Value {
    json!({
        "checkpoints": checkpoint::Settings::default(),
        "maxSnapshotBytes": checkpoint::DEFAULT_QUOTA_BYTES,
        "proofRepeats": proof::DEFAULT_REPEATS,
        "commandTimeoutMs": crate::scratch::DEFAULT_TIMEOUT_MS,
    })
}
