//! The writes that wait for the committer, and the order in which it serves them. Projects take
//! turns, so a project's first write never waits for another project's second.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot, watch};
use uuid::Uuid;

use super::documents::Documents;
use super::{Epoch, Error, Origin, Receipt, Snapshot};
use crate::model::Fork;

/// The number of clients' writes that may wait. Any further write is refused. The API's own limits
/// keep the last fifth for administrators and services.
const MAX_QUEUED: usize = 1280;

/// A write, which returns whether its fork is to be kept.
type Change = Box<dyn FnMut(&mut Fork) -> bool + Send>;

pub enum Author {
    /// A write without an origin comes from one of nucleon's own commands.
    Client(Option<Origin>),
    Worker(Epoch),
}

pub struct Job {
    /// A job without a write only asks the committer to catch up.
    pub write: Option<(Author, Change)>,
    done: oneshot::Sender<Result<Receipt, Error>>,
    /// How often the job has been put back in the queue.
    pub retries: u32,
    /// Whether the job must have a group to itself, as a large one must.
    pub is_alone: bool,
    /// The documents of the records that the write changes, if they are known ahead.
    pub documents: Option<Arc<Documents>>,
    /// A client's place in the queue. The server's few internal jobs need none.
    place: Option<OwnedSemaphorePermit>,
}

impl Job {
    pub fn answer(self, outcome: Result<Receipt, Error>) {
        drop(self.place);
        _ = self.done.send(outcome);
    }

    /// Whether the job's client has given up, and may already have tried elsewhere.
    pub fn is_abandoned(&self) -> bool {
        self.done.is_closed()
    }

    pub fn reply_id(&self) -> Option<Uuid> {
        self.origin()?.reply_id
    }

    fn origin(&self) -> Option<&Origin> {
        if let Some((Author::Client(origin), _)) = &self.write { origin.as_ref() } else { None }
    }
}

/// The handle through which jobs are given to the committer.
#[derive(Clone)]
pub struct Queue {
    jobs: mpsc::UnboundedSender<Job>,
    places: Arc<Semaphore>,
    snapshots: watch::Receiver<Arc<Snapshot>>,
}

impl Queue {
    pub fn new(snapshots: watch::Receiver<Arc<Snapshot>>) -> (Self, mpsc::UnboundedReceiver<Job>) {
        let (jobs, receiver) = mpsc::unbounded_channel();
        (Self { jobs, places: Semaphore::new(MAX_QUEUED).into(), snapshots }, receiver)
    }

    pub async fn submit(&self, author: Author, change: Change) -> Result<Receipt, Error> {
        self.send(Some((author, change)), None).await
    }

    /// Submits a write whose documents are made already. It shares its commit with no other write.
    pub async fn submit_alone(
        &self,
        author: Author,
        change: Change,
        documents: Documents,
    ) -> Result<Receipt, Error> {
        self.send(Some((author, change)), Some(documents.into())).await
    }

    pub async fn refresh(&self) -> Result<(), Error> {
        self.send(None, None).await.map(drop)
    }

    /// Returns the number of clients' writes that are waiting.
    pub fn depth(&self) -> usize {
        MAX_QUEUED - self.places.available_permits()
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshots.borrow().clone()
    }

    async fn send(
        &self,
        write: Option<(Author, Change)>,
        documents: Option<Arc<Documents>>,
    ) -> Result<Receipt, Error> {
        let is_of_client = matches!(write, Some((Author::Client(_), _)));
        let place = is_of_client.then(|| self.places.clone().try_acquire_owned());
        let place = place.transpose().map_err(|_| Error::Busy)?;
        let (done, receipt) = oneshot::channel();
        let job = Job { write, done, retries: 0, is_alone: documents.is_some(), documents, place };
        self.jobs.send(job).map_err(|_| Error::Abandoned)?;
        receipt.await.unwrap_or(Err(Error::Abandoned))
    }
}

/// Puts jobs in the order in which to serve them: the internal ones, then each project's first, then
/// each project's second, and so on. Jobs that commit alone come before all others if `alone_first`
/// is set, and otherwise after them.
pub fn order(jobs: &mut VecDeque<Job>, alone_first: bool) {
    let mut counts = HashMap::<String, usize>::new();
    let mut ranked = Vec::from_iter(jobs.drain(..).map(|job| {
        let turn = job.origin().map_or(0, |origin| {
            let count = counts.entry(origin.project.clone()).or_default();
            *count += 1;
            *count
        });
        ((job.is_alone != alone_first, turn), job)
    }));
    ranked.sort_by_key(|(rank, _)| *rank);
    jobs.extend(ranked.into_iter().map(|(_, job)| job));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::types::RequestId;

    /// A write of the project that is named by the first letter. Capitals commit alone.
    fn job(name: &str) -> Job {
        let origin = Origin {
            request: RequestId::generate(),
            user: name.into(),
            user_name: None,
            project: name[..1].into(),
            call: String::new(),
            attributes: String::new(),
            reply_id: None,
        };
        let write = Some((Author::Client(Some(origin)), Box::new(|_: &mut Fork| true) as Change));
        let is_alone = name.starts_with(char::is_uppercase);
        Job {
            write,
            done: oneshot::channel().0,
            retries: 0,
            is_alone,
            documents: None,
            place: None,
        }
    }

    #[test]
    fn projects_take_turns() {
        let ordered = |alone_first| {
            let mut jobs = VecDeque::from(["a1", "a2", "C1", "a3", "b1", "b2"].map(job));
            order(&mut jobs, alone_first);
            Vec::from_iter(jobs.iter().map(|job| job.origin().unwrap().user.clone())).join(" ")
        };
        assert_eq!(ordered(false), "a1 b1 a2 b2 a3 C1");
        assert_eq!(ordered(true), "C1 a1 b1 a2 b2 a3");
    }
}
