//! The worker's epoch and halt in `head`, and its heartbeat in the table `worker`.

use async_trait::async_trait;

use crate::store::backend::driver::{Argument, Driver};
use crate::store::{Epoch, Error, Heartbeat};

#[async_trait]
pub trait Leadership: Driver {
    /// Starts a new epoch, and returns it.
    async fn raise_epoch(&mut self) -> Result<Epoch, Error> {
        let row = self.fetch_one("UPDATE head SET epoch = epoch + 1 RETURNING epoch", &[]).await?;
        row.integer(0).map(Epoch)
    }

    /// Sets or clears the reason why the service is halted.
    async fn set_halted(&mut self, reason: Option<&str>) -> Result<(), Error> {
        let sql = "UPDATE head SET halted = $1 WHERE halted IS DISTINCT FROM $1";
        self.execute(sql, &[reason.into()]).await.map(drop)
    }

    /// Records a heartbeat of `server`, unless `expected` is given and is no longer the last
    /// heartbeat. Returns whether the heartbeat was recorded.
    async fn write_heartbeat(
        &mut self,
        server: &str,
        blocked: bool,
        expected: Option<Heartbeat>,
    ) -> Result<bool, Error> {
        let sql = "UPDATE worker SET server = $1, blocked = $2, beats = beats + 1 \
                   WHERE beats = coalesce($3, beats)";
        let expected = Argument::Integer(expected.map(|heartbeat| heartbeat.count));
        Ok(self.execute(sql, &[server.into(), Argument::Boolean(blocked), expected]).await? > 0)
    }

    async fn read_heartbeat(&mut self) -> Result<Heartbeat, Error> {
        let row = self.fetch_one("SELECT beats, blocked FROM worker", &[]).await?;
        Ok(Heartbeat { count: row.integer(0)?, blocked: row.boolean(1)? })
    }

    /// Tells the other servers which commits are in OVN, as JSON. `None` says that OVN is
    /// unreachable. A database that is not shared has no other server to tell.
    async fn announce_applied(&mut self, _applied: Option<&str>) -> Result<(), Error> {
        Ok(())
    }
}
