//! The shelves as JetStream's streams, and the mail as plain subjects.
//!
//! They are not its key-value buckets, since a read of those may be answered by a replica that is behind. These reads
//! go to the stream's leader.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context as _, anyhow, bail};
use async_nats::connection::State;
use async_nats::jetstream::context::{CreateStreamErrorKind, PublishErrorKind};
use async_nats::jetstream::message::{PublishMessage, StreamMessage};
use async_nats::jetstream::response::Response;
use async_nats::jetstream::stream::{Config, DiscardPolicy, RawMessageError, RawMessageErrorKind, Stream};
use async_nats::jetstream::{self, ErrorCode};
use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use serde::Serialize;
use serde::de::IgnoredAny;
use tokio::time::{Instant as Moment, sleep, timeout};

use super::connect::{LastFault, connect};
use super::names::{Names, STREAMS};
use crate::broker::{Address, Answer, Broker, Key, ProcessId, Shelf, Stored};
use crate::settings::{Settings, millis};

const ANSWER_TIME_MAX: Duration = Duration::from_secs(2);
/// A NATS that has just started is still electing its leaders.
const STARTING_TIME_MAX: Duration = Duration::from_secs(30);
const STARTING_PAUSE: Duration = Duration::from_millis(250);

pub(crate) struct Nats {
    client: async_nats::Client,
    jetstream: jetstream::Context,
    names: Names,
    last_fault: LastFault,
}

#[derive(Serialize)]
struct Deletion {
    seq: u64,
    no_erase: bool,
}

impl Nats {
    pub(crate) async fn connect(settings: &Settings) -> anyhow::Result<Self> {
        settings.validate()?;
        let last_fault = LastFault::default();
        let client = connect(settings, last_fault.clone()).await?;
        let mut jetstream = jetstream::new(client.clone());
        jetstream.set_timeout(ANSWER_TIME_MAX);
        Ok(Self { client, jetstream, names: Names { cluster: settings.name.clone() }, last_fault })
    }

    /// Makes the streams that are missing. Returns how long a lease lasts in those that are there.
    pub(crate) async fn prepare(&self, settings: &Settings) -> anyhow::Result<Duration> {
        if !self.client.is_server_compatible(2, 9, 21) {
            let version = self.client.server_info().version;
            tracing::warn!(version, "NATS before 2.9.21 can accept two rival writes at once; use it only for tests");
        }
        let deadline = Moment::now() + STARTING_TIME_MAX;
        let mut ages = BTreeMap::new();
        for shelves in STREAMS {
            let config = Config {
                name: self.names.stream(shelves[0]),
                subjects: shelves.iter().map(|&shelf| self.names.subjects(shelf)).collect(),
                num_replicas: settings.replicas as usize,
                max_messages_per_subject: if shelves[0].keeps_only_the_last() { 1 } else { -1 },
                max_age: if shelves[0] == Shelf::Leases { millis(settings.lease_ms) } else { Duration::ZERO },
                // When its disk is full it must refuse, and not forget.
                discard: DiscardPolicy::New,
                ..Config::default()
            };
            let made = self.make_stream(&config, deadline).await;
            ages.insert(shelves[0], made.with_context(|| format!("cannot make the stream {}", config.name))?.max_age);
        }
        Ok(ages[&Shelf::Leases])
    }

    async fn make_stream(&self, config: &Config, deadline: Moment) -> anyhow::Result<Config> {
        loop {
            let error = match self.jetstream.get_or_create_stream(config.clone()).await {
                Ok(stream) => return Ok(stream.cached_info().config.clone()),
                Err(error) => error,
            };
            if let CreateStreamErrorKind::JetStream(refusal) = error.kind()
                && refusal.error_code() == ErrorCode::STREAM_REPLICAS_NOT_SUPPORTED
            {
                bail!("`cluster.replicas` is {}, and NATS is a single server", config.num_replicas);
            }
            let fault = self.last_fault.lock().clone();
            if Moment::now() >= deadline || fault.as_ref().is_some_and(|it| it.contains("Permissions Violation")) {
                bail!("{error}{}", fault.map(|fault| format!("; {fault}")).unwrap_or_default());
            }
            sleep(STARTING_PAUSE).await;
        }
    }

