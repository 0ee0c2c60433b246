//! The YAML parser's errors, in words that say what to look for.

const TAB: &str = "YAML is indented with spaces, and this line has a tab.";
const MISALIGNED: &str = "This line's indentation fits none of the lines above it, or a quote is out of place.";

/// A part of the parser's message, and what to say in its place.
const WORDING: &[(&str, &str)] = &[
    (
        "mapping values are not allowed",
        "A key cannot begin here. Check the indentation, or quote a value that holds `: `.",
    ),
    ("did not find expected key", MISALIGNED),
    ("expected '-' indicator", MISALIGNED),
    ("wrongly indented", MISALIGNED),
    ("sequence entries are not allowed", "A list item cannot begin here. Put it on a line of its own."),
    ("simple key", "A key here lacks its `:`."),
    ("indentation in quoted", "This string has no closing quote."),
    ("quoted scalar, found unexpected", "This string has no closing quote."),
    ("trailing content", "Text follows a closing quote. Put the whole value in quotes."),
    ("escape", "YAML has no such escape. A backslash itself is written `\\\\`."),
    ("flow mapping", "YAML needs `,` or `}` here. Quote a value that begins with `{`."),
    ("flow sequence", "YAML needs `,` or `]` here."),
    ("flow construct", "A `[` or `{` above this is not closed."),
    ("unknown anchor", "No anchor above has this alias's name. Quote a value that begins with `*`."),
    ("anchor or alias", "A value that begins with `*` or `&` needs quotes in YAML."),
    (" tab", TAB),
    ("tab cannot", TAB),
    ("tabs", TAB),
    ("recursion limit", super::TOO_DEEP),
];

pub fn in_plain_words(error: &str) -> String {
    let known = WORDING.iter().find(|(part, _)| error.contains(part));
    known.map_or_else(|| format!("This is not valid YAML: {error}."), |(_, wording)| (*wording).to_owned())
}
