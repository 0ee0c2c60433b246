//! The one history of a page: typing, pastes, fixes, settings, and the opening and deleting of drafts.

use crate::workspace::Workspace;

const MAX_STEPS: usize = 200;
/// Changes of one kind that follow each other more closely than this are one step.
const RUN_MS: f64 = 1000.0;

/// What a step puts back.
pub enum State {
    /// The page's workspace, and the draft that it is saved as.
    Page { workspace: Box<Workspace>, draft: String },
    /// A draft as the browser stores it, or `None` for one that is deleted.
    Stored { id: String, text: Option<String> },
}

pub struct Step {
    /// It completes "Undo", as in "the fix".
    pub what: String,
    pub state: State,
}

#[derive(Clone, Copy)]
pub enum Direction {
    Back,
    Forward,
}

#[derive(Default)]
pub struct History {
    past: Vec<Step>,
    future: Vec<Step>,
    /// When the newest step last grew, if it may grow further.
    run_at: Option<f64>,
}

impl History {
    /// With `run_at`, the time, a step that continues the one before it joins that one.
    pub fn record(&mut self, step: Step, run_at: Option<f64>) {
        let is_soon = self.run_at.zip(run_at).is_some_and(|(last, now)| now - last < RUN_MS);
        if !(is_soon && self.past.last().is_some_and(|last| last.what == step.what)) {
            if self.past.len() == MAX_STEPS {
                self.past.remove(0);
            }
            self.past.push(step);
        }
        self.future.clear();
        self.run_at = run_at;
    }

    pub fn next(&self, direction: Direction) -> Option<&Step> {
        match direction {
            Direction::Back => self.past.last(),
            Direction::Forward => self.future.last(),
        }
    }

    /// Takes one step. `swap` puts its state in place, and returns the one that it displaced.
    pub fn travel(&mut self, direction: Direction, swap: impl FnOnce(State) -> State) -> Option<&str> {
        let (from, to) = match direction {
            Direction::Back => (&mut self.past, &mut self.future),
            Direction::Forward => (&mut self.future, &mut self.past),
        };
        let Step { what, state } = from.pop()?;
        self.run_at = None;
        to.push(Step { what, state: swap(state) });
        to.last().map(|step| step.what.as_str())
    }
}
