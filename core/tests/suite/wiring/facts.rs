//! The files of `core/data/wiring` are read leniently, so a slip in one would silently turn a check off.

use rolefit_model::catalog::{Catalog, Query, Range};
use rolefit_syntax::{Value, parse_yaml};

fn load(text: &str) -> Value {
    let mut parsed = parse_yaml(&text.into());
    assert!(parsed.errors.is_empty(), "{:?}", parsed.errors);
    parsed.documents.pop().unwrap()
}

fn check_tree(tree: &Value) {
    for entry in tree.items().iter().flat_map(Value::entries) {
        for text in entry.value.items().iter().filter_map(Value::as_str) {
            match entry.key.as_str() {
                "at" | "profiles" | "lentBy" | "filledBy" => assert!(Query::parse(text).is_ok(), "{text}"),
                "releases" | "namespacedReleases" | "brokenChains" | "needsToken" => {
                    assert!(Range::parse(text).is_some(), "{text}");
                }
                _ => {}
            }
        }
        check_tree(&entry.value);
    }
}

#[test]
fn controllers_queries_and_ranges_exist() {
    let catalog = Catalog::new(&[]).unwrap();
    let controllers = load(include_str!("../../../data/wiring/controllers.yaml"));
    let places = load(include_str!("../../../data/wiring/places.yaml"));
    let named = places.items().iter().filter_map(|place| place.text_at(&["controller"]));
    for id in controllers.entries().iter().map(|entry| &entry.key).chain(named) {
        assert!(catalog.get(id).is_ok(), "{id}");
    }
    check_tree(&controllers);
    check_tree(&places);
}

#[test]
fn each_place_says_what_it_takes_and_what_breaks() {
    let forms = ["name", "url", "arn", "principal", "arn-without-path", "path-and-name", "trusted", "pattern"];
    for place in load(include_str!("../../../data/wiring/places.yaml")).items() {
        let title = place.str_at(&["title"]);
        assert!(forms.contains(&place.str_at(&["takes"])), "{title}");
        assert!(place.str_at(&["breaks"]).ends_with('.'), "{title}");
        assert_ne!(place.get("at").is_some(), place.get("part").is_some(), "{title}");
    }
}
