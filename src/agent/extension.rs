use super::{Api, Event, Need, Port, Row};

/// Why an extension cannot go on.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
/// What an extension's methods return.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// Something that the agent does on its host.
///
/// The methods are called one at a time: [`new`](Self::new), [`initialize`](Self::initialize),
/// [`start`](Self::start), and then the handlers, first for what is already there. What changes
/// twice while a handler is busy is reported once, as it is by then.
///
/// Each extension has a thread and a Tokio runtime of its own, so it can hold up no other. If a
/// method fails or panics, the extension and its tasks are dropped, and it starts again from `new`.
#[expect(async_fn_in_trait, reason = "an extension stays on its thread, so nothing need be Send")]
pub trait Extension: Sized + 'static {
    /// Its name in `[agent] extensions`, and that of the section with its options.
    const NAME: &'static str;

    /// The rows that it wants to read and hear of. Ports need no mention.
    fn needs() -> Vec<Need> {
        Vec::new()
    }

    /// Takes the agent's API.
    fn new(api: Api) -> Result<Self>;

    /// Prepares what needs no database. The connections may not be up yet.
    async fn initialize(&mut self) -> Result {
        Ok(())
    }

    /// The databases that it needs have been read, and the [`Api`] shows all that is on the host.
    async fn start(&mut self) -> Result {
        Ok(())
    }

    /// A port has been plugged on this host, or has changed.
    async fn handle_port(&mut self, _port: &Port) -> Result {
        Ok(())
    }

    /// A port has left this host. This is how it was last reported.
    async fn delete_port(&mut self, _port: &Port) -> Result {
        Ok(())
    }

    /// A row that it [`needs`](Self::needs) has come, changed or gone.
    async fn handle_row(&mut self, _event: Event, _row: &Row) -> Result {
        Ok(())
    }
}
