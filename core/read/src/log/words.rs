//! A log as words, whatever quoted, escaped or wrapped it.

#[derive(Clone)]
pub struct Words<'a> {
    text: &'a str,
    /// The end of the last word.
    pub at: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// Moves past `phrase`, if that comes next.
    pub fn skip_phrase(&mut self, phrase: &str) -> bool {
        let mut ahead = self.clone();
        let is_next = phrase.split(' ').all(|wanted| ahead.next().is_some_and(|word| bare(word) == wanted));
        if is_next {
            *self = ahead;
        }
        is_next
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let gap = |at: usize| match self.text.as_bytes().get(at..).unwrap_or_default() {
            [b'\\', b'n' | b'r' | b't', ..] => 2,
            [..=b' ' | b'"' | b'\\', ..] => 1,
            // The bar beside Terraform's errors.
            [0xE2, 0x94, 0x82, ..] => 3,
            _ => 0,
        };
        let mut start = self.at;
        while gap(start) > 0 {
            start += gap(start);
        }
        let mut end = start;
        while end < self.text.len() && gap(end) == 0 {
            end += 1;
        }
        let word = self.text.get(start..end).filter(|word| !word.is_empty())?;
        self.at = end;
        Some(word)
    }
}

/// A word without the punctuation around it.
pub fn bare(word: &str) -> &str {
    word.trim_start_matches(['(', '\'', '`']).trim_end_matches(['.', ',', ':', ';', ')', '\'', '`'])
}
