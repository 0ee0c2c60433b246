//! Tells from a single line which format a text is in.

pub const HCL_BLOCKS: &[&str] =
    &["resource", "data", "module", "variable", "locals", "provider", "terraform", "output", "include", "dependency"];
const LOG_STARTS: &[&str] = &[
    "time=",
    "ts=",
    "level=",
    "ERROR",
    "Error:",
    "error:",
    "panic: ",
    "FATAL",
    "WARN",
    "Warning ",
    "INFO",
    "DEBUG",
    "LAST SEEN",
    "User: arn:",
];
const LOG_KEYS: &[&str] = &["\"level\":", "\"msg\":", "\"ts\":", "\"log\":", "\"severity\":", "\"logger\":"];
const VALUES_KEYS: &[&str] =
    &["serviceAccount", "settings", "controller", "image", "replicaCount", "clusterName", "rbac"];
const FAILURE_WORDS: &[&str] = &["error", "fail", "denied", "authorized", "forbidden", "cannot", "unable", "not found"];

/// Each line from `start` on, with its offset and its line break.
pub fn lines(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> {
    text.get(start..).unwrap_or_default().split_inclusive('\n').scan(start, |next, line| {
        *next += line.len();
        Some((*next - line.len(), line))
    })
}

pub fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

pub fn is_comment(line: &str) -> bool {
    ["#", "//", "/*"].iter().any(|mark| line.starts_with(mark))
}

/// The word that a line begins with, and what follows it.
fn first_word(line: &str) -> (&str, &str) {
    line.split_at(line.find(|next| !is_word_character(next)).unwrap_or(line.len()))
}

pub fn opens_hcl_block(line: &str) -> bool {
    let (word, rest) = first_word(line);
    HCL_BLOCKS.contains(&word) && rest.trim_start().starts_with(['"', '{', '“']) && rest.contains('{')
}

pub fn is_hcl_attribute(line: &str) -> bool {
    let (word, rest) = first_word(line);
    !word.is_empty() && (rest.starts_with(' ') && rest.trim_start().starts_with("= ") || rest.trim() == "{")
}

/// Whether `rest` begins as JSON does, and not as `[INFO]` or `{{ range }}`.
pub fn opens_json(rest: &str) -> bool {
    let after = |bracket| rest.strip_prefix(bracket).map(str::trim_ascii_start);
    let is_alone = rest.get(1..).is_some_and(|rest| rest.trim_start_matches([' ', '\r']).starts_with('\n'));
    after('{').is_some_and(|next| is_alone || next.is_empty() || next.starts_with(['"', '“', '\'', '}', '/']))
        || after('[').is_some_and(|next| is_alone || next.starts_with(['{', '"', ']']))
}

pub fn is_yaml(line: &str) -> bool {
    let key = line.split_once(':').filter(|(_, value)| value.is_empty() || value.starts_with(char::is_whitespace));
    let is_key = |key: &str| key.trim_end().chars().all(|next| is_word_character(next) || "./:\"'".contains(next));
    line.starts_with("---")
        || line.starts_with("- ")
        || line.trim_end() == "-"
        || key.is_some_and(|(key, _)| is_key(key))
}

pub fn is_log(line: &str) -> bool {
    let digits = |range| line.get(range).is_some_and(|part: &str| part.bytes().all(|byte| byte.is_ascii_digit()));
    let is_dated = |at: usize| digits(at..at + 4) && digits(at + 5..at + 7) && digits(at + 8..at + 10);
    let head = line.get(..line.len().min(400)).unwrap_or_default();
    is_dated(0)
        || (line.starts_with('[') && is_dated(1))
        || (line.starts_with(['I', 'W', 'E', 'F']) && digits(1..5))
        || LOG_STARTS.iter().any(|start| line.starts_with(start))
        || (line.starts_with("{\"") && LOG_KEYS.iter().any(|key| head.contains(key)))
}

/// Whether a line only separates two documents: `---`, or a title such as `# values.yaml` or `==> policy.json <==`.
pub fn is_separator(line: &str) -> bool {
    let title = line
        .strip_prefix("==>")
        .or_else(|| line.strip_prefix('#'))
        .map(|title| title.trim_matches(|next: char| next.is_whitespace() || "#<=:".contains(next)));
    let is_file = |name: &str| {
        !name.contains([' ', ':'])
            && [".yaml", ".yml", ".json", ".tf", ".log"].iter().any(|ending| name.ends_with(ending))
    };
    line.strip_prefix("---").is_some_and(|rest| rest.trim_start_matches('-').trim().is_empty())
        || title.is_some_and(is_file)
}

/// A key that Helm values often begin with, and that no manifest or log has at its top.
pub fn opens_values(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| VALUES_KEYS.contains(&key))
}

/// The table at the end of `kubectl describe`.
pub fn opens_events(rest: &str) -> bool {
    rest.strip_prefix("Events:").is_some_and(|table| table.trim_start().starts_with("Type  "))
}

/// Whether a text has a word that error messages use.
pub fn mentions_failure(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    FAILURE_WORDS.iter().any(|word| text.contains(word))
}

/// Whether a command may create or change something that is checked, so that it counts without any output.
pub fn changes_set_up(command: &str) -> bool {
    let runs_aws = command.contains("aws ") && (command.contains(" iam ") || command.contains(" eks "));
    runs_aws || crate::kubernetes::helm_arguments_start(command).is_some()
}

/// The word that ends the heredoc which this line opens.
pub fn heredoc_end(line: &str) -> Option<&str> {
    let (word, rest) = first_word(line.split_once("<<")?.1.trim_start_matches(['-', ' ', '\'', '"', '\\']));
    (word.starts_with(char::is_alphabetic) && !rest.starts_with(">>")).then_some(word)
}
