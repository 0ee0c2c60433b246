//! From paths and a config to one call, with the files that it needs.

use std::rc::Rc;

use rolefit_model::catalog::Catalog;
use rolefit_types::{CheckCall, CommandCall, Input, Location, Pin, PolicyUse, Severity};

use super::collected::{self, GAPS_NAME};
use super::config::{self, CONFIG_NAME, Check, Config};
use super::file_system::{FileSystem, Memory};
use super::files::Files;
use super::ignore::Patterns;
use super::paths::{STDIN, ancestors, file_name, is_absolute, is_within, overlap, parent};
use super::unread::Unread;
use super::walk::{GITIGNORE, repository_of};
use super::{Workspace, id_of};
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

/// A file that an option names: a boundary, an SCP, or else a var-file.
#[derive(PartialEq)]
struct OptionFile {
    path: String,
    used_as: Option<PolicyUse>,
}

/// Everything that may be read, or that is no input, is settled before the first folder is walked.
pub fn open<'a>(system: &'a dyn FileSystem, command: &'a CommandCall) -> Result<Workspace<'a>, CallError> {
    let mut files = Files::new(system);
    let mut call = CheckCall { workspace: false, ..command.check.clone() };
    let named = command.paths.iter().chain(call.clusters.iter().flat_map(|cluster| &cluster.paths));
    let mut paths: Vec<_> = named.map(|name| files.allow_checked(name)).collect();
    let config = find_config(&mut files, command, paths.first())?;
    if paths.is_empty() {
        let nothing = || CallError("name the files or folders to read, or `-` for standard input".into());
        let folder = files.name(config.as_ref().ok_or_else(nothing)?.folder());
        paths.push(files.allow_checked(&folder));
    }
    let mut baseline = command.baseline.as_ref().map(|name| files.allow_named(name));
    let option_files = apply_options(&mut files, command, &mut call)?;
    if let Some(config) = &config {
        if baseline.is_none() {
            baseline = config.settings.baseline.as_ref().map(|path| config.resolve(path)).filter(|it| files.admits(it));
        }
        apply_config(&mut files, config, &mut call)?;
    }
    if let Some(path) = &baseline {
        files.set_aside(path);
    }

    for path in &paths {
        files.add(path)?;
    }
    for file in &option_files {
        files.add_file(&file.path, file.used_as)?;
    }
    if let Some(config) = &config {
        let is_in_view = |check: &&Check| {
            check.paths.iter().any(|theirs| paths.iter().any(|ours| overlap(ours, &config.resolve(theirs))))
        };
        for check in config.settings.checks.iter().filter(is_in_view) {
            let pin = take_pin(&mut files, config, check, &option_files)?;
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
    Ok(Workspace { command, files, config, paths, baseline, call, sources, repository: Default::default() })
}

/// Reads the catalogs that the options name, and gives their other files.
fn apply_options(
    files: &mut Files<'_>,
    command: &CommandCall,
    call: &mut CheckCall,
) -> Result<Vec<OptionFile>, CallError> {
    for name in &command.catalogs {
        let path = files.allow_named(name);
        call.catalogs.push(take_catalog(files, &path)?);
    }
    for cluster in &mut call.clusters {
        cluster.var_files.splice(..0, command.var_files.iter().cloned());
    }
    let boundaries = command.boundaries.iter().map(|name| (name, Some(PolicyUse::Boundary)));
    let scps = command.scps.iter().map(|name| (name, Some(PolicyUse::Scp)));
    let var_files = command.var_files.iter().chain(call.clusters.iter().flat_map(|cluster| &cluster.var_files));
    let named = boundaries.chain(scps).chain(var_files.map(|name| (name, None)));
    let option_files = named.map(|(name, used_as)| OptionFile { path: files.allow_named(name), used_as }).collect();
    // A cluster's paths have to be spelled as the inputs' names are.
    for name in call.clusters.iter_mut().flat_map(|cluster| cluster.paths.iter_mut().chain(&mut cluster.var_files)) {
        *name = files.name(&files.path(name));
    }
    Ok(option_files)
}

fn apply_config(files: &mut Files<'_>, config: &Config, call: &mut CheckCall) -> Result<(), CallError> {
    let settings = &config.settings;
    let excluded = settings.exclude.iter().flat_map(|patterns| patterns.lines());
    files.excluded.push(Rc::new(Patterns::new(config.folder(), excluded)));
    // The caller's catalogs come after the config's, and so replace them.
    let from_caller = std::mem::take(&mut call.catalogs);
    for path in settings.catalogs.iter().map(|path| config.resolve(path)) {
        if files.admits(&path) {
            call.catalogs.push(take_catalog(files, &path)?);
        }
    }
    call.catalogs.extend(from_caller);
    call.catalogs.extend(settings.applications.iter().filter_map(|it| it.as_catalog(&config.file.name)));
    call.lint_all |= settings.lint_all;
    call.links.extend(settings.links.iter().cloned().map(Into::into));
    Ok(())
}

fn find_config(
    files: &mut Files<'_>,
    command: &CommandCall,
    first: Option<&String>,
) -> Result<Option<Config>, CallError> {
    let path = match &command.config {
        _ if command.no_config => return Ok(None),
        Some(name) => files.allow_named(name),
        None => {
            let start = first.filter(|path| *path != STDIN).unwrap_or(&files.current_folder);
            let Some(path) = config::nearest(files.system, start) else { return Ok(None) };
            path
        }
    };
    // Where there is no repository, the config's folder stands for it.
    let home = repository_of(files.system, &path).unwrap_or(parent(&path));
    files.allow(home);
    if !files.admits(&path) {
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
fn take_pin(files: &mut Files<'_>, config: &Config, check: &Check, given: &[OptionFile]) -> Result<Pin, CallError> {
    let mut pin = Pin {
        name: check.name.clone(),
        controller: check.controller.clone(),
        values: check.values.clone(),
        features: check.features.clone(),
        ..Pin::default()
    };
    for path in check.paths.iter().map(|path| config.resolve(path)) {
        if files.admits(&path) {
            files.add(&path)?;
        }
        pin.paths.push(files.name(&path));
    }
    let has_boundary = given.iter().any(|file| file.used_as == Some(PolicyUse::Boundary));
    let boundary = check.boundary.iter().filter(|_| !has_boundary).map(|path| (path, Some(PolicyUse::Boundary)));
    let scps = check.scps.iter().map(|path| (path, Some(PolicyUse::Scp)));
    for (path, used_as) in boundary.chain(scps).chain(check.var_files.iter().map(|path| (path, None))) {
        let path = config.resolve(path);
        if !files.admits(&path) {
            continue;
        }
        let name = files.add_file(&path, used_as)?;
        match used_as {
            None => pin.var_files.push(name),
            Some(_) if given.contains(&OptionFile { path, used_as }) => {}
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
    let Some(id) = pin.controller.as_deref().map(id_of) else { return Ok(()) };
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
            files.unread.push(Unread::new(Severity::Warning, message, Some(help), Location::start_of(&name)));
        }
    }
}
