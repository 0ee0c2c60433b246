//! `kubectl annotate`, by which a script or a provisioner gives a service account its role after it is made.

use rolefit_model::ROLE_ANNOTATION;
use rolefit_syntax::text::Text;

use crate::shell::words;

const VERB: &str = " annotate ";

/// The service accounts whose role the commands set, where they spell the name out.
pub fn service_accounts(commands: &str) -> impl Iterator<Item = Text> {
    let arguments = commands.split(VERB).skip(1).filter_map(|rest| rest.split_once(ROLE_ANNOTATION));
    arguments.filter_map(|(arguments, _)| name_in(arguments))
}

fn name_in(arguments: &str) -> Option<Text> {
    let mut words = words(&arguments.into(), 0).into_iter();
    let mut names = Vec::new();
    while let Some(word) = words.next() {
        match word.as_str() {
            "-n" | "--namespace" | "--context" | "--kubeconfig" => drop(words.next()),
            _ if word.starts_with('-') => {}
            _ => names.push(word),
        }
    }
    let kind = names.first()?;
    let name = kind.split_once('/').map(|(_, name)| kind.part(name)).or_else(|| names.get(1).cloned())?;
    (!name.contains('$')).then_some(name)
}
