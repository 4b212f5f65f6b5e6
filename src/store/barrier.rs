//! Makes a read on a shared store as fresh as the last commit of any server.
//!
//! A read waits for a query of `head` that began after the read arrived. All waiting reads share
//! the next query, so the database sees one such query at a time from each server.

use tokio::sync::{mpsc, oneshot};

use super::Error;
use super::backend::Connection;
use super::queue::Queue;
use crate::telemetry::ErrorLog;

pub type Waiter = oneshot::Sender<Result<(), Error>>;

pub async fn run(connection: Connection, queue: Queue, mut waiters: mpsc::Receiver<Waiter>) {
    let (mut waiting, mut error_log) = (Vec::new(), ErrorLog::default());
    while waiters.recv_many(&mut waiting, usize::MAX).await > 0 {
        let outcome = catch_up(&connection, &queue).await;
        match &outcome {
            Ok(()) => error_log.recovered("can serve reads again"),
            Err(error) => error_log.report("cannot serve reads", error),
        }
        waiting.drain(..).for_each(|waiter| drop(waiter.send(outcome.clone())));
    }
}

async fn catch_up(connection: &Connection, queue: &Queue) -> Result<(), Error> {
    let before = queue.snapshot().head.stamp.sequence;
    let head = connection.with_retry(async |mut session| session.read_head().await).await?;
    let now = queue.snapshot();
    let is_passed = (before + 1..now.head.stamp.sequence).contains(&head.stamp.sequence);
    if head == now.head || is_passed { Ok(()) } else { queue.refresh().await }
}
