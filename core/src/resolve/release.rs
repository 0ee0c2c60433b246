//! The release that the caller gives or the inputs show, looked up in the catalog's list.

use std::collections::BTreeMap;

use rolefit_model::catalog::{Controller, Version};
use rolefit_syntax::Value;

use super::Installation;
use super::pods::{image, matches_address};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Release {
    Known(Version),
    /// Not in the catalog, and checked as the last one before it that is.
    Newer {
        stated: Version,
        checked: Version,
    },
    /// Before the catalog's first.
    Older(Version),
}

impl Release {
    pub fn of(controller: &Controller, stated: Version) -> Self {
        match controller.releases.iter().rfind(|known| **known <= stated) {
            Some(&known) if known == stated => Self::Known(known),
            Some(&checked) => Self::Newer { stated, checked },
            None => Self::Older(stated),
        }
    }

    /// Reads a tag, or a constraint, which stands for the newest release that it admits.
    pub fn parse(controller: &Controller, text: &str) -> Option<Self> {
        let version = Version::parse(text).or_else(|| Version::newest_admitted(text, &controller.releases))?;
        Some(Self::of(controller, version))
    }

    pub fn stated(self) -> Version {
        let (Self::Known(stated) | Self::Newer { stated, .. } | Self::Older(stated)) = self;
        stated
    }

    pub fn checked(self) -> Option<Version> {
        match self {
            Self::Known(checked) | Self::Newer { checked, .. } => Some(checked),
            Self::Older(_) => None,
        }
    }
}

/// The value that states the release. An image outranks a chart, whose default it overrides.
pub(super) fn value_in<'a>(installation: &Installation<'a>) -> Option<&'a Value> {
    let controller = &installation.controller;
    let running = installation.workload.and_then(|workload| image(controller, workload));
    let running = running.filter(|image| tag_of(image).and_then(Version::parse).is_some());
    if !controller.detect.packages.is_empty() {
        return running;
    }
    let images = installation.values().flat_map(|values| [values.get("image"), values.at(&["controller", "image"])]);
    let is_own =
        |image: &&Value| image.get("repository").is_none_or(|name| matches_address(&controller.detect.images, name));
    let mut tags = images.flatten().filter(is_own).filter_map(|image| image.get("tag"));
    let pinned = tags.find(|tag| tag.text().is_some_and(|tag| tag.has_symbol() || Version::parse(tag).is_some()));
    running.or(pinned).or_else(|| installation.addon?.version.as_ref()).or_else(|| installation.helm?.version.as_ref())
}

/// The tag of an image or a package, or the whole of a bare version.
pub(super) fn tag_of(reference: &Value) -> Option<&str> {
    reference.text()?.split('@').next()?.rsplit(':').next()
}

/// The release that the inputs show, or the only one that there is.
pub fn stated_release(installation: &Installation<'_>) -> Option<Release> {
    let controller = &installation.controller;
    if let [only] = controller.releases[..] {
        return Some(Release::Known(only));
    }
    let value = installation.release_values.first()?;
    let is_chart =
        installation.helm.and_then(|helm| helm.version.as_ref()).is_some_and(|version| version.span == value.span);
    if is_chart {
        release_of_chart(controller, value.text()?.literal()?)
    } else {
        Version::parse(tag_of(value)?).map(|version| Release::of(controller, version))
    }
}

/// `text` is a chart's version, or a constraint.
fn release_of_chart(controller: &Controller, text: &str) -> Option<Release> {
    let numbering = &controller.detect.chart_versions;
    if numbering.is_empty() {
        return Release::parse(controller, text);
    }
    // Past its last entry, a chart that was numbered apart may have taken up the controller's numbers.
    let last = numbering.iter().map(|(chart, release)| *chart.max(release)).max()?;
    let shared = controller.releases.iter().filter(|release| **release > last).map(|release| (*release, *release));
    let charts: Vec<_> = numbering.iter().copied().chain(shared).collect();
    let known: Vec<_> = charts.iter().map(|(chart, _)| *chart).collect();
    let chart = Version::parse(text).or_else(|| Version::newest_admitted(text, &known))?;
    charts.iter().find(|(known, _)| *known == chart).map(|(_, release)| Release::of(controller, *release))
}

/// The releases in sets that no fact of the catalog tells apart, each oldest first.
pub fn release_classes(controller: &Controller, releases: &[Version]) -> Vec<Vec<Version>> {
    let ranges = controller.facts().ranges();
    let mut classes = BTreeMap::<Vec<bool>, Vec<Version>>::new();
    for &release in releases {
        classes.entry(ranges.iter().map(|range| range.contains(release)).collect()).or_default().push(release);
    }
    classes.into_values().collect()
}
