//! From paths and a config to one call, with the files that it needs.

use std::rc::Rc;

use rolefit_model::catalog::Catalog;
use rolefit_types::{CheckCall, CommandCall, Input, Pin, PolicyUse, Severity};

use super::Workspace;
use super::collected::{self, GAPS_NAME};
use super::config::{self, CONFIG_NAME, Check, Config};
use super::file_system::{FileSystem, Memory};
use super::files::{Files, Unread, unread_input};
use super::ignore::Patterns;
use super::paths::{STDIN, ancestors, file_name, is_absolute, is_within, overlap, parent};
use super::walk::{GITIGNORE, repository_of};
use crate::CallError;

/// The command line that would check these inputs: the folder that the discovered ones lie in, and each other one.
pub fn command_for(call: &CheckCall) -> CommandCall {
    let mut command = CommandCall { check: CheckCall { inputs: Vec::new(), ..call.clone() }, ..CommandCall::default() };
    for absolute in [false, true] {
        let found = call.inputs.iter().filter(|input| input.discovered).map(Memory::path_of);
        let found: Vec<_> = found.filter(|path| is_absolute(path) == absolute).collect();
        let holds_all = |folder: &&str| found.iter().all(|path| is_within(folder, path));
        let folder = found.first().and_then(|first| ancestors(parent(first)).find(holds_all));
        command.paths.extend(folder.map(|folder| if folder.is_empty() { ".".into() } else { folder.into() }));
    }
    for input in &call.inputs {
        let path = Memory::path_of(input);
        match input.used_as {
            Some(PolicyUse::Boundary) => command.boundaries.push(path),
            Some(PolicyUse::Scp) => command.scps.push(path),
            None if input.discovered || [CONFIG_NAME, GITIGNORE].contains(&file_name(&path)) => {}
            None => command.paths.push(path),
        }
    }
    if command.paths.is_empty() {
        command.paths.push(".".into());
    }
    command
}

impl<'a> Workspace<'a> {
    pub fn open(system: &'a dyn FileSystem, command: &'a CommandCall) -> Result<Self, CallError> {
        let (mut files, mut call) = (Files::new(system), CheckCall { workspace: false, ..command.check.clone() });
        let named = command.paths.iter().chain(call.clusters.iter().flat_map(|cluster| &cluster.paths));
        let mut paths: Vec<_> = named.map(|name| files.checked(name)).collect();
        let config = find_config(&mut files, command, paths.first())?;
        if paths.is_empty() {
            let nothing = || CallError("name the files or folders to read, or `-` for standard input".into());
            let home = files.name(config.as_ref().ok_or_else(nothing)?.folder());
            paths.push(files.checked(&home));
        }
        let mut baseline = command.baseline.as_ref().map(|name| files.named(name));
        for name in &command.catalogs {
            let path = files.named(name);
            call.catalogs.push(take_catalog(&mut files, &path)?);
        }
        let uses = [(&command.boundaries, Some(PolicyUse::Boundary)), (&command.scps, Some(PolicyUse::Scp))];
        let mut extra = Vec::new();
        for (names, used_as) in uses.into_iter().chain([(&command.var_files, None)]) {
            extra.extend(names.iter().map(|name| (files.named(name), used_as)));
        }
        for cluster in &mut call.clusters {
            cluster.var_files.splice(..0, command.var_files.iter().cloned());
            extra.extend(cluster.var_files.iter().map(|name| (files.named(name), None)));
            for name in cluster.paths.iter_mut().chain(&mut cluster.var_files) {
                *name = files.name(&files.path(name));
            }
        }

        if let Some(config) = &config {
            let settings = &config.settings;
            files
                .excluded
                .push(Rc::new(Patterns::new(config.folder(), settings.exclude.iter().flat_map(|it| it.lines()))));
            let configured = settings.baseline.as_ref().filter(|_| baseline.is_none()).map(|path| config.resolve(path));
            baseline = baseline.or(configured.filter(|path| files.admits(path, None, true)));
            for (index, path) in settings.catalogs.iter().map(|path| config.resolve(path)).enumerate() {
                if files.admits(&path, None, true) {
                    call.catalogs.insert(index.min(call.catalogs.len()), take_catalog(&mut files, &path)?);
                }
            }
            call.catalogs.extend(settings.applications.iter().filter_map(|it| it.as_catalog(&config.file.name)));
            call.lint_all |= settings.lint_all;
            call.links.extend(settings.links.iter().cloned().map(Into::into));
        }
        baseline.iter().for_each(|path| files.set_aside(path));
        for path in &paths {
            files.add(path)?;
        }
        for (path, used_as) in &extra {
            files.add_file(path, *used_as)?;
        }
        if let Some(config) = &config {
            let is_in_view = |check: &&Check| {
                check.paths.iter().any(|theirs| paths.iter().any(|ours| overlap(ours, &config.resolve(theirs))))
            };
            for check in config.settings.checks.iter().filter(is_in_view) {
                let pin = take_pin(&mut files, config, check, &extra)?;
                validate(&pin, &call.catalogs)?;
                call.pins.push(pin);
            }
        }
        files.follow_references();
        if !command.no_config && command.config.is_none() {
            note_other_configs(&mut files, config.as_ref());
        }
        call.inputs = std::mem::take(&mut files.inputs);
        let sources = call.inputs.iter().chain(config.iter().map(|config| &config.file)).cloned().collect();
        for file in call.inputs.extract_if(.., |input| file_name(&input.name) == GAPS_NAME) {
            files.unread.extend(collected::gaps(&file)?);
        }
        Ok(Self { command, files, config, paths, baseline, call, sources, repository: Default::default() })
    }
}

