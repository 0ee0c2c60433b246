use leptos::prelude::*;

/// The strokes of a picture on a 16 by 16 grid.
#[derive(Clone, Copy)]
pub struct Icon(&'static str);

macro_rules! circled {
    ($strokes:literal) => {
        Icon(concat!("M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13z", $strokes))
    };
}

impl Icon {
    pub const PASS: Self = circled!("M5.2 8.2l2 2 3.6-4");
    pub const ERROR: Self = circled!("M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4");
    pub const INFO: Self = circled!("M8 7.5v3.5M8 5v.1");
    pub const UNSEEN: Self = circled!("M6.3 6.4a1.7 1.7 0 1 1 1.7 1.8v.7M8 11.2v.1");
    pub const THEME: Self = circled!("M8 1.5v13M8 5l4.5-1.5M8 8.3l6-2M8 11.6l6-2");
    pub const WARNING: Self = Self("M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1");
    pub const CHEVRON: Self = Self("M6 4l4 4-4 4");
    pub const CLOSE: Self = Self("M4.5 4.5l7 7M11.5 4.5l-7 7");
    pub const COPY: Self = Self("M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1");
    pub const DOWNLOAD: Self = Self("M8 2v8M4.5 7L8 10.5 11.5 7M2.5 13.5h11");
    pub const FILE: Self = Self("M3.5 1.5h6l3 3v10h-9zM8 11.5v-5M6 8.5l2-2 2 2");
    pub const FIX: Self = Self("M9 1.5L3 9h4.5L7 14.5 13 7H8.5z");
    pub const FOLDER: Self = Self("M1.5 3h4.5l1.5 2h7v8h-13z");
    pub const GRID: Self = Self("M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z");
    pub const LOCK: Self = Self("M3.5 7.5h9V14h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5");
    pub const OUTSIDE: Self = Self("M5 11l6-6M6.5 5H11v4.5");
    pub const PLUS: Self = Self("M8 3v10M3 8h10");
    pub const SHARE: Self =
        Self("M6.5 9.5l3-3M7 4.5l1.3-1.3a3.2 3.2 0 0 1 4.5 4.5L11.5 9M9 11.5l-1.3 1.3a3.2 3.2 0 0 1-4.5-4.5L4.5 7");
    pub const UNDO: Self = Self("M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7");
    pub const REDO: Self = Self("M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3");
    pub const BACK: Self = Self("M10 4L6 8l4 4");

    pub fn view(self) -> AnyView {
        view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=self.0 /></svg> }.into_any()
    }
}
