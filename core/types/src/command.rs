//! What the command and the core say to each other. The package does not export these.

use crate::{CheckCall, Finding, GeneratedFile, RenderOptions, Report, UpgradePlan};

words! {
    /// What fails a run besides an error.
    pub enum FailOn {
        Error,
        Warning,
        Unchecked,
    }

    pub enum CommandOutcome {
        Passed,
        Failed,
        CouldNotCheck,
    }
}

records! {
    /// A command line. Its paths start at the current folder.
    #[derive(Default)]
    #[serde(default)]
    pub struct CommandCall {
        /// The settings, without inputs: those come from `paths`.
        pub check: CheckCall,
        /// Files, folders, and `-` for standard input.
        pub paths: Vec<String>,
        pub boundaries: Vec<String>,
        pub scps: Vec<String>,
        pub catalogs: Vec<String>,
        pub var_files: Vec<String>,
        pub config: Option<String>,
        pub no_config: bool,
        /// Run the rules of a security review in the place of the others.
        pub audit: bool,
        pub fail_on: Vec<FailOn>,
        pub baseline: Option<String>,
        pub update_baseline: bool,
        pub since: Option<CommandSince>,
        /// `namespace/name`, or a name alone.
        pub pod: Option<String>,
        pub role: Option<String>,
        pub from: Option<String>,
        pub to: Option<String>,
        /// Left out, the answer is data.
        pub render: Option<RenderOptions>,
    }

    /// How the files differ from those of an earlier revision.
    pub struct CommandSince {
        pub revision: String,
        pub changes: Vec<CommandChangedFile>,
    }

    /// An added file has no path before, and a deleted one none now.
    pub struct CommandChangedFile {
        #[serde(default)]
        pub before: Option<String>,
        #[serde(default)]
        pub now: Option<String>,
    }

    pub struct CommandChecked {
        pub outcome: CommandOutcome,
        /// The report as data, or else as it was asked to be shown.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub report: Option<Report>,
        pub output: String,
        /// For standard error.
        pub messages: Vec<String>,
        /// The baseline to write.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub baseline: Option<GeneratedFile>,
    }

    pub struct CommandFixed {
        pub outcome: CommandOutcome,
        pub files: Vec<CommandFixedFile>,
        pub fixed: Vec<Finding>,
        /// The report on what is left, unless that is a pass.
        pub remaining: String,
    }

    pub struct CommandFixedFile {
        pub name: String,
        pub before: String,
        pub after: String,
        /// The lines of `before` that hold a secret, counted from 1.
        pub secret_lines: Vec<u32>,
    }

    /// What a check reads of a cluster. Each text is a pattern with `*` and `|`.
    pub struct CommandWanted {
        pub kinds: Vec<CommandKind>,
        /// Of a container's environment.
        pub variables: Vec<String>,
        /// Without their dashes.
        pub flags: Vec<String>,
        pub images: Vec<String>,
    }

    pub struct CommandKind {
        pub kind: String,
        pub group: String,
    }

    pub struct CommandPlanned {
        pub plans: Vec<CommandPlan>,
        /// For standard error.
        pub messages: Vec<String>,
    }

    /// One controller's upgrade, in the clusters that run one release of it.
    pub struct CommandPlan {
        pub clusters: Vec<String>,
        pub plan: UpgradePlan,
        /// The findings at the first break, and the others at the last release, as they were asked to be shown.
        pub at_break: String,
        pub at_end: String,
    }
}
