//! What the AWS CLI prints, and the commands that make roles and policies.

mod command;
mod eks;
mod policies;
mod record;
mod resources;
mod roles;

use std::rc::Rc;

use rolefit_model::{Inventory, Scope, ScopeKind};

use self::command::Command;
use self::record::Record;
use super::paths::{normalized, parent};
use super::{Content, File, Files};

/// Reads and claims the AWS CLI's outputs. They complete each other, so those of one folder make one scope.
pub fn read<'a>(files: &'a Files<'a>) -> Vec<Scope> {
    let mut groups: Vec<(&str, Vec<Record<'a>>)> = Vec::new();
    for file in files.files.iter().filter(|file| !file.is_claimed()) {
        let records = records_in(file, files);
        let folder = if file.is_discovered { parent(file.name) } else { "" };
        if !records.is_empty() {
            match groups.iter_mut().rfind(|(theirs, _)| *theirs == folder) {
                Some((_, group)) => group.extend(records),
                None => groups.push((folder, records)),
            }
        }
    }
    let scope = |(_, records): &(&str, Vec<Record<'a>>)| {
        let mut inventory = Inventory::default();
        roles::read(records, files, &mut inventory);
        eks::read(records, &mut inventory);
        for record in records {
            if let record::Kind::Resource(kind) = record.kind {
                resources::add(kind, &record.value, &record.command, &mut inventory);
            }
        }
        let mut inputs: Vec<_> = records.iter().map(|record| record.file.id).collect();
        inputs.dedup();
        let name = records.first().map_or("", |record| record.file.name).to_owned();
        Scope { path: normalized(&name), name, kind: ScopeKind::Loose, inputs, inventory, ..Scope::default() }
    };
    groups.iter().map(scope).collect()
}

fn records_in<'a>(file: &'a File<'a>, files: &Files<'a>) -> Vec<Record<'a>> {
    let command = Rc::new(Command::parse(&file.command));
    let text_output = command.text_output(&file.text).filter(|_| matches!(file.content, Content::Other));
    let mut records = Vec::new();
    let mut is_all_read = true;
    for output in file.documents().iter().chain(&text_output) {
        let count = records.len();
        // `cluster` is a common key in Helm values, where other settings stand beside it.
        if output.get("cluster").is_none() || output.entries().len() == 1 {
            record::find(output, &command, file, &mut records);
        }
        is_all_read &= records.len() > count;
    }
    file.is_output.set(is_all_read && !records.is_empty());
    if records.is_empty() {
        records.extend(Record::made_by(&command, file));
    }
    if is_all_read && !records.is_empty() && !matches!(file.content, Content::Hcl | Content::Log) {
        files.claim(file);
    }
    records
}
