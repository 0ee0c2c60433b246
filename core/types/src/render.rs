//! How a report is shown.

words! {
    #[derive(Default)]
    pub enum ReportFormat {
        /// As a compiler shows its errors.
        #[default]
        Text,
        /// The findings of `text`, without the overview and the conclusion.
        Findings,
        Markdown,
        /// SARIF 2.1.0.
        Sarif,
        /// Workflow commands, which GitHub Actions shows as annotations.
        Github,
    }
}

records! {
    #[derive(Default)]
    pub struct RenderOptions {
        #[serde(default)]
        pub format: ReportFormat,
        /// ANSI colours, for text.
        #[serde(default)]
        pub color: bool,
        /// Also the `info` findings, every denied request, and how each was decided.
        #[serde(default)]
        pub verbose: bool,
        /// The columns at which text wraps its prose. Left out, it does not.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub width: Option<u32>,
        /// What fails the run though the report has no error, such as `--fail-on warning`. The conclusion names it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub failed_by: Option<String>,
    }

    pub struct About {
        pub version: String,
        /// When the catalog was last compared with the controllers' releases.
        pub catalog_date: String,
    }
}
