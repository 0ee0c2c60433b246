//! A request, and its context keys.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use rolefit_syntax::text::symbol::{self, Run};
use rolefit_syntax::text::{Text, cut, is_same_name};

use super::pattern::{Mode, compare};
use super::{Arn, Principal, Truth, arn};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Request {
    pub action: Text,
    /// A `*` in it is a plain character, as in the ARN of something that is being created.
    pub resource: Text,
    /// The caller, where a trust policy is asked.
    pub principal: Option<Principal>,
    pub context: Context,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Context {
    pub keys: Vec<(Text, KeyValue)>,
    /// What holds for the keys that are not listed.
    pub others: OtherKeys,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum KeyValue {
    One(Text),
    /// An empty list counts as an absent key.
    Many(Vec<Text>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum OtherKeys {
    #[default]
    Absent,
    /// Unknown, but for those that match one of these patterns (`aws:RequestTag/*`), which are absent.
    UnknownExcept(Rc<[Text]>),
}

impl Request {
    /// Whether it is about a KMS key, which an alias is not.
    pub(super) fn is_for_key(&self) -> bool {
        cut(&self.action, b':').is_some_and(|(service, _)| service.eq_ignore_ascii_case("kms"))
            && self.resource != "*"
            && Arn::parse(&self.resource).is_none_or(|arn| arn.resource_type() != "alias")
    }
}

impl Context {
    /// The value of a listed key. Names ignore case.
    pub fn get(&self, key: &str) -> Option<&KeyValue> {
        self.named(key).next()
    }

    /// More than one where tags differ only by case.
    fn named(&self, key: &str) -> impl Iterator<Item = &KeyValue> {
        self.keys.iter().filter(move |(name, _)| is_same_name(name.as_str(), key)).map(|(_, value)| value)
    }

    fn lacks_unlisted(&self, key: &str) -> bool {
        match &self.others {
            OtherKeys::Absent => true,
            OtherKeys::UnknownExcept(absent) => {
                absent.iter().any(|pattern| super::pattern::always_matches(pattern, key, Mode::NAME_LIKE))
            }
        }
    }
}

impl KeyValue {
    pub fn values(&self) -> &[Text] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Many(values) => values,
        }
    }
}

/// One thing that a request may hold for a key.
#[derive(Clone, Copy)]
pub(super) enum Found<'a> {
    Absent,
    Unknown,
    Value(&'a KeyValue),
}

/// A request while it is being decided, with what is worked out only once.
pub(super) struct Question<'a> {
    pub request: &'a Request,
    pub action_has_symbol: bool,
    /// The first byte after the ARN's fifth colon, where no more colons follow.
    pub resource_initial: Option<u8>,
    pub is_for_scp: Cell<bool>,
    /// The caller has a permissions boundary.
    pub has_boundary: bool,
    bindings: &'a [(Text, Text)],
    keys_have_symbols: OnceCell<bool>,
}

impl<'a> Question<'a> {
    pub fn new(request: &'a Request, bindings: &'a [(Text, Text)]) -> Self {
        let resource = arn::split(&request.resource).map(|(_, resource)| resource);
        let resource_initial = resource.filter(|resource| !resource.contains(':')).and_then(|it| it.bytes().next());
        Self {
            request,
            action_has_symbol: request.action.has_symbol(),
            resource_initial,
            is_for_scp: Cell::new(false),
            has_boundary: false,
            bindings,
            keys_have_symbols: OnceCell::new(),
        }
    }

    /// A policy's text, with the values of the symbols that are bound.
    pub fn bind<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if !self.bindings.iter().any(|(symbol, value)| symbol != value) || !symbol::occurs_in(text) {
            return text.into();
        }
        let mut bound = String::with_capacity(text.len());
        for run in symbol::runs(text) {
            bound.push_str(match run {
                Run::Literal(literal) => literal,
                Run::Symbol(symbol) => self.bindings.iter().find(|(it, _)| *it == symbol).map_or(symbol, |(_, to)| to),
            });
        }
        bound.into()
    }

    /// A service sets `ResourceTag` only under `aws` and its own prefix. STS also sets IAM's, for the assumed role.
    fn is_foreign_tag(&self, key: &str) -> bool {
        let own = cut(&self.request.action, b':').map_or(self.request.action.as_str(), |(own, _)| own);
        cut(key, b':').filter(|(_, name)| name.starts_with("ResourceTag/")).is_some_and(|(service, _)| {
            !symbol::occurs_in(service) && ["aws", "iam", own].iter().all(|it| !it.eq_ignore_ascii_case(service))
        })
    }

    /// Hands `each` all that the request may hold for a key: one thing, unless names depend on symbols or on case.
    pub fn find(&self, key: &str, each: &mut dyn FnMut(Found<'a>)) {
        let context = &self.request.context;
        let found = |value: &'a KeyValue| if value.values().is_empty() { Found::Absent } else { Found::Value(value) };
        let mut is_listed = false;
        for value in context.named(key) {
            is_listed = true;
            each(found(value));
        }
        if is_listed {
            return;
        }
        each(if context.lacks_unlisted(key) || self.is_foreign_tag(key) { Found::Absent } else { Found::Unknown });
        let keys_have_symbols = || context.keys.iter().any(|(name, _)| name.has_symbol());
        if symbol::occurs_in(key) || *self.keys_have_symbols.get_or_init(keys_have_symbols) {
            for (_, value) in context.keys.iter().filter(|(name, _)| compare(key, name, Mode::NAME) != Truth::False) {
                each(found(value));
            }
        }
    }
}
