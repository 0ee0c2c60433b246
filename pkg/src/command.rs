//! The command's side of the module: a workspace over the disk, which `pkg/cli/disk.ts` lends.

use std::sync::Once;

use rolefit_core::CallError;
use rolefit_core::workspace::{self, FileKind, FileSystem, Workspace};
use rolefit_types::{CheckCall, CommandCall, CompareCall};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::{Answer, decode, encode, make_room, room_for};

/// How much text a folder holds is not known until it is read, and a few lines may describe many clusters.
const ROOM_FOR_FILES: usize = 256 << 20;

#[wasm_bindgen]
extern "C" {
    /// A method that fails throws its reason as a string.
    pub type Disk;

    #[wasm_bindgen(method, js_name = currentFolder)]
    fn current_folder(this: &Disk) -> String;
    #[wasm_bindgen(method)]
    fn kind(this: &Disk, path: &str) -> JsValue;
    #[wasm_bindgen(method, catch)]
    fn list(this: &Disk, folder: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn read(this: &Disk, path: &str) -> Result<Vec<u8>, JsValue>;
    #[wasm_bindgen(method, catch, js_name = readBefore)]
    fn read_before(this: &Disk, path: &str) -> Result<Vec<u8>, JsValue>;
    #[wasm_bindgen(method, js_name = realPath)]
    fn real_path(this: &Disk, path: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = trackedThoughIgnored)]
    fn tracked_though_ignored(this: &Disk, repository: &str) -> Vec<String>;
    /// The files are read, and the check begins.
    #[wasm_bindgen(method)]
    fn opened(this: &Disk, files: usize, bytes: usize);
}

fn reason(thrown: JsValue) -> String {
    thrown.as_string().unwrap_or_default()
}

impl FileSystem for Disk {
    fn current_folder(&self) -> String {
        Disk::current_folder(self)
    }

    fn kind(&self, path: &str) -> Option<FileKind> {
        decode(Disk::kind(self, path)).ok()?
    }

    fn list(&self, folder: &str) -> Result<Vec<(String, FileKind)>, String> {
        static FIRST_FOLDER: Once = Once::new();
        FIRST_FOLDER.call_once(|| make_room(ROOM_FOR_FILES));
        decode(Disk::list(self, folder).map_err(reason)?)
    }

    fn read(&self, path: &str) -> Result<String, String> {
        Ok(workspace::decode(&Disk::read(self, path).map_err(reason)?))
    }

    fn read_before(&self, path: &str) -> Result<String, String> {
        Ok(workspace::decode(&Disk::read_before(self, path).map_err(reason)?))
    }

    fn real_path(&self, path: &str) -> Option<String> {
        Disk::real_path(self, path)
    }

    fn tracked_though_ignored(&self, repository: &str) -> Vec<String> {
        Disk::tracked_though_ignored(self, repository)
    }
}

fn open<'a>(disk: &'a Disk, call: &'a CommandCall) -> Result<Workspace<'a>, CallError> {
    let workspace = Workspace::open(disk, call)?;
    let inputs = &workspace.call.inputs;
    make_room(room_for(inputs));
    disk.opened(inputs.len(), inputs.iter().map(|input| input.text.len()).sum());
    Ok(workspace)
}

fn run<T: Serialize>(disk: &Disk, call: JsValue, run: fn(&Workspace<'_>) -> Result<T, CallError>) -> Answer {
    let call = decode(call)?;
    encode(open(disk, &call).and_then(|workspace| run(&workspace)))
}

#[wasm_bindgen(js_name = commandCheck)]
pub fn check(disk: &Disk, call: JsValue) -> Answer {
    run(disk, call, |workspace| workspace.run_check())
}

#[wasm_bindgen(js_name = commandFix)]
pub fn fix(disk: &Disk, call: JsValue) -> Answer {
    run(disk, call, |workspace| workspace.run_fix())
}

#[wasm_bindgen(js_name = commandUpgrade)]
pub fn upgrade(disk: &Disk, call: JsValue) -> Answer {
    run(disk, call, |workspace| workspace.run_upgrade())
}

/// The differences between two sides, and the messages for standard error. The settings are those of `before`.
#[wasm_bindgen(js_name = commandDiff)]
pub fn diff(disk: &Disk, before: JsValue, after: JsValue) -> Answer {
    let calls = (decode(before)?, decode(after)?);
    encode(open(disk, &calls.0).and_then(|before| {
        let after = open(disk, &calls.1)?;
        let messages = [before.unread_messages(), after.unread_messages()].concat();
        let CheckCall { inputs, controller, values, features, catalogs, .. } = before.call;
        let controller = controller.unwrap_or_default();
        let call = CompareCall { before: inputs, after: after.call.inputs, controller, values, features, catalogs };
        Ok((rolefit_core::compare(&call)?, messages))
    }))
}

#[wasm_bindgen(js_name = commandWanted)]
pub fn wanted(catalogs: JsValue) -> Answer {
    encode(workspace::wanted(&decode::<Vec<_>>(catalogs)?))
}

#[wasm_bindgen(js_name = encodeLike)]
pub fn encode_like(original: &[u8], text: &str) -> Option<Vec<u8>> {
    workspace::encode_like(original, text)
}
