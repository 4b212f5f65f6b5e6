//! Makes a read on a shared store as fresh as the last commit of any server.
//!
//! A read waits for a look at `head` that began after it arrived. All the reads that are
//! waiting share the next look, so the database sees one query at a time from each server.

use tokio::sync::{mpsc, oneshot};

use super::committer::Queues;
use super::line::Line;
use super::{Error, transaction};
use crate::telemetry::Trouble;

pub type Waiter = oneshot::Sender<Result<(), Error>>;

pub async fn run(line: Line, queues: Queues, mut waiters: mpsc::Receiver<Waiter>) {
    let (mut waiting, mut trouble) = (Vec::new(), Trouble::default());
    while waiters.recv_many(&mut waiting, usize::MAX).await > 0 {
        let outcome = catch_up(&line, &queues).await;
        match &outcome {
            Ok(()) => trouble.over("can serve reads again"),
            Err(error) => trouble.report("cannot serve reads", error),
        }
        waiting.drain(..).for_each(|waiter| drop(waiter.send(outcome.clone())));
    }
}

async fn catch_up(line: &Line, queues: &Queues) -> Result<(), Error> {
    let before = queues.snapshot().head.stamp.sequence;
    let head = transaction::head(line).await?;
    let now = queues.snapshot();
    let is_passed = (before + 1..now.head.stamp.sequence).contains(&head.stamp.sequence);
    if head == now.head || is_passed { Ok(()) } else { queues.refresh().await }
}
