//! Inputs of which nothing can be read. Whatever refers to one has a gap.

use rolefit_model::{Problem, ProblemKind};
use rolefit_syntax::MAX_INPUT_BYTES;
use rolefit_syntax::text::{InputId, Span, Text};
use rolefit_types::Input;

use super::Part;
use crate::{Content, Obstacle};

/// How a file starts that git-crypt, Ansible Vault, age, OpenSSL, GnuPG or terrahelp has encrypted.
const ENCRYPTED_STARTS: [&str; 7] = [
    "GITCRYPT",
    "$ANSIBLE_VAULT",
    "age-encryption.org/",
    "-----BEGIN AGE ENCRYPTED FILE",
    "U2FsdGVk",
    "-----BEGIN PGP MESSAGE",
    "@terrahelp-encrypted(",
];

fn is_encrypted(text: &str) -> bool {
    let text = text.trim_start_matches(['\0', ' ', '\r', '\n']);
    // SOPS writes a file whose format it does not know as one value.
    let is_of_sops = text.strip_prefix('{').is_some_and(|members| members.trim_start().starts_with("\"data\": \"ENC["));
    is_of_sops || ENCRYPTED_STARTS.iter().any(|start| text.starts_with(start))
}

pub fn past_limit(id: InputId, excess: &str) -> Problem {
    Problem::new(ProblemKind::Limit, format!("This input {excess}, which is rolefit's limit."))
        .at(Span::new(id, 0..0), "")
        .help("Give the part that holds the roles and policies, such as a plan made with `-target`.")
}

/// The only part of an input that cannot be read.
pub fn part(id: InputId, input: &Input) -> Option<Part> {
    let (obstacle, problem) = if input.is_unreadable {
        (Obstacle::Refused, None)
    } else if input.text.len() > MAX_INPUT_BYTES {
        (Obstacle::TooLarge, Some(past_limit(id, "is larger than 64 MiB")))
    } else if is_encrypted(&input.text) {
        let problem = Problem::new(ProblemKind::Unrecognized, "This file is encrypted, so nothing in it was checked.");
        let problem = problem.at(Span::new(id, 0..0), "").help(Obstacle::Encrypted.words().1);
        (Obstacle::Encrypted, Some(problem).filter(|_| !input.discovered))
    } else {
        return None;
    };
    Some(Part { problems: problem.into_iter().collect(), ..Part::new(Text::default(), Content::Unreadable(obstacle)) })
}
