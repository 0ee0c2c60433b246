//! The `selector` of an ApplicationSet's generator, which filters the sets of parameters.

use rolefit_iam::Truth;
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

use crate::tree::entries_at;

/// With `has_all_parameters`, a parameter that the set lacks is known to be absent.
pub fn selects(selector: &Value, parameters: &Value, has_all_parameters: bool) -> Truth {
    let holds = |key: &str, operator: &str, values: &[Value]| {
        // Argo CD flattens nested parameters into keys with dots.
        let nested = || key.split('.').try_fold(parameters, |value, step| value.get(step));
        let is_met = match parameters.get(key).or_else(nested) {
            None if has_all_parameters => false,
            Some(_) if operator.contains("Exist") => true,
            Some(value) if value.as_str().is_some_and(|it| !symbol::occurs_in(it) && !it.contains("{{")) => {
                values.iter().any(|wanted| wanted.str() == value.str())
            }
            _ => return Truth::Unknown,
        };
        if is_met == operator.contains("Not") { Truth::False } else { Truth::True }
    };
    let mut truth = Truth::True;
    for label in entries_at(selector, &["matchLabels"]) {
        truth = truth.min(holds(&label.key, "In", std::slice::from_ref(&label.value)));
    }
    for test in selector.items_at(&["matchExpressions"]) {
        truth = truth.min(holds(test.str_at(&["key"]), test.str_at(&["operator"]), test.items_at(&["values"])));
    }
    truth
}
