//! What is known about a checkpoint, besides its files.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use super::settings::Provider;
use super::tree::{ObjectId, Tree};
use crate::error::{Code, Error};
use crate::fs::RelPath;
use crate::git::GitHead;
use crate::wording::short_id;

const MAX_NOTE_CHARS: usize = 500;
const MAX_CALLS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "CheckpointKind")]
pub enum Kind {
    Manual,
    Auto,
    Guard,
    Mutation,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ToolCall {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub summary: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub call_id: Option<String>,
    /// The first of the paths that it changed. Absent if it has not been seen to end.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub changed: Option<Vec<RelPath>>,
}

/// Declares a struct of optional fields, left out of JSON when absent, and a way to lay one value over another.
macro_rules! optional_fields {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
        #[serde(rename_all = "camelCase")]
        #[ts(optional_fields)]
        pub struct $name {
            $($(#[$field_doc])* #[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<$kind>,)*
        }

        impl $name {
            fn overlay(&mut self, other: Self) {
                $(self.$field = other.$field.or(self.$field.take());)*
            }
        }
    };
}

optional_fields! {
    /// What the caller knows about a checkpoint.
    Label {
        session_id: String,
        /// Of a fork: the session that it began as a copy of.
        parent_session: String,
        /// Of a fork: the last turn that it has from its parent.
        inherited_turns: i64,
        /// Default: manual.
        kind: Kind,
        trigger_tool: String,
        turn: i64,
        step: i64,
        /// How many events the session's log had.
        seq: i64,
        /// The event that ended the step.
        step_end_seq: i64,
        /// The event that ended the last whole turn, where a fork would start.
        session_boundary: i64,
        /// Cut to 500 characters.
        note: String,
        /// The settings of the row `checkpoint-rewind`.
        config: StoredConfig,
        /// The user's prompt for this turn. Stored as given: redact and shorten it first.
        prompt: String,
        /// The tool calls that followed.
        calls: Vec<ToolCall>,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(type = "Record<string, unknown>")]
pub struct StoredConfig(Map<String, Value>);

impl Label {
    /// Sets the fields that `fields` has, but appends its calls.
    pub(super) fn update(&mut self, mut fields: Label) {
        if let Some(calls) = fields.calls.take() {
            let all = self.calls.get_or_insert_default();
            all.extend(calls);
            all.drain(..all.len().saturating_sub(MAX_CALLS));
        }
        fields.note = fields
            .note
            .filter(|note| !note.is_empty())
            .map(|note| note.chars().take(MAX_NOTE_CHARS).collect());
        self.overlay(fields);
    }
}

/// The position at which a state was first seen.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Since {
    pub time: i64,
    #[serde(flatten)]
    pub position: Label,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Checkpoint {
    pub id: String,
    /// Milliseconds since the epoch.
    pub time: i64,
    pub provider: Provider,
    #[serde(flatten)]
    pub label: Label,
    pub files: u64,
    pub bytes: u64,
    pub added_bytes: u64,
    /// Absent from the old plugin's records; see [`super::Workspace::pin_checkpoint`].
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub tree: Option<ObjectId>,
    /// The commit of a git record, or the folder of a legacy copy.
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub reference: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub legacy: bool,
    /// The workspace as the old plugin spelled it, which names the folder of its copies.
    #[serde(skip)]
    pub(super) legacy_cwd: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub since: Option<Since>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub guard_for: Option<String>,
    /// On a guard: the checkpoints whose changes were then taken back, by an undo, a revert or a redo.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub takes_back: Option<Vec<String>>,
    /// On a guard: only some of the files were restored.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub selective: bool,
    /// Where git stood.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub git: Option<GitHead>,
    /// The store counts its scans. These say which took this checkpoint, and which gave `after`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub taken_at_scan: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub settled_at_scan: Option<u64>,
    /// The tree after the calls that followed, or after the restore that it guards.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub after: Option<ObjectId>,
    /// How many records, of any session, were dropped between this one and the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub pruned_after: Option<u64>,
    /// How many records of this one's session were pruned just before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub pruned_before: Option<u64>,
    /// How many of its files the quota has taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub evicted: Option<u64>,
}

impl Checkpoint {
    /// A manual checkpoint of no files, unless `fields` gives another kind.
    pub(super) fn new(fields: Label) -> Self {
        let mut label = Label {
            kind: Some(Kind::Manual),
            ..Label::default()
        };
        label.update(fields);
        Self {
            id: uuid::Uuid::new_v4().to_string(),
            time: jiff::Timestamp::now().as_millisecond(),
            provider: Provider::Copy,
            label,
            files: 0,
            bytes: 0,
            added_bytes: 0,
            tree: None,
            reference: None,
            legacy: false,
            legacy_cwd: String::new(),
            since: None,
            guard_for: None,
            takes_back: None,
            selective: false,
            git: None,
            taken_at_scan: None,
            settled_at_scan: None,
            after: None,
            pruned_after: None,
            pruned_before: None,
            evicted: None,
        }
    }

    /// Stands for a record whose text is damaged. Its note also keeps it from being pruned.
    pub(super) fn without_description(
        id: String,
        session_id: Option<String>,
        tree: ObjectId,
        after: Option<ObjectId>,
    ) -> Self {
        let note = Some("its description is damaged, but its files can be restored".into());
        Self {
            id,
            time: 0,
            tree: Some(tree),
            after,
            ..Self::new(Label {
                session_id,
                note,
                ..Label::default()
            })
        }
    }

    pub(super) fn holding(self, tree: &Tree, added_bytes: u64) -> Self {
        Self {
            tree: Some(tree.digest),
            files: tree.files,
            bytes: tree.bytes,
            added_bytes,
            ..self
        }
    }

    pub fn kind(&self) -> Kind {
        self.label.kind.unwrap_or(Kind::Mutation)
    }

    pub fn short_id(&self) -> &str {
        short_id(&self.id)
    }

    /// Whether `next`, which holds the same files, may take this record's place. An id stands for some files and a
    /// place in the conversation, so both must stay the same.
    pub(super) fn can_absorb(&self, next: &Self) -> bool {
        let has_changed_nothing = self.after.is_none_or(|after| Some(after) == self.tree);
        self.label.note.is_none() && has_changed_nothing && self.is_same_state(next)
    }

    /// Whether a checkpoint that was asked for with no note would add nothing to this noted one.
    pub(super) fn makes_needless(&self, next: &Self) -> bool {
        self.label.note.is_some()
            && next.kind() == Kind::Manual
            && next.label.note.is_none()
            && self.is_same_state(next)
    }

    fn is_same_state(&self, next: &Self) -> bool {
        self.label.session_id.is_some()
            && self.label.session_boundary == next.label.session_boundary
            && ![self.kind(), next.kind()].contains(&Kind::Guard)
            && (self.provider, &self.label.config, &self.git) == (next.provider, &next.label.config, &next.git)
    }

    pub fn calls(&self) -> &[ToolCall] {
        self.label.calls.as_deref().unwrap_or_default()
    }

    pub(super) fn absorb(self, mut next: Self) -> Self {
        if self.kind() == Kind::Manual {
            (next.label.kind, next.label.trigger_tool) = (self.label.kind, self.label.trigger_tool);
        }
        let Label {
            turn,
            step,
            seq,
            step_end_seq,
            session_boundary,
            calls,
            ..
        } = self.label;
        if calls.is_some() {
            // The earlier calls have ended, and changed nothing.
            if next.label.calls.is_none() {
                next.after = next.tree;
                next.settled_at_scan = next.taken_at_scan;
            }
            let later = std::mem::replace(&mut next.label.calls, calls);
            next.label.update(Label {
                calls: later,
                ..Label::default()
            });
        }
        let position = Label {
            turn,
            step,
            seq,
            step_end_seq,
            session_boundary,
            ..Label::default()
        };
        let since = self.since.or(Some(Since {
            time: self.time,
            position,
        }));
        Self {
            id: self.id,
            added_bytes: self.added_bytes,
            since,
            pruned_before: self.pruned_before,
            ..next
        }
    }
}

/// Worth telling the user, though the call succeeded.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Warning {
    pub code: Code,
    pub message: String,
}

impl Warning {
    pub(super) fn new(context: &str, cause: &Error) -> Self {
        Self {
            code: cause.code,
            message: format!("{context}: {}", cause.message),
        }
    }
}
