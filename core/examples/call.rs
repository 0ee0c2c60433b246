//! Runs the core natively, for profilers and debuggers. Each line of input is `["check", call]`, and each line of
//! output is `{"ok": answer}` or `{"error": message}`.

use std::error::Error;

use serde_json::{Value, from_value, json, to_value};

fn answer(line: &str) -> Result<Value, Box<dyn Error>> {
    let (function, call): (String, Value) = serde_json::from_str(line)?;
    Ok(match function.as_str() {
        "check" => to_value(rolefit_core::check(&from_value(call)?)?)?,
        "matrix" => to_value(rolefit_core::matrix(&from_value(call)?)?)?,
        "compare" => to_value(rolefit_core::compare(&from_value(call)?)?)?,
        "upgrade" => to_value(rolefit_core::upgrade(&from_value(call)?)?)?,
        "generate" => to_value(rolefit_core::generate(&from_value(call)?)?)?,
        "needs" => to_value(rolefit_core::needs(&from_value(call)?)?)?,
        "changes" => to_value(rolefit_core::changes(&from_value(call)?)?)?,
        "controllers" => to_value(rolefit_model::catalog::controllers(&from_value::<Vec<_>>(call)?)?)?,
        "mend" => to_value(rolefit_core::mend(&from_value(call)?)?)?,
        "applyFixes" => {
            let (inputs, findings): (Vec<_>, Vec<_>) = from_value(call)?;
            to_value(rolefit_core::apply_fixes(&inputs, &findings))?
        }
        "read" => format!("{:#?}", rolefit_core::read(&from_value(call)?)).into(),
        _ => return Err(format!("there is no function `{function}`").into()),
    })
}

fn main() -> std::io::Result<()> {
    for line in std::io::stdin().lines() {
        println!(
            "{}",
            answer(&line?).map_or_else(|error| json!({ "error": error.to_string() }), |ok| json!({ "ok": ok }))
        );
    }
    Ok(())
}
