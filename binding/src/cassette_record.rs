//! Recording a format 1 cassette.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use napi::Env;
use napi::bindgen_prelude::{Buffer, Object};
use napi_derive::napi;

use super::bridge::{call, spawn};
use retake_core::cancel::Cancel;
use retake_core::cassette::errors::invalid;
use retake_core::cassette::subagent::{Opened, Recorder, Writer};
use retake_core::error::Result;
use retake_core::json::Document;
use retake_core::wire::from_json;

#[napi]
pub struct CassetteRecorder {
    recorder: Recorder,
}

#[napi(object, object_from_js = false)]
pub struct RedactedValue {
    pub json: String,
    pub count: f64,
}

#[napi]
impl CassetteRecorder {
    #[napi(constructor)]
    pub fn new(env: &Env, redact_secrets: bool, patterns: Vec<String>) -> napi::Result<Self> {
        call(env, || {
            Ok(Self {
                recorder: Recorder::new(redact_secrets, patterns)?,
            })
        })
    }

    #[napi]
    pub fn call_name(&self, env: &Env, label: String, parent_context: String, request: String) -> napi::Result<String> {
        call(env, || Ok(self.recorder.call_name(&label, &parent_context, &request)))
    }

    #[napi]
    pub fn store_request(&self, env: &Env, request: String, in_full: bool) -> napi::Result<String> {
        call(env, || {
            self.recorder.store_request(Document::parse(&request)?.root(), in_full)
        })
    }

    /// Resolves to `null` when there is nothing to redact.
    #[napi(ts_return_type = "Promise<RedactedValue | null>")]
    pub fn redact<'env>(&self, env: &'env Env, json: Buffer) -> napi::Result<Object<'env>> {
        let recorder = self.recorder.clone();
        spawn(env, move || {
            let redacted = recorder.redact(parse(&json)?.root())?;
            Ok(redacted.map(|(json, count)| RedactedValue {
                json,
                count: count as f64,
            }))
        })
    }
}

/// The caller waits for each operation before it starts the next.
#[napi]
pub struct CassetteFileWriter {
    writer: Arc<Mutex<Option<Writer>>>,
    records: Vec<String>,
}

#[napi(ts_return_type = "Promise<CassetteFileWriter>")]
pub fn open_cassette_writer<'env>(
    env: &'env Env,
    path: String,
    header: String,
    mode: String,
) -> napi::Result<Object<'env>> {
    spawn(env, move || {
        let (header, mode) = (Document::parse(&header)?, from_json("write mode", &mode)?);
        let Opened { writer, records } = Writer::open(Path::new(&path), header.root(), mode, &Cancel::default())?;
        Ok(CassetteFileWriter {
            writer: Arc::new(Mutex::new(Some(writer))),
            records,
        })
    })
}

#[napi]
impl CassetteFileWriter {
    /// What the file held once opened, the header first.
    #[napi]
    pub fn take_records(&mut self) -> Vec<String> {
        std::mem::take(&mut self.records)
    }

    #[napi(ts_return_type = "Promise<[previousHash: string, hash: string]>")]
    pub fn append<'env>(&self, env: &'env Env, body: Buffer) -> napi::Result<Object<'env>> {
        let shared = Arc::clone(&self.writer);
        spawn(env, move || {
            let mut writer = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let writer = writer.as_mut().ok_or_else(|| invalid("cassette writer is closed"))?;
            let (previous, hash) = writer.append(parse(&body)?.root())?;
            Ok(vec![previous.to_string(), hash.to_string()])
        })
    }

    /// Resolves to the message of each step that failed.
    #[napi(ts_return_type = "Promise<string[]>")]
    pub fn close<'env>(&self, env: &'env Env) -> napi::Result<Object<'env>> {
        let shared = Arc::clone(&self.writer);
        spawn(env, move || {
            let writer = shared.lock().unwrap_or_else(PoisonError::into_inner).take();
            let failures = writer.into_iter().flat_map(Writer::close).filter_map(Result::err);
            Ok(Vec::from_iter(failures.map(|error| error.message)))
        })
    }
}

fn parse(json: &[u8]) -> Result<Document<'_>> {
    Ok(Document::parse(
        str::from_utf8(json).map_err(|_| invalid("cassette record is not valid UTF-8"))?,
    )?)
}