fn find_config(
    files: &mut Files<'_>,
    command: &CommandCall,
    first: Option<&String>,
) -> Result<Option<Config>, CallError> {
    let path = match &command.config {
        _ if command.no_config => return Ok(None),
        Some(name) => files.named(name),
        None => {
            let start = first.filter(|path| *path != STDIN).unwrap_or(&files.current_folder);
            let Some(path) = config::nearest(files.system, start) else { return Ok(None) };
            path
        }
    };
    // Where there is no repository, the config's folder stands for it.
    let home = repository_of(files.system, &path).unwrap_or(parent(&path));
    files.allow(home);
    if !files.admits(&path, None, true) {
        return Ok(None);
    }
    files.set_aside(&path);
    let file = files.read(&path)?;
    Config::new(path, file).map(Some)
}

/// A catalog that lies in a checked folder must not also count as a part of the set-up.
fn take_catalog(files: &mut Files<'_>, path: &str) -> Result<Input, CallError> {
    files.set_aside(path);
    files.read(path)
}

/// `given` has the files that the command line names. Its boundary wins, and its guardrails hold for every pin.
fn take_pin(
    files: &mut Files<'_>,
    config: &Config,
    check: &Check,
    given: &[(String, Option<PolicyUse>)],
) -> Result<Pin, CallError> {
    let mut pin = Pin {
        name: check.name.clone(),
        controller: check.controller.clone(),
        values: check.values.clone(),
        features: check.features.clone(),
        ..Pin::default()
    };
    for path in check.paths.iter().map(|path| config.resolve(path)) {
        if files.admits(&path, None, true) {
            files.add(&path)?;
        }
        pin.paths.push(files.name(&path));
    }
    let has_boundary = given.iter().any(|(_, used_as)| *used_as == Some(PolicyUse::Boundary));
    let boundary = check.boundary.iter().filter(|_| !has_boundary).map(|path| (path, Some(PolicyUse::Boundary)));
    let scps = check.scps.iter().map(|path| (path, Some(PolicyUse::Scp)));
    for (path, used_as) in boundary.chain(scps).chain(check.var_files.iter().map(|path| (path, None))) {
        let path = config.resolve(path);
        if !files.admits(&path, None, true) {
            continue;
        }
        let name = files.add_file(&path, used_as)?;
        match used_as {
            None => pin.var_files.push(name),
            Some(_) if given.contains(&(path, used_as)) => {}
            Some(_) => pin.guardrails.push(name),
        }
    }
    Ok(pin)
}

pub fn label_of(pin: &Pin) -> String {
    pin.name.clone().unwrap_or_else(|| pin.paths.join(", "))
}

/// Refuses a pin's controller here, where the error can name the entry.
fn validate(pin: &Pin, catalogs: &[Input]) -> Result<(), CallError> {
    let Some(id) = pin.controller.as_deref().and_then(|named| named.split('@').next()) else { return Ok(()) };
    let refusal = |error| CallError(format!("the config's check of {}: {error}", label_of(pin)));
    Catalog::new(catalogs)?.get(id).map(drop).map_err(refusal)
}

fn note_other_configs(files: &mut Files<'_>, used: Option<&Config>) {
    for path in std::mem::take(&mut files.configs) {
        if used.is_none_or(|used| used.path != path) {
            let name = files.name(&path);
            let message =
                format!("The config `{name}` was not used: a run takes the nearest one in or above its first path.");
            let help = "Name it with `--config`, or check its folder in a run of its own.";
            let finding =
                unread_input(Severity::Warning, message, Some(help), rolefit_types::Location::start_of(&name));
            files.unread.push(Unread { finding, missing: None, folder: None });
        }
    }
}
