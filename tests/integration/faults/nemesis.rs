//! The faults. Two run at any time: one on our servers, and one on what they stand on.

use std::thread::{self, sleep};
use std::time::Duration;

use rand::rngs::SmallRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rustix::process::Signal;

use crate::support::*;

/// Long enough for a frozen worker to be replaced, and for a silent peer to be given up.
const LONG: Duration = Duration::from_secs(17);
/// Long enough for the nodes of a Galera cluster to go on without a silent one.
const EVICTION: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug)]
enum Fault {
    Kill,
    Terminate,
    Freeze,
    Cut(Way),
    Stall(Way),
    /// The worker's write is held up until its successor has written: only the fence stops it.
    DelayAcrossElection,
    /// The worker dies while Nova is away: only the outbox keeps its events.
    KillWithEventsWaiting,
    /// On Galera, one node crashes.
    CrashDatabase,
    FreezeNode,
    /// A Galera node loses the other nodes, while its clients can still reach it.
    CutOffNode,
    /// No Galera node can reach another.
    LoseQuorum,
    KillMember(&'static str),
    FreezeMember(&'static str),
    Election(&'static str),
    KillNorthd,
    NovaAway,
    DeleteRow,
}

#[derive(Clone, Copy, Debug)]
enum Way {
    Sql,
    Northbound,
    Southbound,
}

use Fault::*;

const ON_SERVERS: &[Fault] = &[
    Kill,
    Kill,
    Terminate,
    Freeze,
    Cut(Way::Sql),
    Cut(Way::Northbound),
    Cut(Way::Southbound),
    Stall(Way::Sql),
    Stall(Way::Northbound),
    Stall(Way::Southbound),
    DelayAcrossElection,
    KillWithEventsWaiting,
];
const BENEATH: &[Fault] = &[
    CrashDatabase,
    KillMember("nb"),
    KillMember("sb"),
    FreezeMember("nb"),
    FreezeMember("sb"),
    Election("nb"),
    Election("sb"),
    KillNorthd,
    NovaAway,
    DeleteRow,
];
/// These join the faults beneath the servers if the database is a Galera cluster.
const ON_GALERA: &[Fault] = &[FreezeNode, CutOffNode, LoseQuorum];

/// Returns with every fault mended. Each list is shuffled and used up, so a short run meets all.
pub fn run(fleet: &Fleet, seed: u64, count: u64) {
    let on_servers = (count * 6).div_ceil(11);
    let is_galera = matches!(fleet.database, SharedDatabase::Galera(_));
    let beneath = [BENEATH, if is_galera { ON_GALERA } else { &[] }].concat();
    thread::scope(|scope| {
        for (lane, faults, count) in
            [(0xf0, ON_SERVERS, on_servers), (0xf1, &beneath, count - on_servers)]
        {
            scope.spawn(move || {
                let (mut random, mut deck) =
                    (SmallRng::seed_from_u64(seed << 8 | lane), Vec::new());
                for _ in 0..count {
                    if deck.is_empty() {
                        deck = faults.to_vec();
                        deck.shuffle(&mut random);
                    }
                    inject(fleet, deck.pop().unwrap(), &mut random);
                    sleep(Duration::from_millis(random.random_range(200..1200)));
                }
            });
        }
    });
    restart_crashed_members(fleet);
}

/// The `ovsdb-server` of Open vSwitch 3.1 sometimes exits when it is told to hand over its
/// leadership. A service manager would start it again.
fn restart_crashed_members(fleet: &Fleet) {
    for member in fleet.lab("status").lines().filter_map(|line| line.strip_suffix(" stopped")) {
        println!("{member} has exited by itself");
        fleet.lab(&format!("start {member}"));
    }
}

fn inject(fleet: &Fleet, fault: Fault, random: &mut SmallRng) {
    let can_be_long = matches!(fault, Freeze | Stall(_) | Cut(_) | FreezeMember(_));
    let length = Duration::from_millis(random.random_range(100..1500));
    let length = if random.random_ratio(1, 14) && can_be_long { LONG } else { length };
    // Half of the faults on Galera's nodes outlast the time in which the others give a node up.
    let is_on_node = matches!(fault, FreezeNode | CutOffNode | LoseQuorum);
    let length = if is_on_node && random.random() { length + EVICTION } else { length };
    // The worker and the leaders matter most, so they suffer most.
    let (is_aimed, any) = (random.random_ratio(2, 3), random.random_range(0..3));
    let worker = || fleet.try_worker().unwrap_or(&fleet.servers[any]);
    let server = || if is_aimed { worker() } else { &fleet.servers[any] };
    let member = |database| {
        let leader = fleet.try_lab(&format!("leader {database}")).filter(|_| is_aimed);
        leader.unwrap_or(format!("{database}{}", any + 1))
    };
    let stop = |process: &str, how| {
        fleet.lab(&format!("stop {process} {how}"));
        sleep(length);
        fleet.lab(&format!("start {process}"));
    };
    let restart = |server: &Server, signal| {
        server.end(signal);
        sleep(length);
        server.start();
    };
    let disturb = |way, how: fn(&Link)| {
        let server = server();
        let link = [&server.sql, &server.northbound, &server.southbound][way as usize];
        how(link);
        sleep(length);
        link.mend();
    };
    println!("{fault:?} for {length:?}");
    match fault {
        Kill => restart(server(), Signal::KILL),
        Terminate => restart(server(), Signal::TERM),
        Freeze => {
            let server = server();
            server.signal(Signal::STOP);
            sleep(length);
            server.signal(Signal::CONT);
        }
        Cut(way) => disturb(way, Link::cut),
        Stall(way) => disturb(way, Link::stall),
        DelayAcrossElection => delay_across_election(fleet, worker()),
        KillWithEventsWaiting => {
            fleet.nova.answer(|_, _| 503);
            sleep(length);
            worker().end(Signal::KILL);
            fleet.nova.answer(|_, _| 200);
            fleet.servers.iter().filter(|server| !server.is_running()).for_each(Server::start);
        }
        // A proxy that writes to one node prefers the first.
        CrashDatabase | FreezeNode | CutOffNode | LoseQuorum => {
            disturb_database(&fleet.database, fault, if is_aimed { 0 } else { any }, length);
        }
        KillMember(database) => stop(&member(database), "--kill"),
        FreezeMember(database) => stop(&member(database), "--freeze"),
        Election(database) => {
            restart_crashed_members(fleet);
            fleet.call_election(database);
        }
        KillNorthd => stop("northd", "--kill"),
        NovaAway => {
            fleet.nova.answer(|_, _| 503);
            sleep(length);
            fleet.nova.answer(|_, _| 200);
        }
        DeleteRow => {
            let tables = ["Port_Group", "DHCP_Options", "Logical_Router"];
            _ = fleet.try_lab(&format!("nbctl --timeout=5 --all destroy {}", tables[any]));
        }
    }
}

/// `node` says which node suffers, if the database is a Galera cluster.
fn disturb_database(database: &SharedDatabase, fault: Fault, node: usize, length: Duration) {
    let during = |begin: &dyn Fn(), end: &dyn Fn()| {
        begin();
        sleep(length);
        end();
    };
    let cluster = match database {
        SharedDatabase::Postgres(server) => return during(&|| server.crash(), &|| server.revive()),
        SharedDatabase::Mariadb(server) => return during(&|| server.crash(), &|| server.revive()),
        SharedDatabase::Galera(cluster) => cluster,
    };
    let server = &cluster.nodes[node];
    let isolate_two =
        |is_isolated| (1..3).for_each(|it| cluster.isolate((node + it) % 3, is_isolated));
    match fault {
        FreezeNode => during(&|| server.signal(Signal::STOP), &|| server.signal(Signal::CONT)),
        CutOffNode => during(&|| cluster.isolate(node, true), &|| cluster.isolate(node, false)),
        LoseQuorum => during(&|| isolate_two(true), &|| isolate_two(false)),
        _ => during(&|| server.crash(), &|| cluster.revive(node)),
    }
    cluster.await_whole();
}

/// Each step waits for its effect, but not for ever: the other fault may be in its way.
fn delay_across_election(fleet: &Fleet, worker: &Server) {
    let writes = |is_worker| {
        let servers =
            fleet.servers.iter().filter(|server| std::ptr::eq(*server, worker) == is_worker);
        servers.map(|server| server.northbound.count("nucleon:stamp")).sum::<usize>()
    };
    let await_write = |is_worker, before| {
        _ = (0..40).any(|_| {
            sleep(Duration::from_millis(100));
            writes(is_worker) > before
        })
    };
    let before = (writes(true), writes(false));
    worker.northbound.delay();
    await_write(true, before.0);
    fleet.call_election("nb");
    await_write(false, before.1);
    await_write(false, writes(false));
    worker.northbound.mend();
}
