//! The files of one module, with each declaration under the address by which expressions refer to it.

use std::collections::HashMap;

use rolefit_syntax::hcl::{Attribute, Block, Body, ExprKind, Step};
use rolefit_syntax::text::{InputId, Text};

#[derive(Default)]
pub struct Config {
    /// As the inputs' names spell it, without a final slash.
    pub folder: String,
    pub inputs: Vec<InputId>,
    /// It stands in for a remote module.
    pub is_outline: bool,
    /// In the order written. Each local is a block of kind `local` with one attribute, `value`.
    pub declarations: Vec<Declaration>,
    /// What stands outside any block: a `.tfvars` file's values, Terragrunt's `inputs`, a pasted fragment.
    pub attributes: Vec<Attribute>,
    index: HashMap<String, usize>,
    uses: HashMap<String, usize>,
}

pub struct Declaration {
    /// Such as `var.region`, `data.aws_partition.current` or `aws_iam_role.node`.
    pub address: String,
    pub block: Block,
}

impl Config {
    pub fn new(folder: &str) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    pub fn outline(name: &str, body: Body) -> Self {
        let mut config = Self::new(name);
        config.add(0, body, false);
        Self { inputs: Vec::new(), is_outline: true, ..config }
    }

    /// Adds a file. One that `overrides` changes what earlier files declared.
    pub fn add(&mut self, input: InputId, body: Body, overrides: bool) {
        self.inputs.push(input);
        body.walk(&mut |expr| {
            if let ExprKind::Reference(root, steps) = &expr.kind {
                *self.uses.entry(address_of(root, steps).0).or_default() += 1;
            }
        });
        self.attributes.extend(body.attributes);
        for block in body.blocks {
            if block.kind != "locals" {
                self.declare(block, overrides);
                continue;
            }
            for Attribute { name, value } in block.body.attributes {
                let span = name.span().unwrap_or_default().through(value.span);
                let body = Body { attributes: vec![Attribute { name: "value".into(), value }], blocks: Vec::new() };
                self.declare(Block { kind: "local".into(), labels: vec![name], body, span }, overrides);
            }
        }
    }

    fn declare(&mut self, block: Block, overrides: bool) {
        let (first, second) = (block.label(0), block.label(1));
        let mut address = match block.kind.as_str() {
            "resource" => format!("{first}.{second}"),
            "data" => format!("data.{first}.{second}"),
            "variable" => format!("var.{first}"),
            kind => format!("{kind}.{first}"),
        };
        match self.index.get(&address).and_then(|&index| self.declarations.get_mut(index)) {
            Some(Declaration { block: Block { body, .. }, .. }) if overrides => {
                body.attributes.retain(|attribute| block.body.get(&attribute.name).is_none());
                body.blocks.retain(|old| block.body.blocks.iter().all(|new| new.kind != old.kind));
                body.attributes.extend(block.body.attributes);
                body.blocks.extend(block.body.blocks);
                return;
            }
            // Providers and loose pastes repeat an address. References mean the first, and all are read.
            Some(_) => address = format!("{address} ({})", self.declarations.len()),
            None => {}
        }
        self.index.insert(address.clone(), self.declarations.len());
        self.declarations.push(Declaration { address, block });
    }

    pub fn get(&self, address: &str) -> Option<&Declaration> {
        self.declarations.get(*self.index.get(address)?)
    }

    pub fn blocks<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.declarations.iter().map(|declaration| &declaration.block).filter(move |block| block.kind == kind)
    }

    /// The first `aws` provider with no alias.
    pub fn default_provider(&self) -> Option<&Declaration> {
        self.aws_providers().find(|declaration| declaration.block.body.get("alias").is_none())
    }

    pub fn aws_providers(&self) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(|Declaration { block, .. }| block.kind == "provider" && block.label(0) == "aws")
    }

    /// How many expressions refer to an address.
    pub fn uses(&self, address: &str) -> usize {
        self.uses.get(address).copied().unwrap_or_default()
    }
}

impl Declaration {
    /// The type of a resource, with `data.` before that of a data source.
    pub fn resource_kind(&self) -> Option<&str> {
        let is_resource = matches!(self.block.kind.as_str(), "resource" | "data");
        self.address.rsplit_once('.').filter(|_| is_resource).map(|(kind, _)| kind)
    }
}

/// The address that a reference starts with, and the steps that follow it.
pub fn address_of<'a>(root: &Text, mut steps: &'a [Step]) -> (String, &'a [Step]) {
    let mut address = String::with_capacity(64);
    address.push_str(root);
    for _ in 0..if *root == "data" { 2 } else { 1 } {
        let name = match steps.first() {
            Some(Step::Attribute(name)) => Some(name),
            Some(Step::Index(index)) => index.literal(),
            _ => None,
        };
        let Some(name) = name else { break };
        address.extend([".", name.as_str()]);
        steps = steps.get(1..).unwrap_or_default();
    }
    (address, steps)
}
