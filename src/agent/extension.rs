use super::{Api, Event, Need, Port, Row};

/// Why an extension cannot go on.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
/// What an extension's methods return.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// A feature that the agent runs on its host.
///
/// The methods are called one at a time: [`new`](Self::new), [`initialize`](Self::initialize),
/// [`start`](Self::start), and then the handlers, first for the ports and rows that already exist.
/// A port or row that changes twice while a handler is busy is reported once, in its latest state.
///
/// Each extension has a thread and a Tokio runtime of its own, so it cannot delay another
/// extension. If a method fails or panics, the extension and its tasks are dropped, and the
/// extension starts again from `new`.
#[expect(async_fn_in_trait, reason = "an extension stays on its thread, so nothing need be Send")]
pub trait Extension: Sized + 'static {
    /// The extension's name in `[agent] extensions`, which is also the name of the section with its
    /// options.
    const NAME: &'static str;

    /// The rows that the extension wants to read and be told about. Ports are always reported, and
    /// need not be listed.
    fn needs() -> Vec<Need> {
        Vec::new()
    }

    /// Creates the extension, with its handle to the agent.
    fn new(api: Api) -> Result<Self>;

    /// Prepares whatever needs no database. The database connections may not be up yet.
    async fn initialize(&mut self) -> Result {
        Ok(())
    }

    /// Called once the databases that the extension needs have been read, when the [`Api`] shows
    /// all that is on the host.
    async fn start(&mut self) -> Result {
        Ok(())
    }

    /// Called when a port has been plugged on this host, or has changed.
    async fn handle_port(&mut self, _port: &Port) -> Result {
        Ok(())
    }

    /// Called when a port has left this host, with the port as it was last reported.
    async fn delete_port(&mut self, _port: &Port) -> Result {
        Ok(())
    }

    /// Called when a row that the extension [`needs`](Self::needs) has been inserted, updated or
    /// deleted.
    async fn handle_row(&mut self, _event: Event, _row: &Row) -> Result {
        Ok(())
    }
}
