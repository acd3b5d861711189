//! The part of the core that the targets run. Instrumenting the whole crate would build SQLite, napi and the rest.

pub use self::sources::*;

#[path = "../../src"]
mod sources {
    pub mod cancel;
    pub mod error;
    pub mod json;
    pub mod redact;

    pub mod fs {
        mod paths;
        pub use paths::*;
    }

    pub mod cassette {
        pub mod chain;
        pub mod errors;
        pub mod lines;
        pub mod lock;
        pub mod shape;
        pub mod subagent;
    }
}
