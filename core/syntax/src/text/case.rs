//! Names as each tool spells them.

/// `PrincipalArn` and `principal-arn` as `principal_arn`, and `AWS::EKS::AccessEntry` as `aws_eks_access_entry`.
pub fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut is_in_word = false;
    for character in name.replace("::", "_").chars() {
        snake.extend((is_in_word && character.is_ascii_uppercase()).then_some('_'));
        snake.push(if character.is_ascii_alphanumeric() { character.to_ascii_lowercase() } else { '_' });
        is_in_word = character.is_ascii_lowercase() || character.is_ascii_digit();
    }
    snake
}

/// A name as one word of a command that a POSIX shell runs.
pub fn shell_word(name: &str) -> String {
    let is_plain = !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "%+,-./:=@_".contains(it));
    if is_plain { name.into() } else { format!("'{}'", name.replace('\'', "'\\''")) }
}