    /// The messages for a process.
    pub(crate) async fn subscribe(&self, id: ProcessId) -> anyhow::Result<BoxStream<'static, Bytes>> {
        let own = self.client.subscribe(self.names.mailbox(Address::Process(id))).await?;
        let common = self.client.subscribe(self.names.mailbox(Address::Everyone)).await?;
        Ok(futures_util::stream::select(own, common).map(|message| message.payload).boxed())
    }

    /// The NATS server that leads a shelf's stream. A single server has no leader.
    pub(crate) async fn leader(&self, shelf: Shelf) -> anyhow::Result<Option<String>> {
        let info = self.stream(shelf).await?.get_info().await.map_err(flatten)?;
        Ok(info.cluster.and_then(|cluster| cluster.leader))
    }

    async fn stream(&self, shelf: Shelf) -> anyhow::Result<Stream<()>> {
        Ok(self.jetstream.get_stream_no_info(self.names.stream(shelf)).await?)
    }

    /// The client would keep a request for as long as it is disconnected, and send it however late.
    fn ask<'a, T>(&'a self, request: impl Future<Output = anyhow::Result<T>> + Send + 'a) -> Answer<'a, T> {
        let answer = async move {
            self.trouble().map_or(Ok(()), |trouble| Err(anyhow!(trouble)))?;
            timeout(ANSWER_TIME_MAX, request).await.map_err(|_| anyhow!("no answer in {ANSWER_TIME_MAX:?}"))?
        };
        answer.boxed()
    }
}

/// These errors repeat their causes in their own text.
fn flatten(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("{error}")
}

fn found(outcome: Result<StreamMessage, RawMessageError>) -> anyhow::Result<Option<Stored>> {
    match outcome {
        Ok(message) => Ok(Some(Stored { sequence: message.sequence, bytes: message.payload })),
        Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
        Err(error) => Err(flatten(error)),
    }
}

impl Broker for Nats {
    fn send(&self, to: Address, bytes: Bytes) -> BoxFuture<'_, ()> {
        let publish = async move { Ok(self.client.publish(self.names.mailbox(to), bytes).await?) };
        self.ask(publish).map(drop).boxed()
    }

    fn write(&self, key: Key, after: Option<u64>, bytes: Bytes) -> Answer<'_, Option<u64>> {
        self.ask(async move {
            let mut message = PublishMessage::build().payload(bytes);
            if let Some(after) = after {
                message = message.expected_last_subject_sequence(after);
            }
            match self.jetstream.send_publish(self.names.subject(key), message).await.map_err(flatten)?.await {
                Ok(ack) => Ok(Some(ack.sequence)),
                Err(error) if error.kind() == PublishErrorKind::WrongLastSequence => Ok(None),
                Err(error) if error.kind() == PublishErrorKind::StreamNotFound => bail!("the stream has no leader"),
                Err(error) => Err(flatten(error)),
            }
        })
    }

    fn read_last(&self, key: Key) -> Answer<'_, Option<Stored>> {
        self.ask(async move {
            found(self.stream(key.shelf).await?.get_last_raw_message_by_subject(&self.names.subject(key)).await)
        })
    }

    fn read_from(&self, key: Key, sequence: u64) -> Answer<'_, Option<Stored>> {
        self.ask(async move {
            found(
                self.stream(key.shelf).await?.get_first_raw_message_by_subject(self.names.subject(key), sequence).await,
            )
        })
    }

    fn erase_through(&self, key: Key, sequence: u64) -> Answer<'_, ()> {
        self.ask(async move {
            if !key.shelf.keeps_only_the_last() {
                let purge = self.stream(key.shelf).await?.purge().filter(self.names.subject(key));
                return purge.sequence(sequence + 1).await.map(drop).map_err(flatten);
            }
            // The client's own `delete_message` would have it overwritten on the disk as well, which is slow.
            let subject = format!("STREAM.MSG.DELETE.{}", self.names.stream(key.shelf));
            let answer = self.jetstream.request(subject, &Deletion { seq: sequence, no_erase: true }).await;
            let are_gone =
                [ErrorCode::SEQUENCE_NOT_FOUND, ErrorCode::STREAM_MESSAGE_DELETE_FAILED, ErrorCode::NO_MESSAGE_FOUND];
            match answer.map_err(flatten)? {
                Response::<IgnoredAny>::Err { error } if !are_gone.contains(&error.error_code()) => Err(flatten(error)),
                _ => Ok(()),
            }
        })
    }

    fn list(&self, shelf: Shelf) -> Answer<'_, Vec<u64>> {
        self.ask(async move {
            let stream = self.stream(shelf).await?;
            let subjects = stream.info_with_subjects(self.names.subjects(shelf)).await.map_err(flatten)?;
            let subjects: Vec<_> = subjects.try_collect().await.map_err(flatten)?;
            let mut names: Vec<_> = subjects.iter().filter_map(|(it, _)| it.rsplit('.').next()?.parse().ok()).collect();
            names.sort_unstable();
            Ok(names)
        })
    }

    fn trouble(&self) -> Option<String> {
        (self.client.connection_state() != State::Connected).then(|| match &*self.last_fault.lock() {
            Some(fault) => format!("there is no connection to NATS: {fault}"),
            None => "there is no connection to NATS".to_owned(),
        })
    }
}
