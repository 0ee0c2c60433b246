mod aws_cli;
mod inventory;
mod limits;
mod logs;
pub mod outline;
mod pastes;
mod places;
mod stores;
