//! The built-in files, users' own, and what is written from them.

mod built_in;
mod controllers;
mod examples;
mod guide;
mod makers;
mod own_files;
mod scoped_policies;
mod sent_as_written;
mod settings_decide;
